#pragma once

#include "engine/model/Event.h"

#include <Eigen/Core>

#include <span>

namespace tracklens {

/// The ways in which a layer can be out of place.
inline constexpr std::array<std::string_view, 5> layerMotions{"x", "y", "z", "rφ", "r"};
using LayerMotion = Eigen::Matrix<double, layerMotions.size(), 1>;

/// A hit's distance from the fit of its track's other hits, in one plane.
struct PlaneResidual {
    double value = 0; ///< cm
    double error = 0;
    LayerMotion derivatives = LayerMotion::Zero();

    double pull(const LayerMotion& motion = LayerMotion::Zero()) const {
        return (value - derivatives.dot(motion)) / error;
    }
};

struct HitResiduals {
    std::array<PlaneResidual, 2> planes; ///< across the beam, to the left of the track; and along the beam
    double chi2 = 0;                     ///< of the whole track
    double ndof = 0;

    double chi2Without() const {
        return std::max(chi2 - planes[0].pull() * planes[0].pull() - planes[1].pull() * planes[1].pull(), 0.);
    }
};

/// The errors in u and v to go by when the file's are in doubt: its own if they are credible, and at least its layer's.
std::pair<float, float> surveyErrors(const Hit& hit, const Detector& detector);

/// For each of a track's hits, inside out; `start` is where it begins across the beam. Empty for a track below
/// 0.6 GeV, or of fewer than four hits, which cannot tell which of them is off.
std::vector<HitResiduals> hitResiduals(const Event& event, std::span<const Index> hits, const Vector3& start);

} // namespace tracklens
