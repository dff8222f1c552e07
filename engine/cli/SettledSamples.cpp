#include "engine/cli/SettledSamples.h"

#include <algorithm>

namespace tracklens {

std::shared_ptr<const Sample> SettledSamples::of(std::size_t index, const std::shared_ptr<const Event>& event) {
    const EventSource& source = m_sources[index];
    const std::pair key(folderOf(source), event->detector->name);
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_entries.find(key); known != m_entries.end()) {
        known->second.firstIndex = std::min(known->second.firstIndex, index);
        return known->second.sample;
    }

    const auto sample = std::make_shared<Sample>();
    sample->folder = key.first;
    try {
        sample->settings = makeSettings(m_options, *event->detector);
    } catch (const Error& error) {
        throw UnsuitableOptions(error.what());
    }
    sample->survey = surveySample(m_reader, m_sources, source, event);
    sample->conditions = settleConditions(sample->survey, m_options.field, m_options.givenBeamSpot());
    sample->settings.field = sample->conditions.field.value;
    sample->settings.beamSpot = sample->conditions.beamSpot.value;
    sample->findings = findingsOf(sample->survey, sample->conditions, sample->settings.parameters, m_options.preset);

    const std::string where = areNeighbours(m_sources.front(), m_sources.back()) ? "" : key.first.string() + ": ";
    for (const std::string& note : notesOn(sample->conditions, sample->survey))
        m_progress.note(where + note);
    for (const Finding& finding : sample->findings)
        m_progress.finding(where + finding.text());
    m_entries[key] = {index, sample};
    return sample;
}

std::vector<std::shared_ptr<const Sample>> SettledSamples::all() const {
    const std::lock_guard lock(m_mutex);
    std::map<std::size_t, std::shared_ptr<const Sample>> byIndex;
    for (const auto& [key, entry] : m_entries)
        byIndex[entry.firstIndex] = entry.sample;
    std::vector<std::shared_ptr<const Sample>> samples;
    samples.reserve(byIndex.size());
    for (const auto& [index, sample] : byIndex)
        samples.push_back(sample);
    return samples;
}

} // namespace tracklens
