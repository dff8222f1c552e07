#pragma once

#include "engine/cli/Progress.h"
#include "engine/cli/options/CommonOptions.h"
#include "engine/conditions/Findings.h"

#include <map>

namespace tracklens {

/// The events of one folder and one detector, with what is settled for them.
struct Sample {
    std::filesystem::path folder;
    Survey survey;
    Conditions conditions;
    Settings settings;
    std::vector<Finding> findings;
};

/// `settings` are those of makeSettings().
Sample settleSample(const std::filesystem::path& folder, const Survey& survey, Settings settings,
                    const CommonOptions& options);

/// The preset or an assignment cannot be used with a sample's detector.
class UnsuitableOptions : public Error {
public:
    using Error::Error;
};

/// Settles each sample when its first event is read, and prints its notes and findings. Any thread may use it.
class SettledSamples {
public:
    /// All must outlive it.
    SettledSamples(const std::vector<EventSource>& sources, const EventReader& reader, const CommonOptions& options,
                   Progress& progress)
        : m_sources(sources), m_reader(reader), m_options(options), m_progress(progress) {}

    /// Of the event that was read from sources[index]. Throws UnsuitableOptions.
    std::shared_ptr<const Sample> of(std::size_t index, const std::shared_ptr<const Event>& event);

    /// In the order of their first events.
    std::vector<std::shared_ptr<const Sample>> all() const;

private:
    struct Entry {
        std::size_t firstIndex = 0;
        std::shared_ptr<const Sample> sample;
    };

    const std::vector<EventSource>& m_sources;
    const EventReader& m_reader;
    const CommonOptions& m_options;
    Progress& m_progress;
    mutable std::mutex m_mutex;
    std::map<std::tuple<std::filesystem::path, std::string, std::string>, Entry> m_entries;
};

} // namespace tracklens
