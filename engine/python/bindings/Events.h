#pragma once

#include "engine/python/bindings/Options.h"

namespace tracklens::python {

/// The events of some inputs, and the surveys of their samples. Any thread may use it. All functions throw Error.
class EventSet {
public:
    EventSet(std::vector<EventSource> sources, const ReadOptions& reading)
        : m_sources(std::move(sources)), m_collections(reading.collections), m_reader(reading) {}

    const std::vector<EventSource>& sources() const { return m_sources; }
    const std::vector<std::string>& collections() const { return m_collections; }
    std::shared_ptr<const Event> read(std::size_t index) const { return m_reader.read(m_sources.at(index)); }

    /// Of the sample to which this event belongs.
    std::shared_ptr<const Survey> survey(std::size_t index, const std::shared_ptr<const Event>& event,
                                         const std::stop_token& stop) const;

private:
    std::vector<EventSource> m_sources;
    std::vector<std::string> m_collections;
    EventReader m_reader;
    mutable std::mutex m_mutex;
    mutable std::vector<std::pair<std::size_t, std::shared_ptr<const Survey>>> m_surveys; ///< each with a member
};

/// One event in memory, with what calls on it have in common. Any thread may use it. All functions throw Error.
class OpenEvent {
public:
    OpenEvent(std::shared_ptr<const EventSet> set, std::size_t index)
        : m_set(std::move(set)), m_index(index), m_event(m_set->read(index)) {}

    const std::shared_ptr<const Event>& event() const { return m_event; }
    const EventSource& source() const { return m_set->sources()[m_index]; }
    const EventSet& set() const { return *m_set; }

    std::shared_ptr<const Sample> sample(const Options& options, const std::stop_token& stop) const;
    std::shared_ptr<const PreparedTruth> truth(const Vector3& beamSpot, const TruthSelection& selection) const;

private:
    std::shared_ptr<const EventSet> m_set;
    std::size_t m_index;
    std::shared_ptr<const Event> m_event;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const Survey> m_survey;
    mutable std::shared_ptr<const PreparedTruth> m_truth;
};

} // namespace tracklens::python
