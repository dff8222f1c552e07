#pragma once

#include "engine/reco/Cuts.h"

namespace tracklens {

/// Between two tracks, in cot θ and in q/pT.
TL_HOST_DEVICE inline LargerOf<Chi2Of<float>> chi2Between(const TrackFit& a, const TrackFit& b) {
    return {{a.helix.cotTheta - b.helix.cotTheta, a.covariance.cotTheta + b.covariance.cotTheta},
            {a.helix.qOverPt - b.helix.qOverPt, a.covariance.qOverPt + b.covariance.qOverPt}};
}

/// The largest χ² between two tracks in any of the five parameters.
TL_HOST_DEVICE inline float largestChi2Between(const TrackFit& a, const TrackFit& b) {
    const auto chi2 = [&](float difference, float TrackCovariance::* variance) {
        return square(difference) / (a.covariance.*variance + b.covariance.*variance);
    };
    const float gap = absolute(a.helix.phi - b.helix.phi);
    float largest = chi2(lesser(gap, 2 * std::numbers::pi_v<float> - gap), &TrackCovariance::phi);
    largest = greater(largest, chi2(a.helix.tip - b.helix.tip, &TrackCovariance::tip));
    largest = greater(largest, chi2(a.helix.qOverPt - b.helix.qOverPt, &TrackCovariance::qOverPt));
    largest = greater(largest, chi2(a.helix.cotTheta - b.helix.cotTheta, &TrackCovariance::cotTheta));
    return greater(largest, chi2(a.helix.zip - b.helix.zip, &TrackCovariance::zip));
}

/// Two tracks that pass it, and share a cell or a hit, are duplicates.
template <class Visitor>
TL_HOST_DEVICE void visitDuplicateCut(const TrackFit& a, const TrackFit& b, const CleaningCuts& cuts, Visitor& visit) {
    const char* what = "χ² between two tracks that end on one hit";
    if (cuts.allParameters)
        visit.atMost(cuts.duplicateChi2, largestChi2Between(a, b), what);
    else
        visit.atMost(cuts.duplicateChi2, chi2Between(a, b), what);
}

} // namespace tracklens
