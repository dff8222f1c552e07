#include "engine/cli/Command.h"
#include "engine/cli/SampleJson.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

namespace tracklens::conditions_command {

namespace {

struct Arguments : EventArguments {
    bool json = false;
};

std::string textOf(const Sample& sample) {
    const Survey& survey = sample.survey;
    const Conditions& used = sample.conditions;
    const std::optional<double> field = fieldFromTruth(survey);
    std::string text =
        concat(sample.folder.empty() ? "." : sample.folder.string(), ": ", survey.detector->name, ", from the first ",
               survey.events, survey.events == 1 ? " event" : " events", "\n\nIn use\n  field       ",
               fieldText(used.field.value), " (", sourceName(used.field.source), ")\n  beam spot   ",
               pointText(used.beamSpot.value), " (", sourceName(used.beamSpot.source), ")\n  unit        ",
               used.cmPerUnit.value * 10, " mm (", sourceName(used.cmPerUnit.source), ")\n\nMeasured\n  field       ",
               field ? roundedText(*field, 3) + " T, from the truth" : "none: it takes particles with momenta",
               "\n  beam spot   ",
               survey.beam ? concat(pointText(survey.beam->position), " ± ", pointText(survey.beam->error), ", from ",
                                    survey.beam->tracks, " tracks")
                           : "none: it could not be measured, for too few tracks",
               "\n\nFindings\n", sample.findings.empty() ? "  none\n" : "");
    for (const Finding& finding : sample.findings)
        text += concat("  ", finding.text(), '\n');
    return printable(text);
}

int reportConditions(const Arguments& arguments) {
    const std::vector<EventSource> sources = arguments.findEvents();
    const EventReader reader(arguments.common.reading);
    Progress progress(0, "", Progress::Findings::Hide);
    SettledSamples samples(sources, reader, arguments.common, progress);
    std::set<std::filesystem::path> done;
    bool failed = false;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (done.contains(folderOf(sources[index])))
            continue;
        std::shared_ptr<const Event> event;
        try {
            event = reader.read(sources[index]);
        } catch (const Error& error) {
            progress.error(error.what());
            failed = true;
            continue;
        }
        for (const std::string& note : event->notes)
            progress.note(note);
        done.insert(samples.of(index, event)->folder);
    }
    if (done.empty())
        return 1;

    std::vector<std::string> texts;
    Json reports = Json::array();
    for (const auto& sample : samples.all()) {
        texts.push_back(textOf(*sample));
        reports.push_back(reportOf(*sample));
    }
    Json json = reports[0];
    if (reports.size() > 1)
        json["samples"] = reports;
    std::fputs((arguments.json ? jsonText(json) : joined(texts, "\n")).c_str(), stdout);
    return failed ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_flag("--json", arguments->json, "Print one JSON object");
    arguments->addTo(app);
    return [arguments] { return reportConditions(*arguments); };
}

const Command command("conditions", "Measure the beam spot, and hold the field, units and truth against the hits",
                      "  tracklens-cli conditions events/\n"
                      "  tracklens-cli conditions events/ --field 3.8 --json\n",
                      declare);

} // namespace

} // namespace tracklens::conditions_command
