#pragma once

#include <filesystem>
#include <vector>

namespace tracklens::test {

using Arguments = std::vector<std::string>;

struct Outcome {
    int status = -1; ///< −1 if the program did not start or crashed
    std::string out;
    std::string errors;
};

Outcome runProgram(const std::filesystem::path& program, const Arguments& arguments);

/// The tracklens-cli of this build.
std::filesystem::path cliPath();
Outcome runCli(const Arguments& arguments);

} // namespace tracklens::test
