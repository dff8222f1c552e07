#include "gui/model/GeneratedFiles.h"

#include "engine/io/EventWriter.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/text/FileError.h"
#include "gui/model/Text.h"

#include <QCryptographicHash>
#include <QTemporaryDir>

namespace tracklens::gui {

namespace fs = std::filesystem;

Loaded withTemporaryFiles(std::shared_ptr<const Event> event, const GeneratorSettings& settings) {
    struct Owner {
        QTemporaryDir scratch{QDir::tempPath() + "/tracklens-XXXXXX"};
        std::shared_ptr<const Event> event;
    };
    const auto owner = std::make_shared<Owner>();
    if (!owner->scratch.isValid())
        failIn(QDir::tempPath().toStdString(),
               "cannot make a folder for the generated event: ", owner->scratch.errorString().toStdString());
    owner->event = std::move(event);
    const fs::path folder = toPath(owner->scratch.filePath("event"));
    prepareGeneratedFolder(folder, *owner->event, settings, owner->event->provenance.stated,
                           [](const std::string&) { return true; });
    writeEvent(folder, *owner->event);
    Loaded loaded = Loaded::of({owner, owner->event.get()}, findEvents({folder}).front());
    loaded.events.isTemporary = true;
    return loaded;
}

void copyTemporaryEvent(const fs::path& hits, const fs::path& folder) {
    const QTemporaryDir draft(toQString((fs::absolute(folder).parent_path() / ".tracklens-XXXXXX").string()));
    if (!draft.isValid())
        failIn(folder.string(), "cannot save the event: ", draft.errorString().toStdString());
    const fs::path copy = toPath(draft.filePath("event"));
    std::error_code problem;
    fs::copy(hits.parent_path(), copy, problem);
    if (!problem)
        fs::rename(copy, folder, problem);
    if (problem)
        failIn(folder.string(), "cannot save the event: ", problem.message());
}

fs::path keepEventBeside(const fs::path& hits, const fs::path& session) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const fs::path& file : {hits, hits.parent_path() / generatorFileName})
        hash.addData(readText({file}));
    fs::path folder = fs::absolute(session).lexically_normal().replace_extension();
    folder += "-event-" + hash.result().toHex().left(8).toStdString();
    if (std::error_code ignored; !fs::exists(folder / hits.filename(), ignored))
        copyTemporaryEvent(hits, folder);
    return folder;
}

} // namespace tracklens::gui
