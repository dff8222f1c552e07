#include "engine/cli/Command.h"
#include "engine/io/Samples.h"
#include "engine/io/event/ImporterProcess.h"
#include "engine/io/text/Strings.h"
#include "engine/reco/CudaReport.h"

#include <sys/wait.h>

namespace tracklens::doctor_command {
namespace {

void print(const char* subject, std::string_view text) {
    std::printf("%-9s%s\n", subject, printable(text).c_str());
}

/// This program links no graphics library, and a broken driver may crash whoever loads it: the window's program looks.
std::string examineOpenGl() {
    std::error_code ignored;
    const auto window = std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename("tracklens");
    if (!std::filesystem::exists(window, ignored))
        return "not examined: only the window needs it, and the program tracklens is not beside this one";
    // NOLINTNEXTLINE(bugprone-command-processor): the path is quoted
    std::FILE* output = popen(concat("exec ", shellWord(window), " --opengl 2>&1").c_str(), "re");
    if (!output)
        return "not examined: cannot start " + window.string();
    std::string answer;
    for (int letter = std::fgetc(output); letter != EOF; letter = std::fgetc(output))
        answer += static_cast<char>(letter);
    const int status = pclose(output);
    answer.erase(answer.find_last_not_of('\n') + 1);
    if (WIFSIGNALED(status))
        return concat("not usable: the graphics driver crashed with signal ", WTERMSIG(status),
                      "; try LIBGL_ALWAYS_SOFTWARE=1. ", answer);
    return (status == 0 ? "usable: " : "not usable: ") + answer;
}

std::string describeDisplay() {
    for (const char* variable : {"WAYLAND_DISPLAY", "DISPLAY"}) {
        if (const char* value = std::getenv(variable); value && *value)
            return concat(variable, "=", value);
    }
    return "none, so the window cannot open (over ssh, log in with -X); --export and --screenshot need none";
}

std::string describeSamples() {
    try {
        return sampleFolder().string();
    } catch (const Error& error) {
        return error.what();
    }
}

std::string describeImporters() {
    try {
        return importerCommand().empty() ? concat("CSV only: ", noImporters)
                                         : "CSV, ROOT and Parquet: " + askImporter("importers", {"versions"}).at(0);
    } catch (const Error& error) {
        return concat("CSV only: ", error.what());
    }
}

int doctor() {
    print("Version", TRACKLENS_VERSION);
    print("Samples", describeSamples());
    print("Files", describeImporters());
    print("CPU", "usable: " + Pipeline({.backend = BackendChoice::Cpu}).backend().device);
    const CudaReport cuda = examineCuda();
    print("CUDA", (cuda.usable ? "usable: " : "not usable: ") + cuda.verdict);
    for (const std::string& fact : cuda.facts)
        print("", fact);
    print("OpenGL", examineOpenGl());
    print("Display", describeDisplay());
    return 0;
}

const Command command("doctor", "Tell which CUDA and OpenGL were found and, if one cannot be used, why",
                      "  tracklens-cli doctor\n  CUDA_VISIBLE_DEVICES=1 tracklens-cli doctor\n",
                      [](CLI::App&) -> Command::Action { return doctor; });

} // namespace
} // namespace tracklens::doctor_command
