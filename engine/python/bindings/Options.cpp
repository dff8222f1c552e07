#include "engine/python/bindings/Options.h"

#include <CLI/CLI.hpp>

namespace tracklens::python {

Options::Options(std::vector<std::string> words) {
    CLI::App app;
    app.set_help_flag();
    m_arguments.addWithTruthTo(app);
    app.remove_option(app.get_option("INPUT"));
    std::ranges::reverse(words); // as CLI11 takes them
    try {
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        throw Error(error.what());
    }
    validate(m_arguments.selection);
}

std::shared_ptr<const Sample> Options::settle(const std::shared_ptr<const Survey>& survey,
                                              const std::filesystem::path& folder) const {
    const std::lock_guard lock(m_mutex);
    if (survey != m_survey) {
        m_sample = std::make_shared<Sample>(
            settleSample(folder, *survey, makeSettings(common(), *survey->detector), common()));
        m_survey = survey;
    }
    return m_sample;
}

} // namespace tracklens::python
