#include "engine/analysis/tables/Filter.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "engine/cli/EventLoop.h"
#include "engine/cli/OutputFolder.h"
#include "engine/cli/TruthArguments.h"
#include "engine/io/OutputFile.h"

#include <CLI/CLI.hpp>

#include <atomic>
#include <utility>

namespace tracklens::table_command {
namespace {

struct Arguments : TruthArguments {
    std::string table;
    std::string filter;
    std::string out;
    bool all = false;
};

bool needsTruth(TableKind kind) {
    return kind == TableKind::Particles || kind == TableKind::Collisions;
}

DataTable tableOf(const Arguments& arguments, TableKind kind, const ProcessedEvent& done) {
    TableInput input{done.event.get(), &done.settings, &done.result, arguments.selection.match.minQuality};
    std::optional<PreparedTruth> truth;
    Matching matching;
    std::vector<Fate> losses;
    if (done.event->hasTruth() || needsTruth(kind)) {
        input.truth = &truth.emplace(done.event, done.settings.beamSpot, arguments.selection);
        input.matching = &(matching = truth->match(done.result));
    }
    if (kind == TableKind::Particles && done.result.graph) {
        const Explainer explainer(done.event, done.settings, std::make_shared<Result>(done.result),
                                  arguments.selection.match);
        input.losses = losses = explainLosses(explainer, *truth, matching);
    }
    return makeTable(kind, input, arguments.all ? TableRows::All : TableRows::Selected);
}

int writeTable(const Arguments& arguments) {
    validate(arguments.selection);
    const TableKind kind = *parseTableKind(arguments.table);
    const Filter filter(arguments.filter);
    filter.check(*emptyTable(kind));
    const std::vector<std::size_t> columns = columnOrder(*emptyTable(kind), true);
    if (!arguments.out.empty())
        checkWritable(arguments.out);
    const std::vector<EventSource> sources = arguments.findEvents();
    std::vector<std::string> texts(sources.size());
    std::atomic<std::size_t> rowCount = 0;
    std::atomic<std::size_t> passed = 0;
    const auto add = [&](const ProcessedEvent& done) {
        const DataTable table = tableOf(arguments, kind, done);
        const std::vector<char> passes = filter.rowsOf(table);
        rowCount += table.rowCount();
        passed += std::ranges::count(passes, 1);
        for (Index row = 0; row < table.rowCount(); ++row)
            texts[done.index] += passes[row] ? formatRow(table, row, columns) : "";
    };
    // With the tracks of every quality, their numbers are those of the window.
    const LoopReport report = processEvents(sources, arguments.common, {.withGraph = kind == TableKind::Particles}, add,
                                            arguments.trackFiles(sources).get());
    if (report.done == 0)
        return 1;
    std::string text = formatKeys(*emptyTable(kind), columns);
    for (std::string& rows : texts)
        text += std::exchange(rows, {});
    if (arguments.out.empty())
        std::fwrite(text.data(), 1, text.size(), stdout);
    else
        writeFileAtomically(arguments.out, text);
    if (!filter.isEmpty())
        printNote(std::to_string(passed) + " of " + std::to_string(rowCount) + " rows pass the filter");
    if (report.failed > 0)
        printError("the table leaves out " + std::to_string(sources.size() - report.done) + " of the events");
    return report.failed > 0 ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("--table", arguments->table,
                   "events, tracks, particles, vertices, hits, crossings, collisions or counters")
        ->required()
        ->transform(CLI::IsMember(std::vector<std::string>(tableNames.begin(), tableNames.end()), CLI::ignore_case))
        ->option_text("NAME");
    app.add_option("--filter", arguments->filter, "Only the rows that pass, such as 'truth = fake pt > 2'")
        ->type_name("TEXT");
    app.add_flag("--all", arguments->all,
                 "Also the tracks below --min-quality, and the particles that are not selected");
    app.add_option("-o,--out", arguments->out, "The CSV file to write; by default standard output")->type_name("FILE");
    arguments->addTracksTo(app);
    arguments->addWithTruthTo(app);
    return [arguments] { return writeTable(*arguments); };
}

const Command
    command("table", "Write the tracks, particles, vertices or hits of all events as one table, with their truth",
            "  tracklens-cli table events/ --table tracks --filter 'truth = fake' --out fakes.csv\n"
            "  tracklens-cli table events/ --table particles --filter 'found = no |eta| > 2' --out lost.csv\n",
            declare);

} // namespace
} // namespace tracklens::table_command
