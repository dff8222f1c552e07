#include "engine/io/ZipArchive.h"

#include "engine/io/text/FileError.h"

#include <zip.h>

#include <fstream>

namespace tracklens {

ZipArchive::ZipArchive(const std::filesystem::path& file) : m_name(file.string()) {
    int code = 0;
    zip_t* archive = zip_open(file.c_str(), ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string cause = code == ZIP_ER_NOZIP ? "it is damaged or cut short" : zip_error_strerror(&error);
        zip_error_fini(&error);
        failIn(m_name, "cannot open the zip archive: ", cause);
    }
    m_archive.reset(archive, zip_discard);
}

bool ZipArchive::isArchive(const std::filesystem::path& file) {
    std::string start(4, 0);
    std::ifstream(file, std::ios::binary).read(start.data(), 4);
    return start == "PK\3\4" || start == "PK\5\6";
}

std::vector<ZipArchive::Member> ZipArchive::members() const {
    std::vector<Member> found;
    const zip_int64_t count = zip_get_num_entries(m_archive.get(), 0);
    for (zip_int64_t i = 0; i < count; ++i) {
        zip_stat_t status;
        if (zip_stat_index(m_archive.get(), i, 0, &status) != 0)
            failIn(m_name, "cannot list the zip archive: ", zip_strerror(m_archive.get()));
        const std::string_view name = status.name;
        const std::string_view leaf = name.substr(name.rfind('/') + 1);
        if (name == "xl/workbook.xml" || name == "META-INF/manifest.xml")
            failIn(m_name, "this is a spreadsheet; save it as CSV");
        if (!leaf.empty() && !leaf.starts_with('.'))
            found.push_back({status.name, status.size});
    }
    return found;
}

std::string ZipArchive::readText(const std::string& member, std::size_t maxBytes) const {
    const std::string origin = m_name + "/" + member;
    zip_stat_t status;
    if (zip_stat(m_archive.get(), member.c_str(), 0, &status) != 0)
        failIn(origin, zip_strerror(m_archive.get()));
    return decodeText([&] { return open(member); }, status.size, origin, maxBytes);
}

ByteStream ZipArchive::open(const std::string& member) const {
    const std::string origin = m_name + "/" + member;
    zip_file_t* opened = zip_fopen(m_archive.get(), member.c_str(), 0);
    if (!opened)
        failIn(origin, "cannot unpack: ", zip_strerror(m_archive.get()));
    return [origin, file = std::shared_ptr<zip_file_t>(opened, zip_fclose)](std::span<char> buffer) {
        std::size_t filled = 0;
        // The checksum is compared only by a read at the end.
        for (zip_int64_t count = 1; count > 0 && filled < buffer.size(); filled += count) {
            count = zip_fread(file.get(), buffer.data() + filled, buffer.size() - filled);
            if (count < 0)
                failIn(origin, "cannot unpack: ", zip_file_strerror(file.get()));
        }
        return filled;
    };
}

} // namespace tracklens
