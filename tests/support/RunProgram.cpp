#include "tests/support/RunProgram.h"

#include <QProcess>

namespace tracklens::test {

Outcome runProgram(const std::filesystem::path& program, const Arguments& arguments) {
    QStringList list;
    for (const std::string& argument : arguments)
        list << QString::fromStdString(argument);
    QProcess process;
    process.start(QString::fromStdString(program), list);
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

std::filesystem::path cliPath() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../bin/tracklens-cli";
}

Outcome runCli(const Arguments& arguments) {
    return runProgram(cliPath(), arguments);
}

} // namespace tracklens::test
