#pragma once

#include "engine/reco/Cuts.h"

namespace tracklens {

/// Between two tracks, in cot θ and in q/pT.
TL_HOST_DEVICE inline LargerOf<Chi2Of<float>> chi2Between(const TrackFit& a, const TrackFit& b) {
    return {{a.helix.cotTheta - b.helix.cotTheta, a.covariance.cotTheta + b.covariance.cotTheta},
            {a.helix.qOverPt - b.helix.qOverPt, a.covariance.qOverPt + b.covariance.qOverPt}};
}

/// Two tracks that pass it, and share a cell or a hit, are duplicates.
template <class Visitor>
TL_HOST_DEVICE void visitDuplicateCut(const TrackFit& a, const TrackFit& b, const CleaningCuts& cuts, Visitor& visit) {
    visit.atMost(cuts.duplicateChi2, chi2Between(a, b), "χ² between two tracks that end on one hit");
}

} // namespace tracklens
