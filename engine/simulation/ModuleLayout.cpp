#include "engine/simulation/ModuleLayout.h"

#include "engine/simulation/Flight.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tracklens {
namespace {

constexpr double pi = std::numbers::pi;

// The module of the CMS Phase-1 detector, in cm. With the rules below it gives that detector's 12, 28, 44 and 64
// ladders, and it serves wherever a layer has no rings.
constexpr double moduleWidth = 1.62;
constexpr double moduleLength = 6.48;
constexpr double ladderGap = 0.22;
constexpr double ladderStagger = 0.33;
constexpr double leastOverlap = 1.02;
constexpr double ringOverlap = 1.127;
constexpr double bladeTilt = 20 * pi / 180;
constexpr int cmsModulesInRing[] = {2 * 22, 2 * 34};
/// A larger layer gets larger modules.
constexpr double mostModulesInLayer = 1500;

class LayerBuilder {
public:
    LayerBuilder(const Detector& detector, Index layer, double widthFactor, Index& lastId, std::vector<Module>& modules)
        : m_detector(detector), m_index(layer), m_layer(detector.layers[layer]), m_widthFactor(widthFactor),
          m_lastId(lastId), m_modules(modules) {}

    /// Ladder by ladder if the layer has ladders, and else ring by ring.
    void addRings() {
        const bool byLadder = m_layer.modulesPerLadder > 0;
        const Index ladders = std::ranges::max(m_layer.rings, {}, &ModuleRing::count).count;
        for (Index ladder = 0; ladder < (byLadder ? ladders : 1); ++ladder) {
            for (const ModuleRing& ring : m_layer.rings) {
                for (const double z : ring.z) {
                    for (Index i = ladder; i < ring.count && (!byLadder || i == ladder); ++i)
                        addOfRing(ring, z, i);
                }
            }
        }
    }

    void addBarrel() {
        const double length = std::max(m_layer.maxZ - m_layer.minZ, 1.0);
        const double inner = std::max(m_layer.minR, 0.1) + sensorDepth / 2;
        const double scale = scaleFor(2 * pi * inner * length);
        const double halfWidth = std::min(std::max(scale * moduleWidth / 2, inner / 200), 0.35 * inner);
        const double room = std::sqrt(std::max(m_layer.maxR * m_layer.maxR - halfWidth * halfWidth, 0.0)) - inner;
        const double outer = inner + std::clamp(room, sensorDepth, ladderStagger);
        const int ladders =
            evenAbove(leastOverlap * 2 * pi / (std::atan(halfWidth / inner) + std::atan(halfWidth / outer)));
        const bool stated = m_layer.modulesPerLadder > 0 && m_layer.modulesPerLadder <= length;
        const int along = stated ? static_cast<int>(std::min<Index>(m_layer.modulesPerLadder, 64))
                                 : countNear(length / (scale * moduleLength)) | 1; // no seam in the middle
        const double gap = stated ? ladderGap : 0;
        const double spacing = (length + gap) / along;
        for (int ladder = 0; ladder < ladders; ++ladder) {
            const Point outward = outwardAt(2 * pi * (ladder + 0.5) / ladders);
            for (int i = 0; i < along; ++i) {
                const double z = (m_layer.minZ + m_layer.maxZ) / 2 + spacing * (i - (along - 1) / 2.0);
                add((ladder % 2 == 0 ? outer : inner) * outward + z * Point::UnitZ(), Point::UnitZ().cross(outward),
                    Point::UnitZ(), halfWidth, (spacing - gap) / 2);
            }
        }
    }

    void addDisk() {
        const double span = std::max(m_layer.maxR - m_layer.minR, 0.1);
        const double scale = scaleFor(2 * pi * m_layer.maxR * span);
        const int rings = countNear(ringOverlap * span / (scale * moduleLength));
        const double length = rings == 1 ? span : ringOverlap * span / rings;
        const double depth = std::max(m_layer.maxZ - m_layer.minZ, 8 * sensorDepth);
        const double middle = (m_layer.minZ + m_layer.maxZ) / 2;
        const double away = middle < 0 ? -1 : 1;
        for (int ring = 0; ring < rings; ++ring) {
            const double rim = m_layer.minR + length + (rings == 1 ? 0 : (span - length) * ring / (rings - 1));
            const double halfWidth = std::min(std::max(scale * moduleWidth / 2, rim / 200), 0.2 * rim);
            // Blades are turned like a turbine's where the envelope has room for it.
            const double tilt = depth > 5 * halfWidth ? bladeTilt : 0;
            const int count = m_detector.name == "cms-phase1" && rings == 2
                                  ? cmsModulesInRing[ring]
                                  : evenAbove(leastOverlap * pi / std::atan(halfWidth * std::cos(tilt) / rim));
            for (int i = 0; i < count; ++i) {
                const Point outward = outwardAt(2 * pi * (i + 0.5) / count);
                const double offset = (ring % 2 == 0 ? 1 : -1) * std::min(depth / 4, 0.6) +
                                      (i % 2 == 0 ? 1 : -1) * std::min(depth / 8, 0.15);
                add((rim - length / 2) * outward + (middle + away * offset) * Point::UnitZ(),
                    std::cos(tilt) * Point::UnitZ().cross(outward) + away * std::sin(tilt) * Point::UnitZ(), outward,
                    halfWidth, length / 2);
            }
        }
    }

private:
    static double scaleFor(double area) {
        return std::max(1.0, std::sqrt(area / (mostModulesInLayer * moduleWidth * moduleLength)));
    }
    static int evenAbove(double count) { return 2 * static_cast<int>(std::ceil(count / 2)); }
    static int countNear(double count) { return std::max(1, static_cast<int>(std::lround(count))); }
    static Point outwardAt(double phi) { return {std::cos(phi), std::sin(phi), 0}; }

    void addOfRing(const ModuleRing& ring, double z, Index place) {
        const Point outward = outwardAt(ring.firstPhi + 2 * pi * place / ring.count);
        const Point away = (z < 0 ? -1 : 1) * Point::UnitZ();
        const double odd = place % 2;
        const Point centre = (ring.r + odd * ring.oddStepR) * outward + z * Point::UnitZ() + odd * ring.oddStepZ * away;
        const Point normal = std::cos(ring.tilt) * outward + std::sin(ring.tilt) * away;
        const Point along = Point::UnitZ().cross(outward);
        // v points along +z in a flat barrel, and outward on a disk.
        const Point v = (m_layer.kind == LayerKind::Disk ? -away.z() : 1) * normal.cross(along);
        add(centre, std::cos(ring.turn) * along + std::sin(ring.turn) * normal, v, ring.width / 2, ring.length / 2);
        Module& module = m_modules.back();
        module.pitchU = static_cast<float>(ring.pitchU);
        module.pitchV = static_cast<float>(ring.pitchV);
        module.thickness = static_cast<float>(ring.thickness);
    }

    void add(const Point& centre, const Point& u, const Point& v, double halfU, double halfV) {
        const auto half = static_cast<float>(halfU * m_widthFactor);
        const bool fine = m_detector.name == "trackml"; // its pixels are 50 by 56.25 µm
        m_modules.push_back({toVector3(centre), toVector3(u), toVector3(v), half, half, static_cast<float>(halfV),
                             fine ? 0.005F : 0.01F, fine ? 0.005625F : 0.015F, m_layer.volumeId, m_layer.layerId,
                             ++m_lastId, static_cast<std::uint16_t>(m_index)});
    }

    const Detector& m_detector;
    Index m_index;
    const Layer& m_layer;
    double m_widthFactor;
    Index& m_lastId;
    std::vector<Module>& m_modules;
};

} // namespace

bool hasTiltedModules(const Layer& layer) {
    return layer.kind == LayerKind::Barrel &&
           std::ranges::any_of(layer.rings, [](const ModuleRing& ring) { return ring.tilt != 0; });
}

std::vector<Module> layOutModules(const Detector& detector, double widthFactor) {
    std::vector<Module> modules;
    std::map<std::pair<Index, Index>, Index> lastIds; // two layers may have the same ids
    for (Index i = 0; i < detector.layers.size(); ++i) {
        const Layer& layer = detector.layers[i];
        LayerBuilder builder(detector, i, widthFactor, lastIds[{layer.volumeId, layer.layerId}], modules);
        if (!layer.rings.empty())
            builder.addRings();
        else if (layer.kind == LayerKind::Barrel)
            builder.addBarrel();
        else
            builder.addDisk();
    }
    std::ranges::sort(modules, {}, [](const Module& m) { return std::tuple(m.volumeId, m.layerId, m.moduleId); });
    return modules;
}

} // namespace tracklens
