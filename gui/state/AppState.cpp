#include "gui/state/AppState.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/PresetFile.h"
#include "gui/Text.h"

namespace tracklens {

class AppState::ChangeCuts : public QUndoCommand {
public:
    ChangeCuts(AppState& state, Cuts after, const QString& description)
        : QUndoCommand(description), m_state(state), m_before(state.m_cuts), m_after(std::move(after)),
          m_gesture(state.m_gesture), m_sample(state.m_sample) {}

    void undo() override { apply(m_before); }
    void redo() override { apply(m_after); }
    int id() const override { return m_gesture == 0 ? -1 : m_gesture; }

    bool mergeWith(const QUndoCommand* next) override {
        m_after = static_cast<const ChangeCuts*>(next)->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    /// One sample must not get the measured beam spot of another.
    void apply(const Cuts& cuts) {
        m_state.applyCuts(m_sample == m_state.m_sample ? cuts : settled(cuts, m_state.survey()));
    }

    AppState& m_state;
    Cuts m_before;
    Cuts m_after;
    int m_gesture;
    int m_sample;
};

struct AppState::Loaded {
    std::vector<EventSource> sources;
    std::shared_ptr<const EventReader> reader;
    int index = 0;
    std::shared_ptr<const Event> event = {};
    std::optional<Cuts> cuts = {};
    bool isTemporary = false;
    Surveyed surveyed = {}; ///< empty if the sample stays
};

struct AppState::Work {
    Loaded loaded;
    OpenRequest request;
};

namespace {

int indexOfEvent(const std::vector<EventSource>& sources, const std::string& name) {
    if (name.empty() || sources.size() == 1)
        return 0;
    auto found = std::ranges::find(sources, name, &EventSource::name);
    if (found == sources.end()) // a file of many events, by its own name
        found = std::ranges::find_if(sources, [&](const EventSource& source) {
            return !source.key.empty() && source.name.starts_with(name + '-');
        });
    if (found == sources.end())
        throw Error("the event " + name + " is not among those of " + sources.front().hits.path.parent_path().string());
    return static_cast<int>(found - sources.begin());
}

bool restsOnTruth(const Finding& finding) {
    using enum FindingKind;
    return finding.kind == Field || finding.kind == MomentumUnit || finding.kind == VertexUnit || finding.kind == Truth;
}

} // namespace

AppState::AppState(CommonOptions options) : m_options(std::move(options)), m_usualReading(m_options.reading) {
    m_usualReading.masks.clear();
    connect(&m_reconstructor, &Reconstructor::failed, this, &AppState::stop);
    connect(&m_reconstructor, &Reconstructor::finished, this,
            [this](const Snapshot& snapshot, const BackendInfo& backend) {
                m_backend = backend;
                publish(snapshot);
                emit activityChanged();
            });
    watchCuts();
}

AppState::~AppState() {
    m_undoStack.disconnect();
    m_loadStop.request_stop();
}

void AppState::watchCuts() {
    const Settings& now = m_cuts.settings;
    m_unsaved.watch(WorkPart::Cuts, [&] { return valueIf(now.parameters != m_cuts.preset, now.parameters); });
    m_unsaved.watch(WorkPart::BeamSpot, [&] { return valueIf(m_cuts.beamSpotSource == Source::Given, now.beamSpot); });
    m_unsaved.watch(WorkPart::Field, [&] { return valueIf(m_cuts.fieldSource == Source::Given, now.field); });
    m_unsaved.watch(WorkPart::Masks, [this] { return valueIf(!m_cuts.masks.empty(), m_cuts.masks); });
    connect(this, &AppState::settingsChanged, &m_unsaved, &UnsavedWork::changed);
}

void AppState::open(OpenRequest request) {
    for (std::filesystem::path& input : request.inputs) {
        std::error_code ignored;
        input = std::filesystem::absolute(input, ignored).lexically_normal();
    }
    if (!request.reading)
        request.reading = m_usualReading;
    if (!request.inputs.empty())
        load(std::move(request), -1);
}

void AppState::show(const ReadyEvent& ready) {
    dropLoad();
    Survey stated;
    stated.detector = ready.event->detector;
    stated.provenance = ready.event->provenance;
    const Loaded loaded{{ready.source},    std::make_shared<const EventReader>(),       0, ready.event, ready.cuts,
                        ready.isTemporary, {std::make_shared<const Survey>(stated), {}}};
    if (m_aside || mayReplaceWork(m_event.get(), loaded))
        adopt(loaded, {.inputs = {ready.source.hits.path}, .reading = m_usualReading, .whenShown = ready.whenShown});
    emit activityChanged();
}

void AppState::setWorkAside() {
    if (m_aside)
        return;
    m_unsaved.setAside();
    m_aside = std::make_shared<const Work>(
        Work{{m_sources, m_reader, m_eventIndex, m_wholeEvent, m_cuts, m_isTemporary, m_surveyed},
             {.inputs = m_inputs, .reading = m_options.reading}});
    updateFindings();
}

void AppState::resumeWork() {
    const std::shared_ptr<const Work> work = m_aside;
    if (!work)
        return;
    if (work->loaded.event)
        adopt(work->loaded, work->request);
    m_aside.reset();
    updateFindings();
    announceEvent();
    m_unsaved.resume();
    emit settingsChanged();
}

void AppState::setTruthHidden(bool hidden) {
    if (std::exchange(m_isTruthHidden, hidden) == hidden)
        return;
    if (m_wholeEvent && m_wholeEvent->hasTruth()) {
        if (m_snapshot.event == m_event && !m_whenShown) {
            std::erase_if(m_anchors, [](const Anchor& anchor) { return anchor.kind == ObjectKind::Particle; });
            m_whenShown = [this, anchors = m_anchors] { selectAnchors(anchors); };
        }
        applyTruth();
        reconstruct();
    }
    updateFindings();
    announceEvent();
}

void AppState::announceEvent() {
    if (m_event)
        emit eventChanged();
}

void AppState::applyTruth() {
    m_event = m_wholeEvent;
    if (m_isTruthHidden && m_event->hasTruth()) {
        const auto bare = std::make_shared<Event>(*m_event);
        bare->truth = {};
        m_event = bare;
    }
    applyMasks();
}

void AppState::showEvent(int index) {
    if (index < 0 || index >= std::ssize(m_sources) || m_isTemporary || m_aside)
        return;
    m_wantedIndex = index;
    load({.inputs = m_inputs, .reading = m_options.reading}, index);
}

void AppState::stepEvent(int by) {
    const int wanted = m_wantedIndex + by;
    showEvent(wanted == m_eventIndex && !m_loading ? wanted + by : wanted);
}

void AppState::dropLoad() {
    ++m_loadTicket;
    m_loading = false;
    std::exchange(m_loadStop, {}).request_stop();
}

void AppState::load(OpenRequest request, int index) {
    dropLoad();
    const int ticket = m_loadTicket;
    m_loading = true;
    const auto onGuiThread = [this, ticket](const std::function<void()>& action) {
        return [this, ticket, action] {
            if (ticket != m_loadTicket)
                return;
            action();
            m_loading = m_loading && ticket != m_loadTicket;
            emit activityChanged();
        };
    };
    m_loader.dropWaiting();
    m_loader.post([this, onGuiThread, request = std::move(request), stop = m_loadStop.get_token(),
                   shownIndex = m_eventIndex, detector = m_event ? m_event->detector : nullptr,
                   masks = m_event ? m_cuts.masks : m_options.reading.masks,
                   known = Loaded{m_sources, m_reader, index}]() -> Worker::Continuation {
        Loaded loaded = known;
        try {
            if (loaded.index < 0) {
                loaded.sources = findEvents(request.inputs, request.reading->columns);
                loaded.reader = std::make_shared<const EventReader>(*request.reading);
                loaded.index = indexOfEvent(loaded.sources, request.eventName);
            }
            // The masks may change meanwhile, or be those of another detector.
            loaded.event = EventReader(*loaded.reader, {}).read(loaded.sources[loaded.index]);
            if (request.cuts)
                loaded.cuts = request.cuts(*loaded.event);
            const EventSource& source = loaded.sources[loaded.index];
            const bool isSameDetector = detector == loaded.event->detector;
            if (known.index < 0 || !isSameDetector || !areNeighbours(source, known.sources[shownIndex])) {
                const std::vector<Mask> used = loaded.cuts                   ? loaded.cuts->masks
                                               : isSameDetector || !detector ? masks
                                                                             : std::vector<Mask>();
                loaded.surveyed = {
                    std::make_shared<const Survey>(surveySample(EventReader(*loaded.reader, used), loaded.sources,
                                                                source, withMasks(loaded.event, used), stop)),
                    used};
            }
            return onGuiThread([this, loaded, request] {
                if (!mayReplaceWork((m_aside ? m_aside->loaded.event : m_event).get(), loaded))
                    return;
                resumeWork();
                adopt(loaded, request);
            });
        } catch (const std::exception& error) {
            return onGuiThread([this, message = toQString(error.what()), wasRead = loaded.event != nullptr] {
                if (wasRead) // masks that suit no detector must not keep all files from opening
                    m_options.reading.masks.clear();
                emit failed(message);
            });
        }
    });
    emit activityChanged();
}

Cuts AppState::startingCuts(const Detector& detector) {
    // The command line's preset, values and masks are meant for the first detector alone.
    const CommonOptions options = m_options;
    m_options.preset.clear();
    m_options.assignments.clear();
    m_options.reading.masks.clear();
    validate(options.reading.masks, detector);
    const std::string& name = options.preset.empty() ? detector.defaultPreset : options.preset;
    return {makeSettings(options, detector),
            toQString(name),
            loadPreset(options.preset, detector),
            options.reading.masks,
            options.field ? Source::Given : Source::Assumed,
            options.givenBeamSpot() ? Source::Given : Source::Assumed};
}

bool AppState::mayReplaceWork(const Event* own, const Loaded& loaded) {
    // A session replaces everything. The truth selection alone suits any detector.
    const bool isOtherDetector = own && own->detector != loaded.event->detector;
    if (mayDiscard(loaded.cuts ? allWork : isOtherDetector ? ~workParts({WorkPart::TruthSelection}) : WorkParts()))
        return true;
    m_wantedIndex = m_eventIndex;
    announceEvent(); // the list of events goes back to the one that is shown
    return false;
}

void AppState::adopt(Loaded loaded, const OpenRequest& request) {
    try {
        if (!loaded.cuts && (!m_event || m_event->detector != loaded.event->detector))
            loaded.cuts = settled(startingCuts(*loaded.event->detector), *loaded.surveyed.survey);
    } catch (const Error& error) {
        emit failed(toQString(error.what()));
        return;
    }
    m_inputs = request.inputs;
    m_options.reading = *request.reading;
    m_options.reading.masks.clear();
    m_sources = std::move(loaded.sources);
    m_reader = std::move(loaded.reader);
    m_wholeEvent = std::move(loaded.event);
    m_isTemporary = loaded.isTemporary;
    m_eventIndex = m_wantedIndex = loaded.index;
    m_whenShown = request.whenShown;
    const bool isNewSample = loaded.surveyed.survey != nullptr;
    const Cuts before = m_cuts;
    if (isNewSample) {
        m_surveyed = loaded.surveyed;
        ++m_sample;
        m_cuts = loaded.cuts ? *loaded.cuts : settled(m_cuts, survey());
    }
    if (loaded.cuts)
        m_undoStack.clear();
    applyTruth();
    if (loaded.cuts)
        m_unsaved.markSaved(workParts({WorkPart::Cuts, WorkPart::BeamSpot, WorkPart::Field, WorkPart::Masks}));
    reconstruct();
    if (isNewSample) {
        updateSurvey();
        emit sampleChanged(valueIf(!loaded.cuts, before.settings));
    }
    announceEvent();
    if (loaded.cuts || m_cuts != before)
        emit settingsChanged();
}

void AppState::beginGesture() {
    m_gesture = ++m_gestureCount;
}

void AppState::endGesture() {
    m_gesture = 0;
}

void AppState::changeCuts(const Cuts& cuts, const QString& description) {
    if (m_event && cuts != m_cuts)
        m_undoStack.push(new ChangeCuts(*this, cuts, description));
}

void AppState::changeSettings(const Settings& settings, const QString& description) {
    Cuts cuts = m_cuts;
    cuts.settings = settings;
    if (settings.field != m_cuts.settings.field)
        cuts.fieldSource = Source::Given;
    if (settings.beamSpot != m_cuts.settings.beamSpot)
        cuts.beamSpotSource = Source::Given;
    changeCuts(cuts, description);
}

void AppState::changeParameter(const ParameterSpec& spec, const ParameterValue& value) {
    Settings settings = m_cuts.settings;
    setParameter(settings.parameters, spec, value);
    changeSettings(settings, toQString(spec.key));
}

void AppState::usePreset(const QString& nameOrFile) {
    if (!m_event)
        return;
    Cuts cuts = m_cuts;
    cuts.presetName = nameOrFile;
    cuts.settings.parameters = cuts.preset = loadPreset(nameOrFile.toStdString(), *m_event->detector);
    changeCuts(cuts, "preset");
}

void AppState::changeMasks(const std::vector<Mask>& masks, const QString& description) {
    if (!m_event || masks == m_cuts.masks)
        return;
    validate(masks, *m_event->detector);
    Cuts cuts = m_cuts;
    cuts.masks = masks;
    changeCuts(cuts, description);
}

void AppState::savePresetAs(const QString& file) {
    savePreset(toPath(file), m_cuts.settings.parameters, *m_event->detector);
    m_cuts.presetName = file;
    m_cuts.preset = m_cuts.settings.parameters;
    updateFindings();
    emit settingsChanged();
}

void AppState::applyCuts(const Cuts& cuts) {
    const bool otherMasks = std::exchange(m_cuts, cuts).masks != cuts.masks;
    if (otherMasks)
        applyMasks();
    reconstruct();
    if (otherMasks) {
        updateSurvey();
        announceEvent();
    } else {
        updateFindings();
    }
    emit settingsChanged();
}

Conditions AppState::conditions() const {
    const Provenance& read = m_event->provenance;
    return {{m_cuts.settings.field, m_cuts.fieldSource},
            {m_cuts.settings.beamSpot, m_cuts.beamSpotSource},
            {read.cmPerUnit, read.unitSource}};
}

void AppState::updateSurvey() {
    const auto announce = [this] {
        updateFindings();
        emit surveyChanged();
    };
    m_surveyJob.cancel();
    if (m_surveyed.masks != m_cuts.masks) {
        m_surveyJob.start(
            [this, announce, reader = m_reader, sources = m_sources, index = m_eventIndex, masks = m_cuts.masks,
             whole = m_wholeEvent](const std::stop_token& stop) {
                const auto made = std::make_shared<const Survey>(
                    surveySample(*reader, sources, sources[index], withMasks(whole, masks), stop));
                return [this, announce, done = Surveyed{made, masks}] {
                    m_surveyed = done;
                    announce();
                };
            },
            [this, announce](const QString& problem) {
                announce();
                emit failed("The conditions could not be checked: " + problem);
            });
    }
    announce();
}

void AppState::updateFindings() {
    std::vector<Finding> findings;
    if (m_event && !m_aside)
        findings = isSurveying() ? m_findings
                                 : findingsOf(survey(), conditions(), m_cuts.settings.parameters,
                                              m_cuts.presetName.toStdString());
    if (m_isTruthHidden)
        std::erase_if(findings, restsOnTruth);
    if (std::exchange(m_findings, findings) != findings)
        emit findingsChanged();
}

void AppState::applyMasks() {
    m_event = withMasks(m_event, m_cuts.masks);
    if (m_reader && m_reader->masks() != m_cuts.masks)
        m_reader = std::make_shared<const EventReader>(*m_reader, m_cuts.masks);
}

void AppState::setBackend(BackendChoice choice) {
    m_options.engine.backend = choice;
    reconstruct();
}

void AppState::reconstruct() {
    m_problem.clear();
    if (m_event)
        m_reconstructor.request(m_event, m_cuts.settings, m_options.engine);
    emit activityChanged();
}

void AppState::cancel() {
    dropLoad();
    m_wantedIndex = m_eventIndex;
    if (m_reconstructor.isBusy()) {
        m_reconstructor.cancel();
        stop("The reconstruction was cancelled.");
    }
    emit activityChanged();
}

void AppState::stop(const QString& problem) {
    m_problem = problem;
    if (m_snapshot.event != m_event)
        publish({m_event, m_cuts.settings});
    emit activityChanged();
}

Activity AppState::activity() const {
    if (m_loading)
        return Activity::Loading;
    if (m_reconstructor.isBusy())
        return Activity::Reconstructing;
    return !m_event ? Activity::Empty : m_problem.isEmpty() ? Activity::Current : Activity::Stopped;
}

void AppState::publish(Snapshot snapshot) {
    if (!m_snapshot.event || &withoutMasks(*snapshot.event) != &withoutMasks(*m_snapshot.event))
        m_anchors.clear();
    m_snapshot = std::move(snapshot);
    m_inspector.reset();
    m_selection = follow(m_snapshot, m_anchors);
    emit snapshotChanged();
    emit selectionChanged();
    if (m_whenShown)
        std::exchange(m_whenShown, {})();
}

const Inspector& AppState::inspector() const {
    if (!m_inspector)
        m_inspector.emplace(m_snapshot.event, m_snapshot.settings);
    return *m_inspector;
}

void AppState::select(const std::vector<ObjectRef>& objects) {
    m_selection = {objects, {}};
    m_anchors.clear();
    for (const ObjectRef& object : m_selection.objects)
        m_anchors.push_back(anchorOf(m_snapshot, object));
    emit selectionChanged();
}

void AppState::selectAnchors(std::vector<Anchor> anchors) {
    m_anchors = std::move(anchors);
    m_selection = follow(m_snapshot, m_anchors);
    emit selectionChanged();
}

void AppState::toggleSelected(ObjectRef object) {
    std::vector<ObjectRef> objects = m_selection.objects;
    if (std::erase(objects, object) == 0)
        objects.push_back(object);
    select(objects);
}

} // namespace tracklens
