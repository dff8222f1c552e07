#include "engine/io/event/Recognition.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/event/Geometry.h"

#include <Eigen/Core>
#include <Eigen/LU>

#include <map>
#include <set>

namespace tracklens {
namespace {

/// Allows for misalignment, and for hits given relative to the beam spot.
constexpr double envelopeMarginCm = 0.6;

struct Agreement {
    std::size_t inside = 0;
    std::size_t outside = 0;  ///< on a layer by their ids, but not by their position
    std::size_t unplaced = 0; ///< in one of the detector's volumes, on a layer that it lacks
    std::size_t firstOutside = 0;

    /// Up to 2 % of the hits may be stray.
    bool good() const { return inside > 0 && 50 * (outside + unplaced) <= inside; }
};

Agreement compareAbout(const Eigen::Vector2d& centre, const HitTable& hits, const Detector& detector, double scale) {
    const LayerLookup lookup(detector, hits.layerIds);
    std::vector<char> inOwnVolume;
    inOwnVolume.reserve(hits.layerIds.size());
    for (const LayerId& id : hits.layerIds)
        inOwnVolume.push_back(id.volume == 0 || std::ranges::count(detector.layers, id.volume, &Layer::volumeId) > 0);
    Agreement agreement;
    for (std::size_t i = 0; i < hits.hits.size(); ++i) {
        const Hit& hit = hits.hits[i];
        if (!inOwnVolume[hit.layer])
            continue;
        const double r = (scale * Eigen::Vector2d(hit.position.x, hit.position.y) - centre).norm();
        const double z = scale * hit.position.z;
        const std::uint16_t layer = lookup.layerAt(hit.layer, r, z);
        if (layer == noLayer)
            ++agreement.unplaced;
        else if (distanceOutside(detector.layers[layer], r, z) <= envelopeMarginCm)
            ++agreement.inside;
        else if (agreement.outside++ == 0)
            agreement.firstOutside = i;
    }
    return agreement;
}

/// Where the barrels' axis lies, by least squares: r − R = x·cos φ + y·sin φ. Nothing if the hits do not tell.
std::optional<Eigen::Vector2d> barrelAxis(const HitTable& hits, const Detector& detector, double scale) {
    constexpr double leastWeight = 4; // hits along the direction that has the fewest
    const LayerLookup lookup(detector, hits.layerIds);
    Eigen::Matrix2d normal = Eigen::Matrix2d::Zero();
    Eigen::Vector2d sum = Eigen::Vector2d::Zero();
    for (const Hit& hit : hits.hits) {
        const Eigen::Vector2d point = scale * Eigen::Vector2d(hit.position.x, hit.position.y);
        const std::uint16_t index = lookup.layerAt(hit.layer, point.norm(), scale * hit.position.z);
        if (index == noLayer || detector.layers[index].kind != LayerKind::Barrel)
            continue;
        const Layer& layer = detector.layers[index];
        normal += point.normalized() * point.normalized().transpose();
        sum += point.normalized() * (point.norm() - (layer.minR + layer.maxR) / 2);
    }
    if (normal.determinant() <= leastWeight * normal.trace())
        return std::nullopt;
    return normal.inverse() * sum;
}

Agreement compare(const HitTable& hits, const Detector& detector, double scale = 1) {
    constexpr double largestShiftCm = 2;
    const Agreement centred = compareAbout(Eigen::Vector2d::Zero(), hits, detector, scale);
    if (centred.outside == 0 || centred.outside > 3 * centred.inside)
        return centred;
    const std::optional<Eigen::Vector2d> axis = barrelAxis(hits, detector, scale);
    if (!axis || axis->norm() > largestShiftCm)
        return centred;
    const Agreement shifted = compareAbout(*axis, hits, detector, scale);
    return shifted.good() && shifted.outside < centred.outside ? shifted : centred;
}

void checkUnit(const HitTable& hits, const Detector& detector) {
    for (const std::string_view unit : {"mm", "cm", "m", "um"}) {
        const double scale = *unitSize(unit, Dimension::Length) / hits.cmPerUnit;
        if (scale != 1 && compare(hits, detector, scale).good())
            failIn(hits.origin, "likely wrong units: the positions fit the detector ", detector.name,
                   " only if they are in ", unit, "; pass --units ", unit, ", or name the columns x_", unit, ", y_",
                   unit, ", z_", unit);
    }
}

} // namespace

LayerLookup::LayerLookup(const Detector& detector, const std::vector<LayerId>& ids) : m_detector(detector) {
    const bool hasVolumes = std::ranges::any_of(detector.layers, &Layer::volumeId);
    for (const LayerId& id : ids) {
        std::vector<std::uint16_t>& found = m_layersOfId.emplace_back();
        const std::string label = lowerCased(id.label);
        for (std::size_t i = 0; i < detector.layers.size(); ++i) {
            const Layer& layer = detector.layers[i];
            bool matches = layer.volumeId == id.volume && layer.layerId == id.layer;
            if (!label.empty()) {
                const std::string name = lowerCased(layer.name);
                const std::string full = id.volume == 0 ? label : concat("v", id.volume, ".", label);
                matches = name == label || name == full || name == full + "+" || name == full + "-";
            } else if (id.volume == 0 && hasVolumes) {
                matches = i == id.layer; // a bare layer number counts through the detector's list
            }
            if (matches)
                found.push_back(i);
        }
    }
}

std::uint16_t LayerLookup::layerAt(std::size_t id, double r, double z) const {
    const std::vector<std::uint16_t>& layers = m_layersOfId[id];
    if (layers.size() <= 1)
        return layers.empty() ? noLayer : layers[0];
    return std::ranges::min(layers, {}, [&](Index layer) { return distanceOutside(m_detector.layers[layer], r, z); });
}

bool fitsDetector(const HitTable& hits, const Detector& detector) {
    return compare(hits, detector).good();
}

bool coversHits(const Detector& detector, const HitTable& hits) {
    const LayerLookup lookup(detector, hits.layerIds);
    for (std::size_t id = 0; id < hits.layerIds.size(); ++id) {
        if (lookup.layerAt(id, 0, 0) == noLayer)
            return false;
    }
    return fitsDetector(hits, detector);
}

std::vector<std::uint16_t> layersByPosition(std::span<const Hit> hits, const Detector& detector) {
    constexpr double marginCm = 0.2;
    const auto groupOf = [](const Hit& hit) { return std::pair(hit.layer, hit.position.z > 0); };
    std::map<std::pair<std::uint16_t, bool>, std::vector<std::size_t>> votes;
    for (const Hit& hit : hits) {
        std::vector<std::size_t>& counts = votes.try_emplace(groupOf(hit), detector.layers.size()).first->second;
        const double r = radiusOf(hit.position);
        for (std::size_t layer = 0; layer < counts.size(); ++layer)
            counts[layer] += distanceOutside(detector.layers[layer], r, hit.position.z) <= marginCm;
    }
    std::map<std::pair<std::uint16_t, bool>, std::uint16_t> layerOf;
    std::set<std::pair<std::uint16_t, bool>> taken;
    std::size_t inside = 0;
    for (const auto& [group, counts] : votes) {
        const auto most = std::ranges::max_element(counts);
        inside += *most;
        layerOf[group] = most - counts.begin();
        if (!taken.emplace(layerOf[group], group.second).second)
            return {};
    }
    if (50 * (hits.size() - inside) > inside)
        return {};
    std::vector<std::uint16_t> layers(hits.size());
    std::ranges::transform(hits, layers.begin(), [&](const Hit& hit) { return layerOf[groupOf(hit)]; });
    return layers;
}

bool renumberByPosition(HitTable& hits, const Detector& detector) {
    const std::vector<std::uint16_t> layers = layersByPosition(hits.hits, detector);
    if (layers.empty())
        return false;
    hits.layerIds.clear();
    for (const Layer& layer : detector.layers)
        hits.layerIds.push_back({layer.volumeId, layer.layerId});
    for (std::size_t i = 0; i < layers.size(); ++i)
        hits.hits[i].layer = layers[i];
    return true;
}

std::shared_ptr<const Detector> recogniseDetector(const HitTable& hits) {
    for (const std::shared_ptr<const Detector>& detector : bundledDetectors()) {
        if (fitsDetector(hits, *detector))
            return detector;
    }
    return nullptr;
}

void checkUnitAgainstBundled(const HitTable& hits) {
    if (hits.unitStated)
        return;
    for (const std::shared_ptr<const Detector>& detector : bundledDetectors())
        checkUnit(hits, *detector);
}

void checkAgainstDetector(const HitTable& hits, const Detector& detector, std::vector<std::string>& notes) {
    const Agreement agreement = compare(hits, detector);
    if (hits.hits.empty() || (agreement.inside > 0 && agreement.outside == 0))
        return;
    if (agreement.inside + agreement.outside == 0)
        failIn(hits.origin, "no hit is on a layer of the detector ", detector.name, "; the first is on ",
               hits.layerIds[hits.hits[0].layer].description());
    const Hit& hit = hits.hits[agreement.firstOutside];
    const std::string finding =
        concat(agreement.outside, " of ", agreement.inside + agreement.outside,
               " hits lie outside their layers in the detector ", detector.name, ", such as hit ",
               hits.ids[agreement.firstOutside], " on ", hits.layerIds[hit.layer].description(),
               " at r = ", radiusOf(hit.position), " cm, z = ", hit.position.z, " cm");
    if (agreement.outside > agreement.inside) {
        checkUnit(hits, detector);
        failIn(hits.origin, finding);
    }
    notes.push_back(concat(hits.origin, ": ", finding));
}

} // namespace tracklens
