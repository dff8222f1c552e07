#include "gui/model/EventState.h"

#include "engine/model/Error.h"

namespace tracklens::gui {

void EventState::applyTruth() {
    m_current = m_open.whole;
    if (m_isTruthHidden && m_current->hasTruth()) {
        const auto bare = std::make_shared<Event>(*m_current);
        bare->truth = {};
        m_current = bare;
    }
}

void EventState::applyMasks(const std::vector<Mask>& masks) {
    m_current = withMasks(m_current, masks);
    if (m_open.reader->masks() != masks)
        m_open.reader = std::make_shared<const EventReader>(*m_open.reader, masks);
}

bool isSameEvent(const std::shared_ptr<const Event>& a, const std::shared_ptr<const Event>& b) {
    return a && b && &withoutMasks(*a) == &withoutMasks(*b);
}

OpenEvents listEvents(const std::vector<std::filesystem::path>& inputs, const ReadOptions& reading,
                      const std::string& eventName) {
    OpenEvents events{inputs, reading, findEvents(inputs, reading.columns), std::make_shared<EventReader>(reading), 0};
    events.reading.masks.clear();
    const std::vector<EventSource>& sources = events.sources;
    if (eventName.empty() || sources.size() == 1)
        return events;
    auto found = std::ranges::find(sources, eventName, &EventSource::name);
    if (found == sources.end()) // a file of many events, by its own name
        found = std::ranges::find_if(sources, [&](const EventSource& source) {
            return !source.key.empty() && source.name.starts_with(eventName + '-');
        });
    if (found == sources.end())
        throw Error("the event " + eventName + " is not among those of " + sources[0].hits.path.parent_path().string());
    events.index = static_cast<int>(found - sources.begin());
    return events;
}

} // namespace tracklens::gui
