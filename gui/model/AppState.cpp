#include "gui/model/AppState.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/PresetFile.h"

namespace tracklens::gui {

Loaded Loaded::of(const std::shared_ptr<const Event>& event, const EventSource& source) {
    const auto stated = std::make_shared<Survey>();
    stated->detector = event->detector;
    stated->provenance = event->provenance;
    return {{{source.hits.path}, {}, {source}, std::make_shared<EventReader>(), 0, event, false}, {}, {stated, {}}};
}

AppState::AppState(CommonOptions options) : m_options(std::move(options)), m_tasks(m_options.engine.memoryBudget) {}

bool AppState::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        emit failed(toQString(error.what()));
        return false;
    }
}

void AppState::open(OpenRequest request) {
    for (std::filesystem::path& input : request.inputs) {
        std::error_code ignored;
        input = std::filesystem::absolute(input, ignored).lexically_normal();
    }
    request.reading = request.reading.value_or(m_options.reading);
    if (!request.inputs.empty())
        load([request] { return listEvents(request.inputs, *request.reading, request.eventName); }, request);
}

void AppState::showEvent(int index) {
    OpenEvents events = m_events.open();
    if (index < 0 || index >= std::ssize(events.sources) || !events.isOpenedByUser)
        return;
    m_wantedIndex = events.index = index;
    load([events] { return events; }, {});
}

void AppState::stepEvent(int by) {
    const int wanted = m_wantedIndex + by;
    showEvent(wanted == m_events.index() && !m_isLoading ? wanted + by : wanted);
}

void AppState::load(const std::function<OpenEvents()>& list, const OpenRequest& request) {
    const auto finish = [this] {
        m_isLoading = m_loader.isBusy();
        emit activityChanged();
    };
    m_isLoading = true;
    m_loader.start(
        [=, this, shown = m_events.open(),
         masks = currentEvent() ? m_cuts.masks() : m_options.reading.masks](const std::stop_token& stop) {
            Loaded loaded{.events = list(), .whenShown = request.whenShown};
            const OpenEvents& next = loaded.events;
            const EventSource& source = next.sources[next.index];
            // The masks may change meanwhile, or be those of another detector.
            const auto event = loaded.events.whole = EventReader(*next.reader, {}).read(source);
            if (request.cuts)
                loaded.cuts = request.cuts(*event);
            const bool keepsCuts = !shown.whole || shown.whole->detector == event->detector;
            if (next.reader != shown.reader || !keepsCuts || !areNeighbours(source, shown.sources[shown.index])) {
                auto used = loaded.cuts ? loaded.cuts->masks : keepsCuts ? masks : std::vector<Mask>();
                try {
                    validate(used, *event->detector);
                } catch (const Error&) { // adopt() refuses them, once
                    used.clear();
                }
                const EventReader reader(*next.reader, used);
                loaded.surveyed = {
                    std::make_shared<Survey>(surveySample(reader, next.sources, source, withMasks(event, used), stop)),
                    used};
            }
            return [this, finish, loaded] {
                m_run.finishOpening();
                offer(loaded);
                finish();
            };
        },
        [this, finish](const QString& problem) {
            emit failed(problem);
            finish();
        });
    emit activityChanged();
}

void AppState::show(const Loaded& loaded) {
    m_loader.cancel();
    m_isLoading = false;
    offer(loaded);
    emit activityChanged();
}

void AppState::offer(const Loaded& loaded) {
    if (mayReplace(loaded))
        return adopt(loaded);
    m_wantedIndex = m_events.index();
    if (currentEvent())
        emit m_events.changed(); // the list of events goes back to the one that is shown
}

/// The command line's preset, values, masks and collections are meant for the first detector alone.
CommonOptions AppState::takeOptions() {
    CommonOptions options = m_options;
    m_options.preset.clear();
    m_options.assignments.clear();
    m_options.reading.masks.clear();
    m_options.reading.collections.clear();
    return options;
}

Cuts AppState::startingCuts(const Detector& detector) {
    const CommonOptions options = takeOptions();
    validate(options.reading.masks, detector);
    const Settings settings = makeSettings(options, detector);
    validate(settings.parameters, detector);
    return {settings,
            toQString(options.preset.empty() ? detector.defaultPreset : options.preset),
            loadPreset(options.preset, detector),
            options.reading.masks,
            options.field ? Source::Given : Source::Assumed,
            options.givenBeamSpot() ? Source::Given : Source::Assumed};
}

void AppState::adopt(Loaded loaded) {
    const std::shared_ptr<const Detector> detector = loaded.events.whole->detector;
    const auto startAfresh = [&] { loaded.cuts = settled(startingCuts(*detector), *loaded.surveyed.survey); };
    if (!loaded.cuts && (!currentEvent() || currentEvent()->detector != detector) && !attempt(startAfresh))
        return;
    const bool isNewSample = loaded.surveyed.survey != nullptr;
    const Cuts before = m_cuts.values();
    m_events.m_open = std::move(loaded.events);
    m_wantedIndex = m_events.index();
    m_run.m_whenShown = loaded.whenShown;
    if (isNewSample) {
        m_conditions.m_surveyed = loaded.surveyed;
        m_conditions.m_followsShifts = false;
        ++m_cuts.m_sample;
        m_cuts.m_cuts = loaded.cuts ? *loaded.cuts : settled(before, m_conditions.survey());
    }
    m_events.applyTruth();
    m_events.applyMasks(m_cuts.masks());
    if (loaded.cuts) {
        m_cuts.undoStack().clear();
        m_unsaved.markSaved(workParts({WorkPart::Cuts, WorkPart::BeamSpot, WorkPart::Field, WorkPart::Masks}));
    }
    m_run.start();
    if (isNewSample) {
        m_conditions.followMasks();
        emit m_events.sampleChanged(valueIf(!loaded.cuts, before.settings));
    }
    emit m_events.changed();
    if (loaded.cuts || m_cuts.values() != before)
        emit m_cuts.changed();
}

void AppState::applyCuts(const Cuts& cuts) {
    const bool otherMasks = std::exchange(m_cuts.m_cuts, cuts).masks != cuts.masks;
    if (otherMasks)
        m_events.applyMasks(cuts.masks);
    m_run.followCuts();
    if (otherMasks) {
        m_conditions.followMasks();
        emit m_events.changed();
    } else if (!m_cuts.isInGesture()) { // it reads presets, and so waits for the end of a drag
        m_conditions.check();
    }
    emit m_cuts.changed();
}

void AppState::setTruthHidden(bool hidden) {
    if (std::exchange(m_events.m_isTruthHidden, hidden) == hidden || !currentEvent())
        return;
    if (m_events.whole()->hasTruth()) {
        if (snapshot().event == currentEvent() && !m_run.m_whenShown) {
            std::vector<Anchor> anchors = m_selection.anchors();
            std::erase_if(anchors, [](const Anchor& anchor) { return anchor.kind == ObjectKind::Particle; });
            m_run.m_whenShown = [this, anchors] { m_selection.setAnchors(anchors); };
        }
        m_events.applyTruth();
        m_events.applyMasks(m_cuts.masks());
        m_run.start();
    }
    m_conditions.check();
    emit m_events.changed();
}

void AppState::cancel() {
    m_loader.cancel();
    m_isLoading = false;
    m_wantedIndex = m_events.index();
    m_run.cancel();
    emit activityChanged();
}

Activity AppState::activity() const {
    if (isBusy())
        return m_isLoading ? Activity::Loading : Activity::Reconstructing;
    return !currentEvent() ? Activity::Empty : m_run.problem().isEmpty() ? Activity::Current : Activity::Stopped;
}

} // namespace tracklens::gui
