#include "render/SideViewShapes.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tracklens {
namespace {

std::string twoDecimals(double value) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed, 2).ptr};
}

} // namespace

void addEtaGuides(Scene& scene, const Envelope& extent, const Vector3& beamSpot, const Palette& palette) {
    Collection lines{"η guides", Shape::Lines, 1, bit(ViewKind::RZ)};
    for (const int eta : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
        const double slope = std::sinh(eta); // z/r
        const double r = std::min<double>(extent.radius, extent.halfLength / std::abs(slope));
        if (r < 0.1 * extent.radius)
            continue;
        for (const int side : {1, -1}) {
            addDashes(lines, {inRzPlane(beamSpot.z, 0), inRzPlane(beamSpot.z + slope * r, side * r)},
                      extent.halfLength / 40, palette.faint);
        }
        scene.labels.push_back({inRzPlane(beamSpot.z + slope * r, -r),
                                (eta < 0 ? "η = −" : "η = ") + std::to_string(std::abs(eta)), palette.faint,
                                bit(ViewKind::RZ)});
    }
    scene.add(std::move(lines));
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
