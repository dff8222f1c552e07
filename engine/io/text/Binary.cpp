#include "engine/io/text/Binary.h"

#include "engine/io/text/FileError.h"

#include <algorithm>
#include <fstream>

namespace tracklens {

namespace {

using namespace std::string_view_literals;

constexpr std::string_view rootMagic = "root\0"sv;
constexpr std::string_view rootAdvice = "./run convert turns the hit trees of CMSSW and ACTS into CSV";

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
    {0, "PAR1\x15", "a Parquet file; save it as CSV"},
    {0, "ARROW1\0"sv, "an Arrow file; save it as CSV"},
    {0, "\x89HDF", "an HDF5 file; save it as CSV"},
    {0, "\x93NUMPY", "a NumPy array; save it as CSV"},
    {0, "\xd0\xcf\x11\xe0", "a spreadsheet; save it as CSV"},
    {0, "\x89PNG", "a picture"},
    {0, "\xff\xd8\xff", "a picture"},
    {0, "%PDF-", "a PDF document"},
};

/// ROOT's numbers are big-endian.
std::int64_t readNumber(std::istream& file, int bytes) {
    std::uint64_t number = 0;
    for (int i = 0; i < bytes; ++i)
        number = number << 8 | static_cast<unsigned char>(file.get());
    return bytes == 4 ? static_cast<std::int32_t>(number) : static_cast<std::int64_t>(number);
}

std::string readName(std::istream& file) {
    std::string name(readNumber(file, 1), 0);
    file.read(name.data(), std::ssize(name));
    return name;
}

/// The file is a chain of records, each of which starts with its length, and names its class and itself.
std::vector<std::string> treesOf(std::istream& file) {
    std::vector<std::string> trees;
    for (std::int64_t place = readNumber(file.seekg(8), 4), length = 1; length != 0; place += std::abs(length)) {
        length = readNumber(file.seekg(place), 4);
        const bool hasLongOffsets = readNumber(file, 2) > 1000;
        const std::string type = readName(file.ignore(hasLongOffsets ? 28 : 20));
        const std::string name = excerpt(readName(file));
        if (!file)
            break;
        const bool isTree = type == "TTree" || type.starts_with("TNtuple") || type.ends_with("::RNTuple");
        if (length > 0 && isTree && std::ranges::count(trees, name) == 0) // a negative length marks a gap
            trees.push_back(name);
    }
    return trees;
}

} // namespace

void refuseKnownBinary(std::string_view start, std::string_view origin) {
    if (start.starts_with(rootMagic))
        failAt(origin, 1, "this is a ROOT file; ", rootAdvice);
    for (const auto& [offset, magic, what] : formats) {
        if (start.size() > offset && start.substr(offset).starts_with(magic))
            failIn(origin, "this is ", what);
    }
}

void refuseRootFile(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string start(rootMagic.size(), ' ');
    if (!stream.read(start.data(), std::ssize(start)) || start != rootMagic)
        return;
    const std::vector<std::string> trees = treesOf(stream);
    failAt(file.string(), 1, "this is a ROOT file, in which TrackLens reads no hits; ",
           trees.empty() ? "it has no tree" : "its trees are " + joined(trees), ". ", rootAdvice);
}

} // namespace tracklens
