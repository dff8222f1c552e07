#include "tests/support/Commands.h"

#include <QJsonDocument>

#include <algorithm>
#include <stdexcept>

namespace tracklens::test {

namespace fs = std::filesystem;

QJsonObject parseJson(const std::string& text) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
}

double figure(const QJsonObject& figures, const char* key) {
    return figures[key].toDouble(qQNaN());
}

Outcome runOn(const std::string& command, const fs::path& input, Arguments options) {
    options.insert(options.begin(), {command, input});
    return runCli(options);
}

Outcome reconstruct(const fs::path& input, const fs::path& out, Arguments options) {
    options.insert(options.begin(), {"--out", out});
    return runOn("reconstruct", input, options);
}

QJsonObject reportOf(const std::string& command, const fs::path& input, Arguments options) {
    options.emplace_back("--json");
    const Outcome run = runOn(command, input, options);
    if (run.out.empty())
        qInfo("%s", run.errors.c_str());
    return parseJson(run.out);
}

std::size_t tableRows(const fs::path& input, const std::string& table, const std::string& filter, Arguments options) {
    options.insert(options.end(), {"--table", table, "--filter", filter});
    const Outcome run = runOn("table", input, options);
    if (run.status != 0 || run.out.empty())
        throw std::runtime_error("there is no table " + table + ": " + run.errors);
    return std::ranges::count(run.out, '\n') - 1;
}

QString findingKinds(const QJsonObject& report) {
    if (!report["findings"].isArray())
        return "(no report)";
    QStringList kinds;
    for (const QJsonValueConstRef finding : report["findings"].toArray())
        kinds << finding.toObject()["kind"].toString();
    return kinds.join(u' ');
}

} // namespace tracklens::test
