#pragma once

#include "engine/cli/SettledSamples.h"
#include "engine/cli/TruthArguments.h"

namespace tracklens::python {

/// The options of `tracklens-cli validate`, parsed once. Any thread may use it.
class Options {
public:
    /// Throws Error.
    explicit Options(std::vector<std::string> words);

    const CommonOptions& common() const { return m_arguments.common; }
    const TruthSelection& selection() const { return m_arguments.selection; }

    /// It keeps the last, so that a call need not load the preset again. Throws Error.
    std::shared_ptr<const Sample> settle(const std::shared_ptr<const Survey>& survey,
                                         const std::filesystem::path& folder) const;

private:
    TruthArguments m_arguments;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const Survey> m_survey;
    mutable std::shared_ptr<const Sample> m_sample;
};

} // namespace tracklens::python
