#include "engine/backend/FreeMemory.h"
#include "engine/backend/Process.h"
#include "engine/cli/Command.h"

#include <CLI/CLI.hpp>

int main(int argc, char** argv) {
    using namespace tracklens;
    prepareProcess();
    constexpr int usageStatus = 2;
    CLI::App app("Reconstructs tracks and vertices from the hits of a pixel detector, on the GPU or the CPU.",
                 "tracklens-cli");
    try {
        app.set_version_flag("--version", "TrackLens " TRACKLENS_VERSION);
        app.get_formatter()->enable_footer_formatting(false);
        app.footer("Examples:\n"
                   "  tracklens-cli reconstruct events/ --out results/\n"
                   "  tracklens-cli validate events/ --preset cms-quadruplets\n"
                   "  tracklens-cli doctor\n"
                   "  tracklens-cli reconstruct --help\n");
        app.require_subcommand(0, 1);
        Command::Action action;
        Command::addAll(app, action);
        app.parse(argc, argv);
        if (action) {
            const int status = action();
            if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
                throw Error("cannot write to standard output");
            return status;
        }
        std::fputs(app.help().c_str(), stderr);
        return usageStatus;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        printError(std::string(error.what()) + " (see --help)");
        return usageStatus;
    } catch (const std::bad_alloc&) {
        printError("there is not enough memory " + std::string(freeHostMemory().place));
    } catch (const std::system_error& error) {
        const bool noThread = error.code() == std::errc::resource_unavailable_try_again;
        printError(noThread ? "cannot start a thread; use fewer --threads, or raise ulimit -v, -d or -u"
                            : error.what());
    } catch (const std::exception& error) {
        printError(error.what());
    }
    return 1;
}
