#pragma once

// ROOT and Parquet are read by the Python package engine/python/tracklens_importers, in processes of its own. So the
// programs link neither Python nor Arrow, and a file that crashes a decompressor costs only an error message.

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace tracklens {

/// The program and the arguments that start the importers. Empty if this installation has none.
std::vector<std::string> importerCommand();

/// What to tell a user who needs them then.
inline constexpr std::string_view noImporters =
    "this copy of TrackLens has no importers, and so reads neither ROOT nor Parquet. The conda package and a checkout "
    "do, and their `convert` command writes CSV files for this one";

/// The answer to a request of tracklens_importers/server.py about `file`. Any number of threads may ask at once.
/// Throws Error or Cancelled.
std::vector<std::string> askImporter(const std::filesystem::path& file, const std::vector<std::string>& request);

/// While it lives, its token cancels this thread's requests.
class ImportStop {
public:
    explicit ImportStop(std::stop_token stop);
    ImportStop(const ImportStop&) = delete;
    ImportStop& operator=(const ImportStop&) = delete;
    ~ImportStop();

    /// Throws Cancelled if this thread was asked to stop.
    static void check();

private:
    std::stop_token m_outer;
};

} // namespace tracklens
