#include "engine/cli/Command.h"

#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

namespace tracklens {
namespace {

std::map<std::string_view, const Command*>& commands() {
    static std::map<std::string_view, const Command*> all;
    return all;
}

void printLine(std::string_view kind, std::string_view message) {
    std::fputs(concat("tracklens-cli: ", kind, ": ", printable(message), "\n").c_str(), stderr);
}

} // namespace

Command::Command(std::string_view name, std::string_view summary, std::string_view examples, Declare declare)
    : m_name(name), m_summary(summary), m_examples(examples), m_declare(declare) {
    commands()[name] = this;
}

void Command::addAll(CLI::App& app, Action& chosen) {
    for (const auto& [name, command] : commands()) {
        CLI::App* parser = app.add_subcommand(std::string(command->m_name), std::string(command->m_summary));
        parser->footer(concat("Examples:\n", command->m_examples));
        parser->callback([&chosen, action = command->m_declare(*parser)] { chosen = action; });
    }
}

void EventArguments::addTo(CLI::App& app) {
    app.add_option("INPUT", inputs, "Hits files (CSV, ROOT or Parquet), folders of them, or zip archives of CSV")
        ->required()
        ->type_name("");
    addCommonOptions(app, common);
}

std::vector<EventSource> EventArguments::findEvents() const {
    for (const std::string& note : common.notes)
        printNote(note);
    return tracklens::findEvents({inputs.begin(), inputs.end()}, common.reading.columns);
}

void printError(std::string_view message) {
    printLine("error", message);
}

void printNote(std::string_view message) {
    printLine("note", message);
}

void printFinding(std::string_view message) {
    printLine("finding", message);
}

} // namespace tracklens
