#include "engine/python/bindings/Events.h"

#include "engine/io/event/ImporterProcess.h"

namespace tracklens::python {

std::shared_ptr<const Survey> EventSet::survey(std::size_t index, const std::shared_ptr<const Event>& event,
                                               const std::stop_token& stop) const {
    const std::lock_guard lock(m_mutex);
    for (const auto& [member, survey] : m_surveys) {
        if (survey->detector->name == event->detector->name && areNeighbours(m_sources[member], m_sources[index]))
            return survey;
    }
    auto survey = std::make_shared<const Survey>(surveySample(m_reader, m_sources, m_sources[index], event, stop));
    ImportStop::check(); // it passes over an event whose reading was cancelled
    return m_surveys.emplace_back(index, std::move(survey)).second;
}

std::shared_ptr<const Sample> OpenEvent::sample(const Options& options, const std::stop_token& stop) const {
    const std::lock_guard lock(m_mutex);
    if (!m_survey)
        m_survey = m_set->survey(m_index, m_event, stop);
    return options.settle(m_survey, folderOf(source()));
}

std::shared_ptr<const PreparedTruth> OpenEvent::truth(const Vector3& beamSpot, const TruthSelection& selection) const {
    const std::lock_guard lock(m_mutex);
    if (!m_truth || m_truth->beamSpot() != beamSpot || m_truth->selection() != selection)
        m_truth = std::make_shared<PreparedTruth>(m_event, beamSpot, selection);
    return m_truth;
}

} // namespace tracklens::python
