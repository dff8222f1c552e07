#include "engine/cli/Command.h"
#include "engine/io/event/ImporterProcess.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

#include <unistd.h>

namespace tracklens::convert_command {
namespace {

/// The importers do it all, so that `./run convert` needs no compiler.
int convert(const std::vector<std::string>& arguments) {
    std::vector<std::string> command = importerCommand();
    if (command.empty())
        throw Error(std::string(noImporters));
    command.emplace_back("convert");
    command.insert(command.end(), arguments.begin(), arguments.end());
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    execv(words[0], words.data());
    throw Error(concat("cannot start ", command[0], ": ", std::generic_category().message(errno)));
}

Command::Action declare(CLI::App& app) {
    app.set_help_flag();
    app.prefix_command();
    return [&app] { return convert(app.remaining()); };
}

const Command command("convert", "Write the events of ROOT and Parquet files as CSV", "", declare);

} // namespace
} // namespace tracklens::convert_command
