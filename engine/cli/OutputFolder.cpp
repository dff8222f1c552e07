#include "engine/cli/OutputFolder.h"

#include "engine/io/text/FileError.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tracklens {

namespace {

namespace fs = std::filesystem;

/// Permissions do not tell: a file system may be read-only, or hold no files of ours.
void probe(const fs::path& folder, const fs::path& named) {
    std::error_code problem;
    if (!folder.empty() && !fs::create_directories(folder, problem) && problem)
        failIn(named.string(), "cannot make the output folder: ", problem.message());
    std::string name = folder / ".tracklens-XXXXXX";
    const int file = mkostemp(name.data(), O_CLOEXEC);
    if (file < 0)
        failIn(named.string(), "cannot write here: ", std::generic_category().message(errno));
    close(file);
    unlink(name.c_str());
}

} // namespace

OutputFolder::OutputFolder(const fs::path& path) : m_path(path) {
    if (path.empty())
        throw Error("cannot make the output folder: its name is empty");
    probe(path, path);
    // The lock ends with the process, however that ends. A file system without locks goes without.
    m_descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(m_descriptor);
        failIn(path.string(), "another run is writing to this folder; wait for it, or choose another");
    }
}

OutputFolder::~OutputFolder() {
    close(m_descriptor);
}

void OutputFolder::remove(const std::string& name) const {
    // A pipe, a device or a link is the user's way to send the file elsewhere.
    std::error_code problem;
    if (fs::is_regular_file(fs::symlink_status(m_path / name, problem)) && !fs::remove(m_path / name, problem))
        failIn((m_path / name).string(), "cannot remove this file of an earlier run: ", problem.message());
}

void checkWritable(const fs::path& file) {
    std::error_code absent;
    if (fs::is_directory(file, absent))
        failIn(file.string(), "cannot write the file: it is a folder");
    if (!fs::is_other(file, absent))
        probe(file.parent_path(), file);
}

} // namespace tracklens
