#include "gui/model/AnalysisState.h"

#include "engine/io/PresetFile.h"

namespace tracklens::gui {
namespace {

/// Under whatever masks.
bool isSameEvent(const std::shared_ptr<const Event>& a, const std::shared_ptr<const Event>& b) {
    return a && b && &withoutMasks(*a) == &withoutMasks(*b);
}

} // namespace

Assessment::Assessment(Snapshot snapshot, std::shared_ptr<const PreparedTruth> truth, const MatchRule& rule)
    : m_snapshot(std::move(snapshot)), m_truth(std::move(truth)), m_rule(rule) {
    if (m_truth)
        m_matching = m_truth->match(*m_snapshot.result);
}

const std::shared_ptr<const Explainer>& Assessment::explainer() const {
    if (!m_explainer)
        m_explainer = std::make_shared<Explainer>(m_snapshot.event, m_snapshot.settings, m_snapshot.result, m_rule);
    return m_explainer;
}

const std::vector<Fate>& Assessment::losses() const {
    if (!m_losses)
        m_losses = isScored() ? explainLosses(*explainer(), *m_truth, m_matching) : std::vector<Fate>();
    return *m_losses;
}

const Explanation* Assessment::lossOf(Index particle) const {
    const auto fate = std::ranges::lower_bound(losses(), particle, {}, &Fate::particle);
    return fate != losses().end() && fate->particle == particle ? &fate->explanation : nullptr;
}

AnalysisState::AnalysisState(AppState& state, SessionState& session) : m_state(state) {
    connect(&session, &SessionState::capturing, this, &AnalysisState::store);
    connect(&session, &SessionState::restoring, this,
            [this](const Session& stored) { m_state.attempt([&] { restore(stored); }); });
    connect(&state.run(), &RunState::snapshotChanged, this, [this] {
        const std::shared_ptr<const Event>& event = m_state.snapshot().event;
        if (m_baselineSettings && event->detector != m_baselineDetector)
            return setBaseline({});
        if (!isSameEvent(event, m_baselineEvent))
            updateBaseline();
        emit changed();
    });
    connect(&state.events(), &EventState::sampleChanged, this, [this](const std::optional<Settings>& carried) {
        // It is reconstructed again when the sample's event is shown.
        if (m_baselineSettings && carried)
            m_baselineSettings = carriedOver(*m_baselineSettings, *carried, m_state.settings());
    });
    UnsavedWork& unsaved = state.unsaved();
    unsaved.watch(WorkPart::TruthSelection, [this] { return valueIf(m_selection != TruthSelection(), m_selection); });
    unsaved.watch(WorkPart::Baseline, [this] {
        return valueIf(m_baselineSettings.has_value(), std::pair(m_baselineSettings, m_baselineMasks));
    });
    connect(this, &AnalysisState::criteriaChanged, &unsaved, &UnsavedWork::changed);
}

void AnalysisState::setSelection(const TruthSelection& selection) {
    validate(selection);
    if (std::exchange(m_selection, selection) == selection)
        return;
    m_truth.reset();
    m_current.reset();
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
    if (!m_current || m_current->snapshot().result != snapshot.result)
        m_current = assess(snapshot);
    return *m_current;
}

void AnalysisState::setBaseline(const std::optional<Settings>& settings, const std::vector<Mask>& masks) {
    const std::shared_ptr<const Event>& event = m_state.currentEvent();
    m_baselineSettings = event ? settings : std::nullopt;
    m_baselineMasks = masks;
    m_baselineDetector = event ? event->detector : nullptr;
    updateBaseline();
    emit criteriaChanged();
    emit changed();
}

const Assessment* AnalysisState::baseline() const {
    return m_baseline && isSameEvent(m_baseline->snapshot().event, m_state.snapshot().event) ? &*m_baseline : nullptr;
}

void AnalysisState::updateBaseline() {
    const Snapshot& snapshot = m_state.snapshot();
    m_baselineJob.cancel();
    m_baseline.reset();
    m_baselineProblem.clear();
    m_baselineEvent = snapshot.event;
    if (!m_baselineSettings || !snapshot.event || snapshot.event->detector != m_baselineDetector)
        return;
    const bool sameMasks = snapshot.event == m_state.currentEvent() && m_state.cuts().masks() == m_baselineMasks;
    if (sameMasks && snapshot.settings == *m_baselineSettings && snapshot.result->graph) {
        m_baseline = assess(snapshot);
        return;
    }
    m_baselineJob.start(
        [this, done = Snapshot{withMasks(snapshot.event, m_baselineMasks), *m_baselineSettings},
         options = m_state.run().options()](const std::stop_token& stop) mutable {
            done.result = std::make_shared<Result>(
                Pipeline(options).run(done.event, done.settings, {.withGraph = true, .stop = stop}));
            return [this, done] {
                m_baseline = assess(done);
                emit baselineReady();
                emit changed();
            };
        },
        [this](const QString& problem) {
            m_baselineProblem = problem;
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
    // A baseline outlasts its detector until the next event is reconstructed.
    if (m_baselineSettings && m_state.currentEvent()->detector == m_baselineDetector) {
        stored["baseline"] = toQString(formatPreset(m_baselineSettings->parameters, *m_baselineDetector));
        stored["baselineConditions"] = storeConditions(*m_baselineSettings, m_baselineMasks);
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
    if (!stored["baseline"].isString() || !m_state.currentEvent())
        return setBaseline({}, {});
    const Detector& detector = *m_state.currentEvent()->detector;
    Settings baseline = m_state.settings();
    baseline.parameters = parsePreset(stored["baseline"].toString().toStdString(), "the session's baseline", detector);
    std::vector<Mask> masks;
    restoreConditions(stored["baselineConditions"].toObject(), detector, baseline, masks);
    setBaseline(baseline, masks);
}

} // namespace tracklens::gui
