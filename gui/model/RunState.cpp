#include "gui/model/AppState.h"

namespace tracklens::gui {
namespace {

constexpr std::uint64_t mostCellsWithoutPreview = 400'000;
/// After a preview has stood this long, the cut counts as resting.
constexpr int previewMilliseconds = 300;

} // namespace

RunState::RunState(AppState& state, const EngineOptions& options)
    : m_state(state), m_options(options),
      m_rest(state.tasks(), Need::Figures, previewMilliseconds,
             [this] { m_state.tasks().isIdle(Need::Picture) ? finishPreviews() : m_rest.start(); }),
      m_reconstructor(state.tasks()) {
    connect(&m_reconstructor, &Reconstructor::failed, this, &RunState::stop);
    connect(&m_reconstructor, &Reconstructor::finished, this, [this](const Snapshot& done, const BackendInfo& backend) {
        m_backend = backend;
        receive(done);
        emit m_state.activityChanged();
    });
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
    m_rest.stop();
    m_isWholeDue = isPreview;
    if (m_state.currentEvent())
        m_reconstructor.request(m_state.currentEvent(), m_state.settings(), m_options, isPreview);
    emit m_state.activityChanged();
}

void RunState::followCuts() {
    request(m_state.cuts().isInGesture() && m_snapshot.event == m_state.currentEvent() &&
            shown().result->stage(Stage::Cells).count > mostCellsWithoutPreview && mayPreview());
}

void RunState::finishPreviews() {
    if (m_isWholeDue)
        start();
}

void RunState::receive(const Snapshot& done) {
    if (done.result->graph)
        return publish(done);
    m_preview = done;
    if (!m_reconstructor.isBusy())
        m_rest.start();
    emit previewChanged();
}

void RunState::cancel() {
    if (!isBusy())
        return;
    m_reconstructor.cancel();
    stop("The reconstruction was cancelled.");
}

void RunState::stop(const QString& problem) {
    m_problem = problem;
    m_isWholeDue = false;
    m_rest.stop();
    if (std::exchange(m_preview, {}))
        emit previewChanged();
    if (m_snapshot.event != m_state.currentEvent())
        publish({m_state.currentEvent(), m_state.settings()});
    emit m_state.activityChanged();
}

void RunState::publish(Snapshot snapshot) {
    const bool isSameEvent = m_snapshot.event && &withoutMasks(*snapshot.event) == &withoutMasks(*m_snapshot.event);
    m_snapshot = std::move(snapshot);
    m_preview.reset();
    m_inspector.reset();
    SelectionState& selection = m_state.selection();
    selection.resolve(isSameEvent ? selection.anchors() : std::vector<Anchor>());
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
