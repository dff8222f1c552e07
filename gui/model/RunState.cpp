#include "gui/model/AppState.h"

namespace tracklens::gui {
namespace {

constexpr std::uint64_t mostCellsWithoutPreview = 400'000;
/// After a preview has stood this long, the cut counts as resting.
constexpr int previewMilliseconds = 300;

} // namespace

RunState::RunState(AppState& state, const EngineOptions& options)
    : m_state(state), m_options(options),
      m_fullRunDelay(state.tasks(), Need::Figures, previewMilliseconds,
                     [this] { m_state.tasks().isIdle(Need::Picture) ? finishPreviews() : m_fullRunDelay.start(); }),
      m_reconstructor(state.tasks()) {
    connect(&m_reconstructor, &Reconstructor::failed, this, &RunState::stop);
    connect(&m_reconstructor, &Reconstructor::finished, this, &RunState::receive);
}

void RunState::setBackend(BackendChoice choice) {
    m_options.backend = choice;
    start();
}

void RunState::start() {
    request(false);
}

void RunState::request(bool isPreview) {
    m_problem.clear();
    m_fullRunDelay.stop();
    m_isFullRunDue = isPreview;
    if (m_state.currentEvent())
        m_reconstructor.request(m_state.currentEvent(), m_state.settings(), m_options, isPreview);
    emit m_state.activityChanged();
}

void RunState::followCuts() {
    request(m_state.cuts().isInGesture() && m_snapshot.event == m_state.currentEvent() &&
            shown().result->stage(Stage::Cells).count > mostCellsWithoutPreview && mayPreview());
}

void RunState::finishPreviews() {
    if (m_isFullRunDue)
        start();
}

void RunState::receive(const Snapshot& done, const BackendInfo& backend, bool isPreview) {
    m_backend = backend;
    if (isPreview) {
        m_preview = done;
        if (!m_reconstructor.isBusy())
            m_fullRunDelay.start();
        emit previewChanged();
    } else {
        publish(done);
    }
    emit m_state.activityChanged();
}

void RunState::cancel() {
    if (!isBusy())
        return;
    m_reconstructor.cancel();
    stop("The reconstruction was cancelled.");
}

void RunState::stop(const QString& problem) {
    m_problem = problem;
    m_isFullRunDue = false;
    m_fullRunDelay.stop();
    if (std::exchange(m_preview, {}))
        emit previewChanged();
    if (m_snapshot.event != m_state.currentEvent())
        publish({m_state.currentEvent(), m_state.settings()});
    emit m_state.activityChanged();
}

void RunState::finishOpening() {
    if (!m_whenShown)
        return;
    cancel();
    start();
}

void RunState::publish(Snapshot snapshot) {
    const bool keepsSelection = isSameEvent(snapshot.event, m_snapshot.event);
    m_snapshot = std::move(snapshot);
    m_eventIndex = m_state.events().index();
    m_preview.reset();
    m_inspector.reset();
    SelectionState& selection = m_state.selection();
    selection.resolve(keepsSelection ? selection.anchors() : std::vector<Anchor>());
    emit snapshotChanged();
    emit selection.changed();
    if (m_whenShown)
        std::exchange(m_whenShown, {})();
}

const Inspector& RunState::inspector() const {
    if (!m_inspector)
        m_inspector.emplace(m_snapshot.event, m_snapshot.settings);
    return *m_inspector;
}

} // namespace tracklens::gui
