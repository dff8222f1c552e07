#include "engine/config/ParameterAccess.h"
#include "engine/io/ConditionsFile.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/EventSource.h"
#include "engine/io/FieldFile.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/TracksFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/event/Derivation.h"
#include "engine/io/event/EventRows.h"
#include "engine/io/event/MeasurementsFile.h"
#include "engine/io/event/ModulesFile.h"
#include "engine/io/event/PixelsFile.h"
#include "engine/io/event/Recognition.h"
#include "engine/io/event/TruthChecks.h"
#include "engine/model/Mask.h"
#include "tests/fuzz/Fuzzing.h"

#include <algorithm>
#include <cmath>

namespace tracklens::fuzz {
namespace {

bool isFinite(const Vector3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// Forty hits on ten straight tracks.
const HitTable& someHits() {
    static const HitTable hits = [] {
        std::string text = "x,y,z,volume_id,layer_id,module_id,measurement_id\n";
        for (int hit = 0; hit < 40; ++hit)
            text += concat(30 + 40 * (hit % 4), ",0,", hit, ",1,", 1 + hit % 4, ",1,", hit, "\n");
        return parseHits(text, "hits", {}, true);
    }();
    return hits;
}

void checkSavedDetectorLoads(const Detector& detector) {
    insist([&] {
        validate(defaultParameters(detector), detector);
        require(parseDetector(formatDetector(detector), "saved").pairs.size() == detector.pairs.size());
    });
}

void fuzzTracks(const std::string& text) {
    attempt([&] { parseVertices(text, "vertices"); });
    attempt([&] {
        const Mask mask = parseMask(text);
        insist([&] { require(parseMask(maskText(mask)).kind == mask.kind); });
    });
    for (const ListedTrack& track : parseTracks(text, "tracks").tracks)
        insist([&] {
            require(track.hitIds.size() <= 255 && std::isfinite(track.fit.helix.qOverPt + track.fit.helix.cotTheta));
        });
}

void fuzzHits(const std::string& text) {
    attempt([&] {
        for (const auto& [key, rows] : splitIntoEvents(text, "hits", {}))
            require(!key.empty() && !rows.empty() && key.find('/') == std::string::npos);
    });
    const HitTable hits = parseHits(text, "hits", {}, true);
    require(std::ranges::adjacent_find(hits.ids, std::greater_equal()) == hits.ids.end());
    require(std::ranges::all_of(hits.hits, isFinite, &Hit::position));
    std::vector<std::string> notes;
    const HitOwners owners{"hits", hits.particleIds};
    const Truth truth = linkTruth({}, owners);
    checkTruth(truth, hits, owners, "", notes);
    attempt([&] { ownersOfSpacePoints(hits, hits); });
    attempt([&] { checkAgainstDetector(hits, *bundledDetectors().front(), notes); });
    if (!recogniseDetector(hits))
        checkUnitAgainstBundled(hits);
    if (text.size() % 16 == 0) // derivation is slow beside parsing
        checkSavedDetectorLoads(deriveDetector("event", hits, truth, {}).detector);
}

void fuzzTruth(const std::string& text) {
    HitOwners owners;
    std::vector<Particle> particles;
    HitTable points = someHits();
    attempt([&] { owners = parseTruth(text, "truth", someHits()); });
    attempt([&] { particles = parseParticles(text, "particles", cmPerMm); });
    attempt([&] { applyMeasurementMap(text, "map", points); });
    require(std::ranges::all_of(particles, isFinite, &Particle::momentum));
    std::vector<std::string> notes;
    checkTruth(linkTruth(particles, owners), someHits(), owners, "particles", notes);
}

void fuzzModules(const std::string& text) {
    HitTable hits = someHits();
    std::vector<Module> modules;
    attempt([&] { modules = parseModules(text, "modules", cmPerMm); });
    attachFrames(hits, modules);
    applyPixels(text, "cells", hits, &modules);
}

void fuzzMeasurements(const std::string& text) {
    static const std::vector<Module> modules = parseModules(
        "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv,module_minhu,module_maxhu,"
        "module_hv,pitch_u,pitch_v\n1,1,1,30,0,0,0,0,1,0,0,1,8,8,32,0.1,0.15\n1,2,1,70,0,0,0,0,1,0,0,1,8,8,32,0.1,0."
        "15\n",
        "modules", cmPerMm);
    std::vector<std::string> notes;
    for (const Hit& hit : parseMeasurements(text, "measurements", modules, notes).hits)
        require(isFinite(hit.position) && std::isfinite(hit.sigmaU) && std::isfinite(hit.sigmaV));
}

void fuzzField(const std::string& text) {
    std::vector<std::string> notes;
    const Field field{{}, std::make_shared<FieldMap>(parseFieldMap(text, "field", {}, notes))};
    require(isFinite(field.at({})) && isFinite(field.at({3, -4, 50})) && isFinite(field.at({1e4, 1e4, -1e4})));
}

void fuzzToml(const std::string& text) {
    attempt([&] { checkSavedDetectorLoads(parseDetector(text, "detector")); });
    attempt([&] {
        std::vector<std::string> notes;
        if (text.find("field_map") == std::string::npos) // it would open any file
            require(isFinite(parseConditions(text, {"conditions"}, notes).beamSpot.value_or(Vector3{})));
    });
    attempt([&] {
        const GeneratorSettings settings = parseGeneratorSettings(text, "generator");
        insist([&] { require(parseGeneratorSettings(formatGeneratorSettings(settings), "saved") == settings); });
    });
    const Detector& detector = *bundledDetectors().front();
    const Parameters parameters = parsePreset(text, "preset", detector);
    insist([&] { require(parsePreset(formatPreset(parameters, detector), "saved", detector) == parameters); });
}

void fuzzCmssw(const std::string& text) {
    const Detector& detector = *bundledDetectors().front();
    const Parameters parameters = importCmssw(text, "cmssw", detector).parameters;
    insist([&] { validate(parameters, detector); });
}

void fuzzArchive(const std::string& bytes) {
    for (const EventSource& source : findEvents({fileWith(bytes)}))
        attempt([&] { readText(source.hits, 1 << 22); });
}

} // namespace
} // namespace tracklens::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tracklens::fuzz;
    static const Readers readers{{"hits", fuzzHits},       {"truth", fuzzTruth},   {"modules", fuzzModules},
                                 {"field", fuzzField},     {"toml", fuzzToml},     {"cmssw", fuzzCmssw},
                                 {"archive", fuzzArchive}, {"tracks", fuzzTracks}, {"measurements", fuzzMeasurements}};
    return feed(readers, data, size);
}
