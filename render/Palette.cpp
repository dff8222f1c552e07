#include "render/Palette.h"

#include <algorithm>
#include <cmath>

namespace tracklens {

Rgba mix(Rgba from, Rgba to, double fraction) {
    const auto channel = [&](std::uint8_t Rgba::* member) {
        return static_cast<std::uint8_t>(std::lround(from.*member + fraction * (to.*member - from.*member)));
    };
    return {channel(&Rgba::red), channel(&Rgba::green), channel(&Rgba::blue), channel(&Rgba::alpha)};
}

Rgba Palette::category(Index index) const {
    const std::array colours{skyBlue, orange, green, purple, yellow, blue, vermilion};
    const Rgba colour = colours[index % colours.size()];
    return index / colours.size() % 2 ? mix(colour, text, 0.55) : colour;
}

Rgba Palette::vertex(Index rank) const {
    if (rank == noIndex)
        return faint;
    return rank == 0 ? leading : rank % 2 ? skyBlue : blue;
}

Rgba Palette::ramp(double fraction) const {
    constexpr std::array<std::uint32_t, 9> viridis{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                                   0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const double clamped = std::fmin(std::fmax(fraction, 0), 1);
    const double at = (rampFrom + clamped * (rampTo - rampFrom)) * (viridis.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(at), viridis.size() - 2);
    return mix(Rgba::fromHex(viridis[below]), Rgba::fromHex(viridis[below + 1]), at - static_cast<double>(below));
}

const Palette& Palette::dark() {
    static constexpr Palette palette{
        .background = Rgba::fromHex(0x0d1117),
        .text = Rgba::fromHex(0xdde3ec),
        .faint = Rgba::fromHex(0x7d8899),
        .detector = Rgba::fromHex(0x7086a3),
        .module = Rgba::fromHex(0x3f4f66),
        .usedHit = Rgba::fromHex(0xe8eef7),
        .unusedHit = Rgba::fromHex(0x5d6b80),
        .otherHit = Rgba::fromHex(0x6b5b4c),
        .maskedHit = Rgba::fromHex(0xb9824f),
        .cell = Rgba::fromHex(0xc48bff),
        .link = Rgba::fromHex(0xb4f0e6),
        .leading = Rgba::fromHex(0xffc933),
        .selection = Rgba::fromHex(0xffffff),
        .skyBlue = Rgba::fromHex(0x56b4e9),
        .green = Rgba::fromHex(0x12b586),
        .purple = Rgba::fromHex(0xcc79a7),
        .blue = Rgba::fromHex(0x3d7fe0),
        .orange = Rgba::fromHex(0xe69f00),
        .vermilion = Rgba::fromHex(0xe8641b),
        .yellow = Rgba::fromHex(0xf0e442),
        .rampFrom = 0.22,
        .rampTo = 1,
    };
    return palette;
}

const Palette& Palette::light() {
    static constexpr Palette palette{
        .background = Rgba::fromHex(0xffffff),
        .text = Rgba::fromHex(0x1d2530),
        .faint = Rgba::fromHex(0x7a8494),
        .detector = Rgba::fromHex(0x66799a),
        .module = Rgba::fromHex(0xe4edfb),
        .usedHit = Rgba::fromHex(0x27303d),
        .unusedHit = Rgba::fromHex(0xa3adbb),
        .otherHit = Rgba::fromHex(0xcdb9a0),
        .maskedHit = Rgba::fromHex(0x8a5420),
        .cell = Rgba::fromHex(0x8b3fe0),
        .link = Rgba::fromHex(0x145a5a),
        .leading = Rgba::fromHex(0xd98e00),
        .selection = Rgba::fromHex(0x000000),
        .skyBlue = Rgba::fromHex(0x3a9fd9),
        .green = Rgba::fromHex(0x009e73),
        .purple = Rgba::fromHex(0xc0689a),
        .blue = Rgba::fromHex(0x0062a8),
        .orange = Rgba::fromHex(0xe69f00),
        .vermilion = Rgba::fromHex(0xd55e00),
        .yellow = Rgba::fromHex(0xa89c00),
        .rampFrom = 0.85,
        .rampTo = 0,
    };
    return palette;
}

} // namespace tracklens
