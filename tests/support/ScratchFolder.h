#pragma once

#include <QTemporaryDir>
#include <QTest>

#include <filesystem>
#include <functional>

namespace tracklens::test {

/// A temporary folder for the files of one test.
class ScratchFolder {
public:
    std::filesystem::path path(const std::filesystem::path& relative = {}) const;
    /// Makes the folders on the way, and returns the full path.
    std::filesystem::path write(const std::filesystem::path& relative, std::string_view content) const;
    /// Empty if there is no such file.
    std::string read(const std::filesystem::path& relative) const;

private:
    QTemporaryDir m_folder;
};

/// The message of the Error that `action` throws, or "(no error)".
std::string errorOf(const std::function<void()>& action);

} // namespace tracklens::test

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string& wholeText = (text);                                                                         \
        QVERIFY2(wholeText.find(part) != std::string::npos, wholeText.c_str());                                        \
    } while (false)
