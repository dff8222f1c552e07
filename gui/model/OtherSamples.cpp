#include "gui/model/OtherSamples.h"

namespace tracklens::gui {

Settings OtherSamples::settingsFor(std::size_t index, const std::shared_ptr<const Event>& event, std::size_t shown,
                                   const Cuts& cuts, const std::stop_token& stop) {
    const EventSource& source = m_sources[index];
    if (areNeighbours(source, m_sources[shown]))
        return cuts.settings;
    for (const auto& [member, survey] : m_surveys) {
        if (areNeighbours(source, m_sources[member]))
            return settled(cuts, survey).settings;
    }
    m_surveys.emplace_back(index, surveySample(*m_reader, m_sources, source, event, stop));
    return settled(cuts, m_surveys.back().second).settings;
}

} // namespace tracklens::gui
