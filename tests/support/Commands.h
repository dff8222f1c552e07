#pragma once

// What the commands of tracklens-cli report.

#include "tests/support/RunProgram.h"

#include <QJsonArray>
#include <QJsonObject>

namespace tracklens::test {

QJsonObject parseJson(const std::string& text);

/// A figure that is missing fails every comparison.
double figure(const QJsonObject& figures, const char* key);

Outcome runOn(const std::string& command, const std::filesystem::path& input, Arguments options = {});
Outcome reconstruct(const std::filesystem::path& input, const std::filesystem::path& out, Arguments options = {});

/// The output of `command` with --json. If there is none, the errors are logged.
QJsonObject reportOf(const std::string& command, const std::filesystem::path& input, Arguments options = {});

/// How many rows of a table pass the filter. Throws if the command fails.
std::size_t tableRows(const std::filesystem::path& input, const std::string& table, const std::string& filter,
                      Arguments options = {});

/// The kinds of a report's findings, with spaces between them.
QString findingKinds(const QJsonObject& report);

} // namespace tracklens::test
