#include "gui/features/debug/Reproducer.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/OutputFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/text/FileError.h"
#include "gui/model/Text.h"
#include "render/Shapes.h"

namespace tracklens::gui {
namespace {

namespace fs = std::filesystem;

ExcerptSubject subjectOf(const Snapshot& snapshot, const std::vector<ObjectRef>& objects) {
    ExcerptSubject subject;
    std::vector<Index> chosenHits;
    for (const ObjectRef& object : objects) {
        const std::vector<Index> hits = hitsOf(snapshot, object);
        subject.hits.insert(subject.hits.end(), hits.begin(), hits.end());
        if (object.kind == ObjectKind::Track)
            subject.tracks.push_back(object.index);
        else if (object.kind == ObjectKind::Vertex)
            subject.vertices.push_back(object.index);
        else if (object.kind == ObjectKind::Particle)
            subject.particles.push_back(hits);
        else if (object.kind == ObjectKind::Cell)
            subject.cells.push_back(object.index);
        else if (object.kind == ObjectKind::Link)
            std::ranges::copy(cellsOf(snapshot, object), std::back_inserter(subject.cells));
        else if (object.kind == ObjectKind::Hit)
            chosenHits.push_back(object.index);
    }
    // As the inspector does, a few hits are taken for one particle's.
    if (chosenHits.size() > 1 && chosenHits.size() <= 2 * maxLayersOnTrack)
        subject.particles.push_back(chosenHits);
    return subject;
}

/// The selection in the excerpt's numbering, without what it lacks.
std::vector<Anchor> anchorsIn(const Event& excerpt, const ReproducerRequest& request) {
    const Event& whole = *request.snapshot.event;
    const auto hitIn = [&](Index hit) -> Index {
        return std::ranges::find(excerpt.hitIds, whole.hitIds[hit]) - excerpt.hitIds.begin();
    };
    std::vector<Anchor> anchors;
    for (const ObjectRef& object : request.selection) {
        Anchor anchor = anchorOf(request.snapshot, object);
        std::ranges::transform(anchor.hits, anchor.hits.begin(), hitIn);
        const std::vector<Particle>& particles = excerpt.truth.particles;
        if (object.kind == ObjectKind::Hit)
            anchor.index = hitIn(object.index);
        else if (object.kind == ObjectKind::Particle)
            anchor.index =
                std::ranges::find(particles, whole.truth.particles[object.index].id, &Particle::id) - particles.begin();
        if (object.kind != ObjectKind::Module)
            anchors.push_back(anchor);
    }
    return anchors;
}

std::string shellWord(const std::string& text) {
    return "'" + toQString(text).replace("'", "'\\''").toStdString() + "'";
}

std::string vectorText(const Vector3& vector, const char* separator) {
    return joined({exactText(vector.x), exactText(vector.y), exactText(vector.z)}, separator);
}

std::string scriptFor(const Cuts& cuts, const std::string& detector) {
    const Field& field = cuts.settings.field;
    std::string options = concat(" --preset cuts.toml --detector ", shellWord(detector), " --beam-spot ",
                                 vectorText(cuts.settings.beamSpot, " "), " --field=");
    if (field.map) {
        options += shellWord("./" + fs::path(field.map->source).filename().string());
        if (const std::string_view unit = unitOfFieldMap(*field.map); !unit.empty())
            options += concat(" --field-units ", unit);
    } else {
        options += vectorText(field.constant, ",");
    }
    for (const Mask& mask : cuts.masks)
        options += " --mask " + shellWord(maskText(mask));
    return concat("#!/bin/sh\n# Runs a command of tracklens-cli on this event, from this folder, such as:\n"
                  "#   sh run.sh reconstruct --out results --min-quality bad\n#   sh run.sh compare-backends\n"
                  "cd \"$(dirname \"$0\")\" || exit\nexec \"${TRACKLENS_CLI:-tracklens-cli}\" \"$@\" .",
                  options, "\n");
}

/// Returns the session's file.
fs::path writeFiles(const fs::path& folder, const Event& event, const ReproducerRequest& request) {
    Cuts cuts = request.cuts;
    std::erase_if(cuts.masks, [&](const Mask& mask) { return hitsUnder(mask, event).empty(); });
    savePreset(folder / "cuts.toml", cuts.settings.parameters, *event.detector);
    cuts.presetName = toQString((folder / "cuts.toml").string());
    cuts.preset = cuts.settings.parameters;
    if (cuts.settings.field.map) {
        auto copy = std::make_shared<FieldMap>(*cuts.settings.field.map);
        const std::string text = readText({copy->source});
        writeFileAtomically(copy->source = folder / "field-map.txt", text);
        cuts.settings.field.map = copy;
    }
    const bool isBundled = std::ranges::count(bundledDetectors(), event.detector) > 0;
    const std::string detector = isBundled ? event.detector->name : std::string(detectorFileName);
    writeGeometry(folder, event);
    writeEvent(folder, withoutMasks(event));
    writeFileAtomically(folder / "run.sh", scriptFor(cuts, detector));

    Session session = request.session;
    session.inputs = {folder / (event.name + "-hits.csv")};
    session.eventName = event.name;
    session.reading = {.detector = isBundled ? detector : (folder / detector).string()};
    session.cuts = storeCuts(cuts);
    session.selection = anchorsIn(event, request);
    fs::path file = folder / concat(event.name, sessionExtension);
    saveSession(file, session);
    return file;
}

} // namespace

SavedReproducer saveReproducer(const fs::path& folder, const ReproducerRequest& request, const std::stop_token& stop) {
    std::error_code ignored;
    const bool existed = fs::exists(folder, ignored);
    if (existed && !(fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored)))
        failIn(folder.string(), "this exists already; a small event needs a new or empty folder");
    const Snapshot& snapshot = request.snapshot;
    const Explainer whole(snapshot.event, snapshot.settings, snapshot.result, request.rule);
    const ExcerptSubject subject = subjectOf(snapshot, request.selection);
    const Excerpt excerpt = findExcerpt(whole, subject, stop);
    if (excerpt.event->hits.empty())
        throw Error("the selection has no hit on a layer that is reconstructed");
    try {
        const fs::path file = writeFiles(fs::absolute(folder).lexically_normal(), *excerpt.event, request);
        const Session session = loadSession(file);
        const std::shared_ptr<const Event> event = readEvent(session.inputs.front(), session.reading);
        const Cuts cuts = restoreCuts(session.cuts, *event->detector);
        return {file, event->hits.size(), excerpt.addedHits,
                firstUnreproduced(whole, subject, withMasks(event, cuts.masks), cuts.settings, stop)};
    } catch (...) {
        fs::remove_all(folder, ignored);
        if (existed)
            fs::create_directory(folder, ignored);
        throw;
    }
}

} // namespace tracklens::gui
