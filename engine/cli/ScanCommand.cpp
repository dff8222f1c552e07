#include "engine/cli/OutputFolder.h"
#include "engine/cli/Progress.h"
#include "engine/cli/TuningArguments.h"
#include "engine/io/OutputFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/Scan.h"

#include <CLI/CLI.hpp>

namespace tracklens::scan_command {
namespace {

struct Arguments : TuningArguments {
    std::size_t steps = 11;
    std::string out;
};

int sweep(const Arguments& arguments) {
    if (!arguments.out.empty())
        checkWritable(arguments.out);
    const Testbed testbed = arguments.loadTestbed();
    Scan scan = planScan(arguments.variedCuts(testbed), arguments.steps);
    TrialRunner runner(testbed, scan.cuts);
    const Interruption interruption;
    double seconds = 0;
    try {
        Progress progress(scan.points.size(), "trials");
        std::size_t shown = 0;
        runScan(scan, runner, interruption.token(), [&] {
            for (; shown < scan.measured; ++shown)
                progress.advance();
        });
        seconds = progress.seconds();
    } catch (const Cancelled&) {
        printNote(concat("stopped after ", scan.measured, " of ", scan.points.size(), " trials"));
    }
    if (arguments.out.empty())
        std::fputs(formatScanCsv(scan).c_str(), stdout);
    else if (scan.measured > 0)
        writeFileAtomically(arguments.out, formatScanCsv(scan));
    if (scan.measured < scan.points.size())
        return Interruption::exitStatus;
    const std::string speed = speedText(scan.measured, testbed.events.size(), seconds, runner.backend()) + "\n";
    std::fputs(speed.c_str(), arguments.out.empty() ? stderr : stdout);
    return 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("--steps", arguments->steps, "Values along each cut")
        ->check(CLI::Range(std::size_t{2}, maxScanSteps).description(""))
        ->type_name("N")
        ->capture_default_str();
    app.add_option("-o,--out", arguments->out, "The CSV file to write; by default standard output")->type_name("FILE");
    arguments->addWithCutsTo(app);
    app.get_option("--vary")->required();
    return [arguments] { return sweep(*arguments); };
}

const Command command("scan", "Sweep one or two cuts, and list efficiency, fakes and time as CSV",
                      "  tracklens-cli scan events/ --vary dcaCutInnerTriplet=0.02:0.5\n"
                      "  tracklens-cli scan events/ --vary chi2Scale --vary 'phiCuts[0]=300:900' --out scan.csv\n",
                      declare);

} // namespace
} // namespace tracklens::scan_command
