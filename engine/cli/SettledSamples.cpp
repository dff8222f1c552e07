#include "engine/cli/SettledSamples.h"

#include <algorithm>

namespace tracklens {

Sample settleSample(const std::filesystem::path& folder, const Survey& survey, Settings settings,
                    const CommonOptions& options) {
    const Conditions conditions = settleConditions(survey, options.field, options.givenBeamSpot());
    settings.field = conditions.field.value;
    settings.beamSpot = conditions.beamSpot.value;
    return {folder, survey, conditions, settings, findingsOf(survey, conditions, settings.parameters, options.preset)};
}

std::shared_ptr<const Sample> SettledSamples::of(std::size_t index, const std::shared_ptr<const Event>& event) {
    const EventSource& source = m_sources[index];
    const std::tuple key(folderOf(source), event->detector->name,
                         source.ownConditions ? *source.ownConditions.text : "");
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_entries.find(key); known != m_entries.end()) {
        known->second.firstIndex = std::min(known->second.firstIndex, index);
        return known->second.sample;
    }

    Settings settings;
    try {
        settings = makeSettings(m_options, *event->detector);
    } catch (const Error& error) {
        throw UnsuitableOptions(error.what());
    }
    const auto sample = std::make_shared<const Sample>(
        settleSample(folderOf(source), surveySample(m_reader, m_sources, source, event), settings, m_options));

    const std::string where =
        folderOf(m_sources.front()) == folderOf(m_sources.back()) ? "" : sample->folder.string() + ": ";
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
