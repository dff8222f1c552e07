#include "engine/io/InputFile.h"

#include "engine/io/ZipArchive.h"
#include "engine/io/text/FileError.h"

#include <cstdio>

namespace tracklens {
namespace {

ByteStream openOnDisk(const std::filesystem::path& path) {
    std::FILE* opened = std::fopen(path.c_str(), "rbe");
    if (!opened)
        failIn(path.string(), std::generic_category().message(errno));
    const std::shared_ptr<std::FILE> file(opened, [](std::FILE* handle) { std::fclose(handle); });
    return [file, path](std::span<char> buffer) {
        const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get());
        if (std::ferror(file.get()))
            failIn(path.string(), std::generic_category().message(errno));
        return count;
    };
}

} // namespace

InputFile InputFile::inMemory(std::filesystem::path name, std::string text) {
    return {std::move(name), {}, std::make_shared<std::string>(std::move(text))};
}

std::string InputFile::displayName() const {
    return member.empty() ? path.string() : path.string() + "/" + member;
}

std::string readText(const InputFile& file, std::size_t maxBytes) {
    if (file.text)
        return *file.text;
    if (!file.member.empty())
        return ZipArchive(file.path).readText(file.member, maxBytes);
    std::error_code problem;
    const std::size_t size = std::filesystem::file_size(file.path, problem);
    if (problem)
        failIn(file.displayName(), problem == std::errc::not_supported ? "not a regular file" : problem.message());
    if (ZipArchive::isArchive(file.path)) {
        const ZipArchive archive(file.path);
        const std::vector<ZipArchive::Member> members = archive.members();
        if (members.size() != 1)
            failIn(file.displayName(), "the zip archive holds ", members.size(), " files where one is expected");
        return archive.readText(members[0].name, maxBytes);
    }
    return decodeText([&] { return openOnDisk(file.path); }, size, file.displayName(), maxBytes);
}

std::string readStart(const std::filesystem::path& file) {
    if (!ZipArchive::isArchive(file))
        return decodeStart(openOnDisk(file));
    const ZipArchive archive(file);
    const std::vector<ZipArchive::Member> members = archive.members();
    return members.empty() ? "" : decodeStart(archive.open(members[0].name));
}

} // namespace tracklens
