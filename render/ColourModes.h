#pragma once

#include "render/Palette.h"
#include "render/SceneOptions.h"
#include "render/Snapshot.h"

#include <functional>

namespace tracklens {

struct TrackColouring {
    /// By index into Result::tracks. It may refer to the snapshot and the palette that it was made from.
    std::function<Rgba(Index)> colourOf;
    Legend legend;
};

struct ColourMode {
    std::string id; ///< as in session files and on the command line
    std::string title;
    std::function<TrackColouring(const Snapshot&, const Palette&, const SceneOptions&)> make;
    bool needsTruth = false;
};

/// By vertex (the default), pT, charge, quality, χ² and layer.
std::vector<ColourMode> standardColourModes();

Rgba qualityColour(Quality quality, const Palette& palette);

} // namespace tracklens
