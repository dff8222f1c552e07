#include "render/SceneOptions.h"

#include <cmath>

namespace tracklens {

bool Region::contains(double eta, double phi) const {
    const bool inPhi = minPhi <= maxPhi ? phi >= minPhi && phi <= maxPhi : phi >= minPhi || phi <= maxPhi;
    return !enabled || (inPhi && eta >= minEta && eta <= maxEta);
}

bool Region::contains(const Vector3& direction) const {
    return !enabled || contains(std::asinh(direction.z / std::hypot(direction.x, direction.y)),
                                std::atan2(direction.y, direction.x));
}

bool restsOnGoodTracks(const SceneOptions& options) {
    return options.tracks && options.qualities == bit(Quality::HighPurity) && options.filter.empty();
}

SceneOptions showingAll(SceneOptions options) {
    options.adaptive = false;
    options.minPt = 0;
    options.leadingInFull = false;
    options.filter.clear();
    options.filterTable = TableKind::Tracks;
    options.cellStride = 1;
    options.hitStates = ~0U;
    return options;
}

SceneOptions showingStage(SceneOptions options, Stage stage) {
    options = showingAll(options);
    options.isolate = false;
    options.hits = stage != Stage::Vertices;
    options.hitStates = stage == Stage::Hits ? ~0U : bit(HitState::Used);
    options.cells = stage == Stage::Cells;
    options.cellStates = ~0U;
    options.links = stage == Stage::Links;
    options.ntuplets = stage == Stage::Ntuplets;
    options.tracks = stage >= Stage::Fit;
    options.qualities = stage <= Stage::Ntuplets ? ~0U
                        : stage == Stage::Fit    ? ~(bit(Quality::Bad) | bit(Quality::Edup))
                                                 : bit(Quality::HighPurity);
    options.vertices = stage == Stage::Vertices;
    if (stage == Stage::Hits)
        options.colourMode = "layer";
    else if (stage == Stage::Vertices)
        options.colourMode = "vertex";
    else if (stage != Stage::Quality)
        options.colourMode = "quality";
    return options;
}

} // namespace tracklens
