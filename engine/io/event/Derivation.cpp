#include "engine/io/event/Derivation.h"

#include "engine/io/Limits.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/event/LayerPairing.h"
#include "engine/io/event/Recognition.h"
#include "engine/io/event/TruthChecks.h"
#include "engine/model/Field.h"

#include <tuple>

namespace tracklens {
namespace {

// What hits cannot tell is taken as in a typical pixel detector.
constexpr double assumedSigmaU = 0.0015;
constexpr double assumedSigmaV = 0.0025;
constexpr double assumedRadiationLengths = 0.018;
constexpr double luminousHalfLength = 15; // z0Cut of the generic presets
constexpr double minPt = 0.5;             // their ptCut

struct ValueRange {
    double min = 0;
    double max = 0;

    double width() const { return max - min; }
};

/// Without the lowest and the highest `share` of the values.
ValueRange centralInterval(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const auto dropped = static_cast<std::size_t>(share * static_cast<double>(values.size()));
    return {values[dropped], values[values.size() - 1 - dropped]};
}

template <class Coordinate>
ValueRange intervalOf(const std::vector<Vector3>& points, double share, Coordinate coordinate) {
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(), coordinate);
    return centralInterval(std::move(values), share);
}

LayerKind kindOf(const std::vector<Vector3>& points, const LayerId& id, const std::string& origin) {
    const ValueRange r = intervalOf(points, 0.02, radiusOf);
    const ValueRange z = intervalOf(points, 0.02, [](const Vector3& p) { return std::fabs(p.z); });
    const bool barrel = r.width() <= z.width();
    if (barrel ? r.width() > r.min : z.width() > z.min)
        failIn(origin, "the hits of ", id.description(),
               " lie on neither a cylinder nor a disk around the z axis: r is ", r.min, " to ", r.max, " cm and |z| ",
               z.min, " to ", z.max, " cm; if barrel and disks share layer numbers, add a volume_id column");
    return barrel ? LayerKind::Barrel : LayerKind::Disk;
}

Layer layerAround(const std::vector<Vector3>& points, const LayerId& id, LayerKind kind, std::string_view side) {
    constexpr double strayShare = 0.001;
    const auto down = [](double cm) { return std::floor(cm * 100) / 100; };
    const auto up = [](double cm) { return std::ceil(cm * 100) / 100; };
    const ValueRange r = intervalOf(points, strayShare, radiusOf);
    const ValueRange z = intervalOf(points, strayShare, [](const Vector3& p) { return p.z; });
    const std::string number = concat("L", static_cast<std::int32_t>(id.layer));
    const std::string name =
        concat(id.volume == 0 ? "" : concat("V", id.volume, "."), id.label.empty() ? number : id.label, side);
    return {name,
            kind,
            id.volume,
            id.layer,
            down(r.min),
            up(r.max),
            down(z.min),
            up(z.max),
            assumedSigmaU,
            assumedSigmaV,
            assumedRadiationLengths};
}

/// Disks on both sides that share their ids become two layers.
std::vector<Layer> findLayers(const HitTable& hits) {
    std::vector<std::vector<Vector3>> pointsOfId(hits.layerIds.size());
    for (const Hit& hit : hits.hits)
        pointsOfId[hit.layer].push_back(hit.position);
    std::vector<Layer> layers;
    for (std::size_t i = 0; i < pointsOfId.size(); ++i) {
        const std::vector<Vector3>& points = pointsOfId[i];
        LayerId id = hits.layerIds[i];
        if (!id.label.empty()) // names are numbered in their order, since modules and written events go by numbers
            id.layer = std::ranges::count_if(hits.layerIds, [&](const LayerId& other) { return other < id; });
        const LayerKind kind = kindOf(points, id, hits.origin);
        std::vector<Vector3> ahead;
        std::vector<Vector3> behind;
        for (const Vector3& point : points)
            (point.z >= 0 ? ahead : behind).push_back(point);
        if (kind == LayerKind::Barrel || ahead.empty() || behind.empty()) {
            layers.push_back(layerAround(points, id, kind, ""));
        } else {
            layers.push_back(layerAround(ahead, id, kind, "+"));
            layers.push_back(layerAround(behind, id, kind, "-"));
        }
    }
    if (layers.size() > maxLayers)
        failIn(hits.origin, "the hits lie on ", layers.size(), " layers; the limit is ", maxLayers);
    for (const Layer& layer : layers) {
        if (std::ranges::count(layers, layer.name, &Layer::name) > 1)
            failIn(hits.origin, "two layers would both be named ", excerpt(layer.name), "; rename one in the file");
    }
    std::ranges::sort(layers, {}, [](const Layer& layer) {
        const bool disk = layer.kind == LayerKind::Disk;
        return std::tuple(disk, disk && layer.maxZ < 0, disk ? std::fabs(layer.minZ) : layer.minR, layer.name);
    });
    return layers;
}

/// No tracker starts within 4 mm of the beam or beyond 1.5 m, or ends within 22 mm. Returns a doubt, or nothing.
std::string checkScale(const HitTable& hits, const std::vector<Layer>& layers) {
    const double innermost = std::ranges::min(layers, {}, &Layer::minR).minR;
    const double outermost = std::ranges::max(layers, {}, &Layer::maxR).maxR;
    if (hits.unitStated || (innermost <= 150 && (innermost >= 0.8 || outermost >= 15)))
        return "";
    const std::string reading =
        concat("read as mm, the layers lie from ", innermost, " to ", outermost, " cm from the beam");
    constexpr std::string_view advice = "state the unit with --units, or in the columns' names, such as x_cm";
    if (innermost < 0.4 || outermost < 2.2 || innermost > 150)
        failIn(hits.origin, "likely wrong units: ", reading, "; ", advice);
    return concat("This detector is unusually small: ", reading, "; if that is wrong, ", advice);
}

std::vector<std::vector<Crossing>> trueTracks(const HitTable& table, const Truth& truth, const Detector& detector) {
    const LayerLookup lookup(detector, table.layerIds);
    std::vector<Hit> hits = table.hits;
    for (Hit& hit : hits)
        hit.layer = lookup.layerAt(hit.layer, radiusOf(hit.position), hit.position.z);
    std::vector<std::vector<Crossing>> tracks;
    for (std::size_t i = 0; const std::vector<Index>& list : hitsOfParticles(truth, hits)) {
        const Particle& particle = truth.particles[i++];
        if (list.size() < 3 || radiusOf(particle.origin) > 0.5 ||
            (particle.hasKinematics && radiusOf(particle.momentum) < minPt))
            continue;
        std::vector<Crossing>& track = tracks.emplace_back();
        for (const Index hit : list)
            track.push_back({hits[hit].layer, hits[hit].position});
    }
    return tracks;
}

/// The layers' material, spread over the distance from the beam to the last barrel.
double materialPerCm(const std::vector<Layer>& layers) {
    double thickness = 0;
    double radius = 0;
    for (const Layer& layer : layers) {
        if (layer.kind == LayerKind::Barrel) {
            thickness += layer.radiationLengths;
            radius = std::max(radius, layer.maxR);
        }
    }
    return radius > 1 ? std::ceil(1e5 * thickness / radius) / 1e5 : 0.00375;
}

} // namespace

std::string derivedDetectorName(const std::string& eventName) {
    return eventName + "-detector";
}

DerivedDetector deriveDetector(const std::string& eventName, const HitTable& hits, const Truth& truth,
                               std::optional<double> fieldTesla) {
    if (hits.hits.empty())
        failIn(hits.origin, "there are no hits to derive a detector from");
    if (fieldTesla && std::fabs(*fieldTesla) < 1e-3)
        throw Error("a detector cannot be derived for zero field along z: momenta are measured by the bending in it");
    Detector detector;
    detector.name = derivedDetectorName(eventName);
    detector.title = "Derived from " + eventName;
    detector.nominalField = std::round(1e4 * fieldTesla.value_or(assumedFieldTesla)) / 1e4;
    detector.layers = findLayers(hits);
    const std::string doubt = checkScale(hits, detector.layers);
    detector.radiationLengthsPerCm = materialPerCm(detector.layers);

    const std::vector<std::vector<Crossing>> tracks = trueTracks(hits, truth, detector);
    const PairingGoal goal{luminousHalfLength, minPt / (gevPerTeslaCm * std::fabs(detector.nominalField))};
    const double typicalLength = pairLayers(detector, goal, tracks);
    detector.defaultPreset = typicalLength >= 4.5   ? "generic-quadruplets"
                             : typicalLength >= 3.5 ? "generic-triplets"
                                                    : "generic-three-layers";

    const auto barrels = std::ranges::count(detector.layers, LayerKind::Barrel, &Layer::kind);
    std::vector<std::string> assumptions{
        concat("Derived a detector from ", hits.origin, tracks.empty() ? "" : ", with truth", ": ", barrels,
               " barrel layers, ", std::ssize(detector.layers) - barrels, " disks and ", detector.pairs.size(),
               " layer pairs, with the preset ", detector.defaultPreset),
        concat("Assumed: tracks above ", minPt, " GeV from within ", luminousHalfLength, " cm of z = 0; hit errors of ",
               assumedSigmaU * 1e4, " and ", assumedSigmaV * 1e4, " µm where the file gives none; ",
               assumedRadiationLengths * 100, " % of a radiation length per layer",
               hits.unitStated ? "" : "; lengths in mm")};
    if (!doubt.empty())
        assumptions.push_back(doubt);
    if (!fieldTesla)
        assumptions.push_back(concat("Assumed a field of ", assumedFieldTesla,
                                     " T; momenta are wrong unless that is so or --field gives it"));
    if (longestPath(detector) < 3)
        assumptions.emplace_back("No line from the beam crosses three of these layers, so no track can be found");
    return {std::move(detector), std::move(assumptions)};
}

} // namespace tracklens
