#pragma once

#include "engine/cli/options/CommonOptions.h"

#include <functional>

namespace tracklens {

/// A subcommand of tracklens-cli. A source file of this folder adds one by defining, in a namespace of its own, a
/// constant of this type:
///     const Command command("name", "What it does", "  tracklens-cli name events/\n", declare);
class Command {
public:
    /// Runs after the parse, and returns the exit status. It may throw Error.
    using Action = std::function<int()>;
    /// Adds the command's options. Whatever they write to must live as long as the action.
    using Declare = Action (*)(CLI::App&);

    Command(std::string_view name, std::string_view summary, std::string_view examples, Declare declare);

    /// Adds every command to `app`. The parse sets `chosen`.
    static void addAll(CLI::App& app, Action& chosen);

private:
    std::string_view m_name;
    std::string_view m_summary;
    std::string_view m_examples;
    Declare m_declare;
};

/// What every command that reads events takes: INPUT... and the common options.
struct EventArguments {
    std::vector<std::string> inputs;
    CommonOptions common;

    void addTo(CLI::App& app);

    /// Also prints common.notes. Throws Error.
    std::vector<EventSource> findEvents() const;
};

/// One line on standard error, with the program's name and without control characters.
void printError(std::string_view message);
void printNote(std::string_view message);
void printFinding(std::string_view message);

} // namespace tracklens
