#include "tests/support/TestData.h"

namespace tracklens::test {

std::filesystem::path sourcePath(const std::filesystem::path& relative) {
    return std::filesystem::path(TRACKLENS_SOURCE_DIR) / relative;
}

std::filesystem::path quietEvent() {
    return sourcePath("resources/samples/event000000301-hits.csv.gz");
}

std::filesystem::path busyEvent() {
    return sourcePath("resources/samples/event000000014-hits.csv.gz");
}

std::filesystem::path hardCase(const std::filesystem::path& name) {
    return sourcePath("tests/fixtures/cases") / name;
}

std::filesystem::path sharedPath(const std::filesystem::path& relative) {
    const std::filesystem::path chosen = qEnvironmentVariable("TRACKLENS_SHARED").toStdString();
    return (chosen.empty() ? sourcePath("../shared").lexically_normal() : chosen) / relative;
}

} // namespace tracklens::test
