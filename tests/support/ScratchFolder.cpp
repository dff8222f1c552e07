#include "tests/support/ScratchFolder.h"

#include "engine/model/Error.h"

#include <fstream>

namespace tracklens::test {

std::filesystem::path ScratchFolder::path(const std::filesystem::path& relative) const {
    return std::filesystem::path(m_folder.path().toStdString()) / relative;
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& relative, std::string_view content) const {
    std::filesystem::create_directories(path(relative).parent_path());
    std::ofstream(path(relative), std::ios::binary) << content;
    return path(relative);
}

std::string ScratchFolder::read(const std::filesystem::path& relative) const {
    std::ifstream file(path(relative), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

} // namespace tracklens::test
