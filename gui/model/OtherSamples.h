#pragma once

#include "gui/model/Cuts.h"

namespace tracklens::gui {

/// For background work on all the open events: those of other folders have conditions of their own.
class OtherSamples {
public:
    OtherSamples(std::shared_ptr<const EventReader> reader, std::vector<EventSource> sources)
        : m_reader(std::move(reader)), m_sources(std::move(sources)) {}

    /// The settings for `event`, read from source `index`, if `cuts` are those for source `shown`. Throws Cancelled.
    Settings settingsFor(std::size_t index, const std::shared_ptr<const Event>& event, std::size_t shown,
                         const Cuts& cuts, const std::stop_token& stop);

private:
    std::shared_ptr<const EventReader> m_reader;
    std::vector<EventSource> m_sources;
    std::vector<std::pair<std::size_t, Survey>> m_surveys; ///< each with the index of one of its events
};

} // namespace tracklens::gui
