#include "engine/io/OutputFile.h"

#include "engine/io/text/Strings.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace tracklens {
namespace {

namespace fs = std::filesystem;

std::error_code writeAll(const fs::path& path, std::string_view content) {
    std::FILE* file = std::fopen(path.c_str(), "wbe");
    if (!file)
        return {errno, std::generic_category()};
    int problem = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1 ? 0 : errno;
    if (std::fclose(file) != 0 && problem == 0)
        problem = errno;
    return {problem, std::generic_category()};
}

std::error_code replace(const fs::path& file, const fs::file_status& before, std::string_view content) {
    static std::atomic<unsigned> serial = 0;
    std::error_code problem;
    std::error_code ignored;
    const fs::path target = fs::exists(before) ? fs::canonical(file, problem) : file; // through a symbolic link
    if (!problem && target.has_parent_path())
        fs::create_directories(target.parent_path(), problem);
    const fs::path draft = target.parent_path() / concat(".tracklens-", getpid(), "-", serial++, ".tmp");
    if (!problem)
        problem = writeAll(draft, content);
    if (!problem && fs::exists(before))
        fs::permissions(draft, before.permissions(), ignored);
    if (!problem)
        fs::rename(draft, target, problem);
    if (problem)
        fs::remove(draft, ignored);
    return problem;
}

} // namespace

void writeFileAtomically(const fs::path& file, std::string_view content) {
    std::error_code absent;
    const fs::file_status before = fs::status(file, absent);
    // A pipe or a device cannot be replaced.
    if (const std::error_code problem = fs::is_other(before) ? writeAll(file, content) : replace(file, before, content))
        throw WriteError(concat(file.string(), ": cannot write the file: ", problem.message()), problem);
}

} // namespace tracklens
