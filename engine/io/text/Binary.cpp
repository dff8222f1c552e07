#include "engine/io/text/Binary.h"

#include "engine/io/text/FileError.h"

#include <fstream>

namespace tracklens {

namespace {

using namespace std::string_view_literals;

constexpr struct {
    std::size_t offset;
    std::string_view magic;
    std::string_view what;
} formats[] = {
    {257, "ustar\0"sv, "a tar archive; unpack it, or pack its files as a zip archive"},
    {257, "ustar  \0"sv, "a tar archive; unpack it, or pack its files as a zip archive"},
    {0, "7z\xbc\xaf", "a 7-Zip archive; unpack it, or pack its files as a zip archive"},
    {0, "Rar!\x1a", "a RAR archive; unpack it, or pack its files as a zip archive"},
    {0, "\3757zXZ", "compressed with xz; unpack it, or use gzip"},
    {4, "1AY&SY", "compressed with bzip2; unpack it, or use gzip"},
    {0, "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
    {0, "PAR1\x15", "a Parquet file; those are read only as events, and not from within an archive"},
    {0, "ARROW1\0"sv, "an Arrow file; save it as Parquet or CSV"},
    {0, "\x89HDF", "an HDF5 file; save it as CSV"},
    {0, "\x93NUMPY", "a NumPy array; save it as CSV"},
    {0, "\xd0\xcf\x11\xe0", "a spreadsheet; save it as CSV"},
    {0, "\x89PNG", "a picture"},
    {0, "\xff\xd8\xff", "a picture"},
    {0, "%PDF-", "a PDF document"},
};

} // namespace

void refuseKnownBinary(std::string_view start, std::string_view origin) {
    if (start.starts_with("root\0"sv))
        failAt(origin, 1, "this is a ROOT file; those are read only as events, and not from within an archive");
    for (const auto& [offset, magic, what] : formats) {
        if (start.size() > offset && start.substr(offset).starts_with(magic))
            failIn(origin, "this is ", what);
    }
}

void refuseRootFile(const std::filesystem::path& file) {
    std::string start(5, ' ');
    if (std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)) && start == "root\0"sv)
        failAt(file.string(), 1, "this is a ROOT file, not a text");
}

} // namespace tracklens
