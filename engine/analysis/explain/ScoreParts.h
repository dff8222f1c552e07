#pragma once

#include "engine/config/SelectorLayout.h"
#include "engine/model/Result.h"

namespace tracklens {

/// What one feature adds to a score, against a track with the mean features of the training.
struct ScorePart {
    Feature feature{};
    double change = 0;
};

struct ScoreParts {
    double typical = 0;           ///< the score of that mean track; with all parts it adds up to this track's
    std::vector<ScorePart> parts; ///< from the one that lowers the score most to the one that raises it most
};

/// No parts for an unscored track, or for a result without features.
ScoreParts scorePartsOf(const Result& result, Index track, const Parameters& parameters);

/// Such as "lowered most by χ² of the fit (−2.1) and pT (−0.8), raised most by twin hits (+1.5)". May be empty.
std::string scorePartsText(const ScoreParts& score);

} // namespace tracklens
