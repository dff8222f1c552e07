#include "render/DetectorShapes.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace tracklens {
namespace {

constexpr int circleSteps = 64;

bool isCutAway(const Vector3& point) {
    return point.x < 0 && point.y > 0;
}

Vector3 onCircle(double radius, double step, double z) {
    const double phi = 2 * std::numbers::pi * step / circleSteps;
    return {static_cast<float>(radius * std::cos(phi)), static_cast<float>(radius * std::sin(phi)),
            static_cast<float>(z)};
}

Vector3 inRzPlane(double z, double signedR) {
    return {0, static_cast<float>(signedR), static_cast<float>(z)};
}

class DetectorDrawing {
public:
    DetectorDrawing(const DetectorOptions& options, const Palette& palette)
        : m_options(options), m_palette(palette),
          m_outline(mix(palette.background, palette.detector, std::min(0.35 + 1.5 * options.opacity, 1.0))) {
        m_surfaces.solid = options.opacity >= 1;
    }

    void addModule(const Module& module, Index index) {
        const auto corners = cornersOf(module);
        const ObjectRef object{ObjectKind::Module, index};
        const Vector3& u = module.axisU;
        const Vector3& v = module.axisV;
        const Vector3 normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
        if (!m_options.cutAway || !isCutAway(module.centre)) {
            // A gap and alternating shades tell neighbours apart without the cost of outlines.
            Module shrunk = module;
            shrunk.halfV *= 0.96F;
            addQuad(m_surfaces, cornersOf(shrunk), shade(0.7 + 0.3 * std::abs(0.6 * normal.x + 0.8 * normal.y)),
                    object);
        }
        if (std::abs(normal.z) < 0.5)
            m_rPhi.add({midpointOf(corners[0], corners[3]), midpointOf(corners[1], corners[2])}, m_outline, object);
        const auto section = [&](const Vector3& point) {
            return inRzPlane(point.z, std::copysign(std::hypot(point.x, point.y), module.centre.y));
        };
        m_rz.add({section(midpointOf(corners[0], corners[1])), section(midpointOf(corners[2], corners[3]))}, m_outline,
                 object);
    }

    /// The surface between two circles around the beam: a cylinder or a disk.
    void addLayer(const Layer& layer, bool withSurface) {
        const bool barrel = layer.kind == LayerKind::Barrel;
        const double midR = (layer.minR + layer.maxR) / 2;
        const double midZ = (layer.minZ + layer.maxZ) / 2;
        const std::array r = barrel ? std::array{midR, midR} : std::array{layer.minR, layer.maxR};
        const std::array z = barrel ? std::array{layer.minZ, layer.maxZ} : std::array{midZ, midZ};
        for (int step = 0; step < circleSteps; ++step) {
            const std::array corners{onCircle(r[0], step, z[0]), onCircle(r[0], step + 1, z[0]),
                                     onCircle(r[1], step + 1, z[1]), onCircle(r[1], step, z[1])};
            if (barrel && withSurface)
                m_rPhi.add({corners[0], corners[1]}, m_outline);
            if (m_options.cutAway && isCutAway(onCircle(1, step + 0.5, 0)))
                continue;
            m_rims.add({corners[0], corners[1]}, m_outline);
            m_rims.add({corners[2], corners[3]}, m_outline);
            if (withSurface)
                addQuad(m_surfaces, corners, shade(barrel ? 0.8 + 0.2 * onCircle(1, step, 0).y : 0.7));
        }
        if (m_options.cutAway) {
            for (const int step : {circleSteps / 4, circleSteps / 2})
                m_rims.add({onCircle(r[0], step, z[0]), onCircle(r[1], step, z[1])}, m_outline);
        }
        if (withSurface) {
            for (const int side : {-1, 1})
                m_rz.add({inRzPlane(z[0], side * r[0]), inRzPlane(z[1], side * r[1])}, m_outline);
        }
    }

    Scene finish() {
        Scene scene;
        if (m_options.opacity > 0)
            scene.add(std::move(m_surfaces));
        scene.add(std::move(m_rims));
        scene.add(std::move(m_rPhi));
        scene.add(std::move(m_rz));
        return scene;
    }

private:
    Rgba shade(double brightness) const {
        // Many surfaces lie behind each other, so the scale is finest where they are faintest.
        return mix(m_palette.background, m_palette.detector, brightness)
            .withOpacity(std::pow(std::min(m_options.opacity, 1.0), 1.4));
    }

    DetectorOptions m_options;
    const Palette& m_palette;
    Rgba m_outline;
    Collection m_surfaces{"detector", Shape::Triangles, 1, bit(ViewKind::Space)};
    Collection m_rims{"detector outline", Shape::Lines, 1, bit(ViewKind::Space)};
    Collection m_rPhi{"detector in r-phi", Shape::Lines, 1, bit(ViewKind::RPhi)};
    Collection m_rz{"detector in r-z", Shape::Lines, 1, bit(ViewKind::RZ)};
};

std::string twoDecimals(double value) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed, 2).ptr};
}

} // namespace

Scene detectorScene(const Event& event, const DetectorOptions& options, const Palette& palette) {
    DetectorDrawing drawing(options, palette);
    std::vector<bool> hasModules(event.detector->layers.size());
    if (options.modules && event.modules) {
        for (Index index = 0; index < event.modules->size(); ++index) {
            const Module& module = (*event.modules)[index];
            drawing.addModule(module, index);
            if (module.layer != noLayer)
                hasModules[module.layer] = true;
        }
    }
    for (std::size_t layer = 0; layer < hasModules.size(); ++layer)
        drawing.addLayer(event.detector->layers[layer], !hasModules[layer]);
    return drawing.finish();
}

Scene fieldScene(const Field& field, const Envelope& extent, const Palette& palette) {
    constexpr int columns = 72;
    constexpr int rows = 36;
    const auto at = [&](double column, double row) {
        return inRzPlane(extent.halfLength * (2 * column / columns - 1), extent.radius * (2 * row / rows - 1));
    };
    std::vector<double> strengths;
    for (int tile = 0; tile < columns * rows; ++tile) {
        const std::div_t place = std::div(tile, rows);
        const Vector3 value = field.at(at(place.quot + 0.5, place.rem + 0.5));
        strengths.push_back(std::hypot(value.x, value.y, value.z));
    }
    const auto [least, most] = std::ranges::minmax(strengths);
    const bool uniform = most - least < 0.005;
    const auto colourAt = [&](double fraction) { return mix(palette.background, palette.ramp(fraction), 0.4); };

    Collection tiles{"field strength", Shape::Triangles, 1, bit(ViewKind::RZ)};
    Collection needles{"field direction", Shape::Lines, 1, bit(ViewKind::RZ)};
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < rows; ++row) {
            const double strength = strengths[column * rows + row];
            addQuad(tiles, {at(column, row), at(column + 1, row), at(column + 1, row + 1), at(column, row + 1)},
                    colourAt(uniform ? 0.5 : (strength - least) / (most - least)));
            if (column % 6 != 3 || row % 6 != 3 || strength == 0)
                continue;
            const Vector3 tail = at(column, row);
            const Vector3 value = field.at(tail);
            const double length = extent.halfLength / 20 / strength;
            const double dz = length * value.z;
            const double dr = length * value.y;
            const Vector3 head = inRzPlane(tail.z + dz, tail.y + dr);
            needles.add({tail, head}, palette.faint);
            for (const double side : {-0.2, 0.2})
                needles.add({head, inRzPlane(head.z - 0.3 * dz + side * dr, head.y - 0.3 * dr - side * dz)},
                            palette.faint);
        }
    }

    Legend legend{"|B| (T)", {}, !uniform, bit(ViewKind::RZ)};
    if (uniform)
        legend.entries.push_back({twoDecimals(most), colourAt(0.5)});
    for (int stop = 0; !uniform && stop <= 8; ++stop)
        legend.entries.push_back(
            {stop % 8 == 0 ? twoDecimals(std::lerp(least, most, stop / 8.0)) : "", colourAt(stop / 8.0)});
    Scene scene;
    scene.add(std::move(tiles));
    scene.add(std::move(needles));
    scene.legends.push_back(legend);
    return scene;
}

} // namespace tracklens
