#include "engine/simulation/Sensor.h"

#include "engine/simulation/ModuleLayout.h"

#include <algorithm>

namespace tracklens {
namespace {

/// A column fires if the path under it is longer than this share of the sensor's depth.
constexpr double threshold = 0.1;
constexpr double chargeFluctuation = 0.2;

/// In eighths of a pixel: 8·n − ⌊8·|Qf − Ql|/(Qf + Ql)⌋ for n columns whose first and last have these charges.
/// It is negative at the module's edge.
std::int16_t clusterLength(double v, const Point& direction, const Module& module, double depth, Random& random) {
    const Point axisV = toPoint(module.axisV);
    const double through = std::max(std::fabs(toPoint(module.axisU).cross(axisV).dot(direction)), 1e-3);
    const double reach = depth * std::fabs(axisV.dot(direction)) / through / module.pitchV; // in columns
    const double columns = 2.0 * module.halfV / module.pitchV;
    const double centre = (v + module.halfV) / module.pitchV;
    const double begin = std::max(centre - reach / 2, 0.0);
    const double end = std::min(centre + reach / 2, columns);
    const double chargePerColumn = 1 / (through * std::max(reach, 1e-9));
    const auto chargeOf = [&](double column) {
        const double covered = std::min(end, column + 1) - std::max(begin, column);
        return covered * chargePerColumn * std::exp(chargeFluctuation * random.normal());
    };
    double first = std::floor(begin);
    double last = std::floor(end);
    double firstCharge = chargeOf(first);
    double lastCharge = chargeOf(last);
    if (first < last && firstCharge < threshold)
        firstCharge = chargeOf(++first);
    if (first < last && lastCharge < threshold)
        lastCharge = chargeOf(--last);
    const double imbalance = first < last ? std::fabs(firstCharge - lastCharge) / (firstCharge + lastCharge) : 0;
    const double length = std::min(8 * (last - first + 1) - std::floor(8 * imbalance), 1023.0);
    return static_cast<std::int16_t>(first < 1 || last + 1 >= columns ? -length : length);
}

/// From a place on one axis of a module to the middle of its cell.
double toCellCentre(double place, double halfLength, double pitch) {
    const double cells = std::max(std::round(2 * halfLength / pitch), 1.0);
    return pitch * (std::clamp(std::floor(place / pitch + cells / 2), 0.0, cells - 1) + 0.5 - cells / 2) - place;
}

} // namespace

Hit measureCrossing(const Point& position, const Point& direction, const Module& module, const Layer& layer,
                    const GeneratorSettings& settings, Random& random) {
    Hit hit;
    hit.sigmaU = static_cast<float>(settings.resolution * layer.sigmaU);
    hit.sigmaV = static_cast<float>(settings.resolution * layer.sigmaV);
    const double u = toPoint(module.axisU).dot(position - toPoint(module.centre));
    const double v = toPoint(module.axisV).dot(position - toPoint(module.centre));
    const bool isBinary = !layer.hasClusterSizes && !layer.rings.empty();
    const double errorU = isBinary ? settings.resolution * toCellCentre(u, module.halfUAtMaxV, module.pitchU)
                                   : hit.sigmaU * random.normal();
    const double errorV =
        isBinary ? settings.resolution * toCellCentre(v, module.halfV, module.pitchV) : hit.sigmaV * random.normal();
    hit.position = toVector3(position + errorU * toPoint(module.axisU) + errorV * toPoint(module.axisV));
    hit.module = module.moduleId;
    hit.layer = module.layer;
    if (settings.clusterSize > 0 && layer.hasClusterSizes) {
        const double depth = module.thickness > 0 ? module.thickness : sensorDepth;
        hit.sizeY = clusterLength(v, direction, module, settings.clusterSize * depth, random);
    }
    return hit;
}

Hit measureNoise(const Module& module, const Layer& layer, const GeneratorSettings& settings, Random& random) {
    const Point u = toPoint(module.axisU);
    const Point v = toPoint(module.axisV);
    Point position = toPoint(module.centre) + random.uniform(-module.halfUAtMaxV, module.halfUAtMaxV) * u;
    position += random.uniform(-module.halfV, module.halfV) * v;
    return measureCrossing(position, u.cross(v), module, layer, settings, random);
}

} // namespace tracklens
