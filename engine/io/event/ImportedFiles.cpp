#include "engine/io/event/ImportedFiles.h"

#include "engine/io/event/ImporterProcess.h"
#include "engine/io/text/Strings.h"

#include <fstream>

namespace tracklens {
namespace {

/// The importers keep the working directory in which they were started.
std::string wholePath(const std::filesystem::path& path) {
    return std::filesystem::absolute(path.empty() ? "." : path).string();
}

/// The answer is a list of pairs: what it is, and its text.
template <class Visit>
void askAboutEvent(const std::string& verb, const std::string& argument, const EventSource& source,
                   const std::vector<std::string>& collections, const Visit& visit) {
    std::vector<std::string> request{verb, wholePath(source.hits.path), source.key, argument};
    request.insert(request.end(), collections.begin(), collections.end());
    std::vector<std::string> answer = askImporter(source.hits.path, request);
    for (std::size_t i = 0; i + 1 < answer.size(); i += 2)
        visit(answer[i], std::move(answer[i + 1]));
}

InputFile tableOf(const EventSource& source, const std::string& role, std::string text) {
    return InputFile::inMemory(concat(source.hits.path.string(), " (", role, " of ", source.key, ')'), std::move(text));
}

} // namespace

bool isNamedAsImported(const std::filesystem::path& file) {
    const std::string ending = lowerCased(file.extension().string());
    return ending == ".root" || ending == ".parquet" || ending == ".parq" || ending == ".pq";
}

bool needsImporter(const std::filesystem::path& file) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
        return false;
    std::string start(5, ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return isNamedAsImported(file) || start == std::string_view("root\0", 5) || start == "PAR1\x15";
}

std::vector<ImportedEvent> listImported(const std::filesystem::path& input, const std::vector<std::string>& columns) {
    std::vector<std::string> request{"list", wholePath(input)};
    request.insert(request.end(), columns.begin(), columns.end());
    const std::vector<std::string> answer = askImporter(input, request);
    const std::filesystem::path folder = std::filesystem::is_directory(input) ? input : input.parent_path();
    std::vector<ImportedEvent> events;
    InputFile stated;
    for (std::size_t i = 0; i + 3 < answer.size(); i += 4) { // the file, the name, the size and the conditions
        ImportedEvent& event = events.emplace_back(EventSource{}, std::stoull(answer[i + 2]));
        EventSource& source = event.source;
        source.hits = {folder / answer[i]};
        source.name = source.key = answer[i + 1];
        source.isImported = true;
        if (!stated || stated.path != source.hits.path || *stated.text != answer[i + 3])
            stated = InputFile::inMemory(source.hits.path, answer[i + 3]);
        source.ownConditions = stated;
    }
    return events;
}

EventSource importTables(const EventSource& source, const ReadOptions& options, bool withTruth, EventTables& tables) {
    EventSource files;
    files.name = source.name;
    const std::string wanted = concat(withTruth ? "truth" : "hits", ',', joined(options.columns, ","));
    askAboutEvent("read", wanted, source, options.collections, [&](const std::string& what, std::string text) {
        if (what == "note")
            tables.notes.push_back(printable(text));
        else if (what == "used" || what == "unused")
            tables.provenance.collections.push_back({printable(text), what == "used"});
        else if (what == "tracks")
            tables.provenance.ownTracks = printable(text);
        else
            (what == "hits"    ? files.hits
             : what == "truth" ? files.truth
                               : files.particles) = tableOf(source, what, std::move(text));
    });
    return files;
}

TrackTables importTracksOf(const EventSource& source, const std::vector<std::string>& collections,
                           const std::filesystem::path& path) {
    TrackTables imported;
    askAboutEvent("tracks", wholePath(path), source, collections, [&](const std::string& what, std::string text) {
        if (what == "note")
            imported.notes.push_back(printable(text));
        else if (what == "name")
            imported.name = printable(text);
        else
            (what == "tracks" ? imported.tracks : imported.vertices) = tableOf(source, what, std::move(text));
    });
    return imported;
}

} // namespace tracklens
