#include "gui/model/AppState.h"

namespace tracklens::gui {

RunState::RunState(AppState& state, const EngineOptions& options)
    : m_state(state), m_options(options), m_reconstructor(state.tasks()) {
    connect(&m_reconstructor, &Reconstructor::failed, this, &RunState::stop);
    connect(&m_reconstructor, &Reconstructor::finished, this, [this](const Snapshot& done, const BackendInfo& backend) {
        m_backend = backend;
        publish(done);
        emit m_state.activityChanged();
    });
}

void RunState::setBackend(BackendChoice choice) {
    m_options.backend = choice;
    start();
}

void RunState::start() {
    m_problem.clear();
    if (m_state.currentEvent())
        m_reconstructor.request(m_state.currentEvent(), m_state.settings(), m_options);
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
    if (m_snapshot.event != m_state.currentEvent())
        publish({m_state.currentEvent(), m_state.settings()});
    emit m_state.activityChanged();
}

void RunState::publish(Snapshot snapshot) {
    const bool isSameEvent = m_snapshot.event && &withoutMasks(*snapshot.event) == &withoutMasks(*m_snapshot.event);
    m_snapshot = std::move(snapshot);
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
