#include "engine/io/text/Decoding.h"

#include "engine/io/text/Binary.h"
#include "engine/io/text/FileError.h"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

namespace tracklens {
namespace {

constexpr std::size_t trustedBytes = std::size_t{32} << 20; ///< allocated without a check of the content
constexpr std::size_t chunkBytes = std::size_t{1} << 16;

bool isGzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

/// Sums in bytes, which vectorises several times better than std::count.
std::size_t countOf(char wanted, std::string_view text) {
    constexpr std::size_t block = 240;
    std::size_t total = 0;
    for (std::size_t start = 0; start < text.size(); start += block) {
        unsigned char count = 0;
        for (const char c : text.substr(start, block))
            count += c == wanted;
        total += count;
    }
    return total;
}

/// Measures text piece by piece, and throws as soon as it passes a limit.
class LimitCheck {
public:
    LimitCheck(const std::string& origin, std::size_t maxBytes) : m_origin(origin), m_maxBytes(maxBytes) {}

    void add(std::string_view piece) {
        if (m_bytes == 0)
            refuseKnownBinary(piece, m_origin);
        m_bytes += piece.size();
        if (m_bytes > m_maxBytes)
            failIn(m_origin, "decompressed, the file is larger than the limit of ", m_maxBytes >> 20, " MiB");
        m_feeds += countOf('\n', piece);
        m_returns += countOf('\r', piece);
        const std::size_t lastEnd = piece.find_last_of("\r\n");
        m_lineBytes = lastEnd == std::string_view::npos ? m_lineBytes + piece.size() : piece.size() - lastEnd - 1;
        if (m_lineBytes > 2 * limits::lineBytes) // twice, for UTF-16; Rows applies the exact limit
            fail(concat("the line is longer than the limit of ", limits::lineBytes, " bytes"));
        if (lineEnds() > limits::lines)
            failIn(m_origin, "the file has more lines than the limit of ", limits::lines);
    }

    std::size_t bytes() const { return m_bytes; }
    [[noreturn]] void fail(std::string_view cause) const { failAt(m_origin, lineEnds() + 1, cause); }

private:
    std::size_t lineEnds() const { return std::max(m_feeds, m_returns); }

    const std::string& m_origin;
    std::size_t m_maxBytes;
    std::size_t m_bytes = 0;
    std::size_t m_feeds = 0;
    std::size_t m_returns = 0;
    std::size_t m_lineBytes = 0;
};

/// Passes the stream's content to `consume`, inflating it if it is gzipped. Returns what is wrong with it, if anything.
std::string_view streamContent(const ByteStream& read, const std::function<void(std::string_view)>& consume) {
    std::string input(chunkBytes, 0);
    std::size_t count = read(input);
    if (!isGzip({input.data(), count})) {
        for (; count > 0; count = read(input))
            consume({input.data(), count});
        return {};
    }
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
    std::string output(chunkBytes, 0);
    int status = Z_OK;
    for (; count > 0; count = read(input)) {
        stream.next_in = reinterpret_cast<Bytef*>(input.data());
        stream.avail_in = count;
        do {
            if (status == Z_STREAM_END) { // another member may follow, or padding
                if (*stream.next_in == 0)
                    return {};
                inflateReset(&stream);
            }
            stream.next_out = reinterpret_cast<Bytef*>(output.data());
            stream.avail_out = output.size();
            status = inflate(&stream, Z_NO_FLUSH);
            consume({output.data(), output.size() - stream.avail_out});
            if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
                return "the gzip data is damaged";
        } while (stream.avail_in > 0 || (stream.avail_out == 0 && status == Z_OK));
    }
    return status == Z_STREAM_END ? "" : "the gzip data ends early; the file is cut short";
}

/// The quick way, for one intact gzip member of modest size.
std::optional<std::string> inflateAtOnce(std::string_view gzip, std::size_t maxBytes) {
    if (gzip.size() < 18) // its header and trailer
        return std::nullopt;
    std::size_t size = 0; // the last four bytes state it
    for (std::size_t i = 1; i <= 4; ++i)
        size = size << 8 | static_cast<unsigned char>(gzip[gzip.size() - i]);
    constexpr std::size_t greatestRatio = 1032; // of the deflate format
    if (size > std::min({trustedBytes, maxBytes, greatestRatio * gzip.size()}))
        return std::nullopt;
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor)
        throw std::bad_alloc();
    std::string text(size, 0);
    std::size_t used = 0;
    const auto result =
        libdeflate_gzip_decompress_ex(decompressor.get(), gzip.data(), gzip.size(), text.data(), size, &used, nullptr);
    return result == LIBDEFLATE_SUCCESS && used == gzip.size() ? std::optional(std::move(text)) : std::nullopt;
}

std::string readContent(const std::function<ByteStream()>& open, std::size_t size, const std::string& origin,
                        std::size_t maxBytes) {
    if (size <= trustedBytes) {
        std::string bytes(size + 1, 0);
        bytes.resize(open()(bytes));
        if (bytes.size() <= size && !isGzip(bytes))
            return bytes;
        if (std::optional<std::string> inflated = inflateAtOnce(bytes, maxBytes))
            return std::move(*inflated);
    }
    std::string text;
    for (const bool keep : {false, true}) {
        LimitCheck check(origin, maxBytes);
        const std::string_view problem = streamContent(open(), [&](std::string_view piece) {
            check.add(piece);
            if (keep)
                text += piece;
        });
        if (!problem.empty())
            check.fail(problem);
        text.reserve(check.bytes());
    }
    return text;
}

std::string fromUtf16(std::string_view bytes, const std::string& origin) {
    const std::size_t high = bytes.starts_with("\xfe") ? 0 : 1;
    std::u16string units;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2)
        units += static_cast<char16_t>((bytes[i + high] & 0xff) << 8 | (bytes[i + 1 - high] & 0xff));
    if (bytes.size() % 2 != 0)
        failAt(origin, std::ranges::count(units, u'\n') + 1, "the UTF-16 text is cut short");
    try {
        return std::filesystem::path(units).string(); // the standard library's one converter that needs no locale
    } catch (const std::filesystem::filesystem_error&) {
        failIn(origin, "the UTF-16 text is damaged");
    }
}

} // namespace

std::string decodeStart(const ByteStream& read) {
    constexpr std::size_t startBytes = 1 << 14;
    std::string input(startBytes, 0);
    input.resize(read(input));
    z_stream stream{};
    if (!isGzip(input) || inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
        return input;
    std::string output(startBytes, 0);
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = input.size();
    stream.next_out = reinterpret_cast<Bytef*>(output.data());
    stream.avail_out = output.size();
    inflate(&stream, Z_SYNC_FLUSH);
    output.resize(stream.total_out);
    inflateEnd(&stream);
    return output;
}

std::string decodeText(const std::function<ByteStream()>& open, std::size_t size, const std::string& origin,
                       std::size_t maxBytes) {
    if (size > maxBytes)
        failIn(origin, "the file is larger than the limit of ", maxBytes >> 20, " MiB");
    try {
        std::string text = readContent(open, size, origin, maxBytes);
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
            return fromUtf16(text, origin);
        refuseKnownBinary(text, origin);
        if (std::string_view(text).substr(0, 1000).find('\0') != std::string_view::npos)
            failAt(origin, 1, "this is not a text file");
        if (text.starts_with("\xef\xbb\xbf"))
            text.erase(0, 3);
        return text;
    } catch (const std::bad_alloc&) {
        failIn(origin, "there is not enough memory to read the file");
    }
}

} // namespace tracklens
