#include "gui/model/AnalysisState.h"

#include "engine/io/PresetFile.h"

namespace tracklens::gui {

QString selectionText(const TruthSelection& selection) {
    return QString("those that are charged, have pT ≥ %1 GeV, are made within %2 cm of the beam and cross %3 layers "
                   "or more.")
        .arg(selection.minPt)
        .arg(selection.maxProductionRadius)
        .arg(selection.minLayers);
}

AnalysisState::AnalysisState(AppState& state, SessionState& session) : m_state(state) {
    connect(&session, &SessionState::capturing, this, &AnalysisState::store);
    connect(&session, &SessionState::restoring, this,
            [this](const Session& stored) { m_state.attempt([&] { restore(stored); }); });
    connect(&state.run(), &RunState::snapshotChanged, this, [this] {
        const Snapshot& snapshot = m_state.snapshot();
        m_preview.reset();
        if (m_choice && snapshot.event->detector != m_baselineDetector)
            return setBaseline({});
        // Another tracker's parameters are taken from our beam spot, and its tracks are fitted in our field.
        const bool hasMoved = m_choice && m_choice->tracks &&
                              (m_choice->settings.field != snapshot.settings.field ||
                               m_choice->settings.beamSpot != snapshot.settings.beamSpot);
        if (hasMoved)
            m_choice->settings = snapshot.settings;
        if (hasMoved || !isSameEvent(snapshot.event, m_baselineEvent))
            updateBaseline();
        emit changed();
    });
    connect(&state.events(), &EventState::changed, this, [this] {
        if (m_choice && m_choice->tracks && m_state.events().inputs() != m_baselineInputs)
            setBaseline({});
    });
    connect(&state.events(), &EventState::sampleChanged, this, [this](const std::optional<Settings>& carried) {
        // It is reconstructed again when the sample's event is shown.
        if (m_choice && carried)
            m_choice->settings = carriedOver(m_choice->settings, *carried, m_state.settings());
    });
    UnsavedWork& unsaved = state.unsaved();
    unsaved.watch(WorkPart::TruthSelection, [this] { return valueIf(m_selection != TruthSelection(), m_selection); });
    unsaved.watch(WorkPart::Baseline, [this] { return m_choice && !m_choice->tracks ? m_choice : std::nullopt; });
    connect(this, &AnalysisState::criteriaChanged, &unsaved, &UnsavedWork::changed);
}

void AnalysisState::setSelection(const TruthSelection& selection) {
    validate(selection);
    if (std::exchange(m_selection, selection) == selection)
        return;
    m_truth.reset();
    m_current.reset();
    m_preview.reset();
    if (m_baseline)
        m_baseline = assess(m_baseline->snapshot());
    emit criteriaChanged();
    emit changed();
}

Assessment AnalysisState::assess(const Snapshot& snapshot) {
    if (!snapshot.event || !snapshot.event->hasTruth())
        return {snapshot, nullptr, m_selection.match};
    if (!m_truth || m_truth->event() != snapshot.event || m_truth->beamSpot() != snapshot.settings.beamSpot)
        m_truth = std::make_shared<PreparedTruth>(snapshot.event, snapshot.settings.beamSpot, m_selection);
    return {snapshot, m_truth, m_selection.match};
}

const Assessment& AnalysisState::of(const Snapshot& snapshot) {
    std::optional<Assessment>& kept = snapshot.result == m_state.snapshot().result ? m_current : m_preview;
    if (!kept || kept->snapshot().result != snapshot.result)
        kept = assess(snapshot);
    return *kept;
}

void AnalysisState::setBaseline(const std::optional<Baseline>& baseline) {
    const std::shared_ptr<const Event>& event = m_state.currentEvent();
    m_choice = event ? baseline : std::nullopt;
    m_baselineDetector = event ? event->detector : nullptr;
    m_baselineInputs = m_state.events().inputs();
    updateBaseline();
    emit criteriaChanged();
    emit changed();
}

void AnalysisState::openTracks(const std::filesystem::path& path, const std::string& eventName) {
    const EventState& events = m_state.events();
    const std::vector<EventSource>& sources = events.sources();
    const auto source = eventName.empty() ? sources.begin() + events.index()
                                          : std::ranges::find(sources, eventName, &EventSource::name);
    if (source == sources.end())
        throw Error(path.string() + ": these are the tracks of " + eventName + ", which is not among the open events");
    const auto files =
        std::make_shared<TrackFiles>(path, sources, source - sources.begin(), events.reading().collections);
    const std::string tracker = files->read(*source).tracker;
    setBaseline(Baseline{toQString(tracker.empty() ? files->name() : tracker), m_state.settings(), {}, files});
}

const std::optional<Baseline>& AnalysisState::baselineChoice() const {
    static const std::optional<Baseline> none;
    // A baseline outlasts its detector until the next event is reconstructed.
    return m_choice && m_state.currentEvent()->detector == m_baselineDetector ? m_choice : none;
}

const Assessment* AnalysisState::baseline() const {
    const bool isShown = m_baseline && isSameEvent(m_baseline->snapshot().event, m_state.snapshot().event);
    return isShown && baselineChoice() ? &*m_baseline : nullptr;
}

void AnalysisState::updateBaseline() {
    const Snapshot& snapshot = m_state.snapshot();
    m_baselineJob.cancel();
    m_baseline.reset();
    m_baselineProblem.clear();
    m_baselineEvent = snapshot.event;
    if (!m_choice || !snapshot.event || snapshot.event->detector != m_baselineDetector)
        return;
    const bool sameMasks = snapshot.event == m_state.currentEvent() && m_state.cuts().masks() == m_choice->masks;
    if (!m_choice->tracks && sameMasks && snapshot.settings == m_choice->settings && snapshot.result->graph) {
        m_baseline = assess(snapshot);
        return;
    }
    if (!isSameEvent(snapshot.event, m_state.currentEvent()))
        return m_baselineEvent.reset(); // the next snapshot is on its way
    m_baselineJob.start(
        [this, choice = *m_choice, event = snapshot.event,
         source = m_state.events().sources()[m_state.events().index()],
         options = m_state.run().options()](const std::stop_token& stop) {
            Pipeline pipeline(options);
            const Snapshot done = choice.run(event, source, pipeline, stop);
            return [this, done] {
                m_baseline = assess(done);
                emit baselineReady();
                emit changed();
            };
        },
        [this](const QString& problem) {
            m_baselineProblem = problem;
            emit baselineReady();
            emit changed();
        });
}

void AnalysisState::store(Session& session) const {
    QJsonObject stored{{"minPt", m_selection.minPt},
                       {"minLayers", m_selection.minLayers},
                       {"maxProductionRadius", m_selection.maxProductionRadius},
                       {"vertexWindow", m_selection.vertexWindow},
                       {"matchFraction", m_selection.match.fraction},
                       {"minQuality", toQString(qualityName(m_selection.match.minQuality))}};
    if (m_choice && m_choice->tracks) {
        stored["tracksPath"] = toQString(m_choice->tracks->path().string());
        if (const std::string event = m_choice->tracks->assumedEvent(); !event.empty())
            stored["tracksEvent"] = toQString(event);
    } else if (baselineChoice()) {
        stored["baseline"] = toQString(formatPreset(m_choice->settings.parameters, *m_baselineDetector));
        stored["baselineName"] = m_choice->name;
        stored["baselineConditions"] = storeConditions(m_choice->settings, m_choice->masks);
    }
    session.addToLayout("analysis", stored);
}

/// A value that is missing stays as it is; a missing baseline is dropped.
void AnalysisState::restore(const Session& session) {
    const QJsonValue stored = session.layout["analysis"];
    TruthSelection selection = m_selection;
    selection.minPt = stored["minPt"].toDouble(selection.minPt);
    selection.minLayers = stored["minLayers"].toInt(selection.minLayers);
    selection.maxProductionRadius = stored["maxProductionRadius"].toDouble(selection.maxProductionRadius);
    selection.vertexWindow = stored["vertexWindow"].toDouble(selection.vertexWindow);
    selection.match.fraction = stored["matchFraction"].toDouble(selection.match.fraction);
    selection.match.minQuality =
        parseQuality(stored["minQuality"].toString().toStdString()).value_or(selection.match.minQuality);
    setSelection(selection);
    setBaseline({});
    if (stored["tracksPath"].isString() && m_state.currentEvent())
        openTracks(toPath(stored["tracksPath"].toString()), stored["tracksEvent"].toString().toStdString());
    if (!stored["baseline"].isString() || !m_state.currentEvent())
        return;
    const Detector& detector = *m_state.currentEvent()->detector;
    Baseline baseline{stored["baselineName"].toString("baseline"), m_state.settings()};
    baseline.settings.parameters =
        parsePreset(stored["baseline"].toString().toStdString(), "the session's baseline", detector);
    restoreConditions(stored["baselineConditions"].toObject(), detector, baseline.settings, baseline.masks);
    setBaseline(baseline);
}

} // namespace tracklens::gui
