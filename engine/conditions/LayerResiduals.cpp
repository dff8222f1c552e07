#include "engine/conditions/LayerResiduals.h"

#include "engine/analysis/HitResiduals.h"
#include "engine/conditions/Statistics.h"
#include "engine/io/text/Strings.h"

#include <Eigen/Core>
#include <Eigen/LU>

namespace tracklens {

namespace {

constexpr std::size_t leastResiduals = 30; // on a layer

/// Grows as χ² at first, and then so slowly that fakes and hard scatters do not count.
double robustLoss(double chi2) {
    return std::log1p(chi2 / 8);
}

/// One explanation of a layer's residuals: it is displaced, or its errors are too small.
struct LayerHypothesis {
    double gain = 0; ///< of the loss, summed over the tracks
    std::string seen;
    std::string certainty;
    bool isAcrossBeam = false;
    LayerMotion motion = LayerMotion::Zero(); ///< those parts that are sure; they take the place of `seen`
};

double widthOf(const std::vector<HitResiduals>& hits, std::size_t plane, const LayerMotion& shift) {
    return sigmaPerMad *
           medianOf(hits, [&](const HitResiduals& hit) { return std::fabs(hit.planes[plane].pull(shift)); });
}

/// With its covariance.
std::pair<LayerMotion, Eigen::MatrixXd> fitMotion(const std::vector<HitResiduals>& hits) {
    constexpr double priorWidth = 0.5; // cm; it keeps a motion that the hits do not show at 0
    LayerMotion shift = LayerMotion::Zero();
    Eigen::MatrixXd covariance;
    for (int round = 0; round < 10; ++round) {
        Eigen::Matrix<double, 5, 5> normal = Eigen::Matrix<double, 5, 5>::Identity() / (priorWidth * priorWidth);
        LayerMotion sum = LayerMotion::Zero();
        for (std::size_t plane = 0; plane < 2; ++plane) {
            const double width = std::max(widthOf(hits, plane, shift), 1.);
            for (const HitResiduals& hit : hits) {
                const PlaneResidual& residual = hit.planes[plane];
                const double pull = residual.pull(shift) / width;
                const double weight = 1 / ((1 + pull * pull / 4) * std::pow(width * residual.error, 2)); // Cauchy's
                normal += weight * residual.derivatives * residual.derivatives.transpose();
                sum += weight * residual.value * residual.derivatives;
            }
        }
        covariance = Eigen::MatrixXd(normal).partialPivLu().inverse();
        for (int i = 0; i < shift.size(); ++i)
            shift[i] = covariance.row(i).dot(sum);
    }
    return {shift, covariance};
}

std::optional<LayerHypothesis> asDisplaced(const std::vector<HitResiduals>& hits) {
    constexpr double leastShift = 0.006; // cm
    const auto [shift, covariance] = fitMotion(hits);
    // Where all tracks run one way, large motions that cancel would fit the noise.
    const double moved = medianOf(hits, [&](const HitResiduals& hit) {
        return std::hypot(hit.planes[0].derivatives.dot(shift), hit.planes[1].derivatives.dot(shift));
    });
    if (moved < leastShift / 3)
        return std::nullopt;

    double significance = 0;
    bool isAcrossBeam = false;
    LayerMotion sure = LayerMotion::Zero();
    for (int i = 0; i < shift.size(); ++i) {
        const double sigmas = std::fabs(shift[i]) / std::sqrt(covariance(i, i));
        if (std::fabs(shift[i]) > leastShift && sigmas > 7) {
            sure[i] = shift[i];
            significance = std::max(significance, sigmas);
            isAcrossBeam |= layerMotions[i] != "z" && layerMotions[i] != "r";
        }
    }
    if (sure.isZero())
        return std::nullopt;
    LayerHypothesis hypothesis{
        0, {}, concat(std::lround(significance), " σ, from ", hits.size(), " hits"), isAcrossBeam, sure};
    for (const HitResiduals& hit : hits)
        hypothesis.gain +=
            robustLoss(hit.chi2) - robustLoss(hit.chi2Without() + std::pow(hit.planes[0].pull(shift), 2) +
                                              std::pow(hit.planes[1].pull(shift), 2));
    return hypothesis;
}

std::optional<LayerHypothesis> asScattered(const std::vector<HitResiduals>& hits) {
    // The median χ² of two degrees of freedom is 0.7 for each.
    const double others =
        std::sqrt(medianOf(hits, [](const HitResiduals& hit) { return hit.chi2Without() / (hit.ndof - 2); }) / 0.7);
    const double ratio =
        std::max(widthOf(hits, 0, LayerMotion::Zero()), widthOf(hits, 1, LayerMotion::Zero())) / std::max(others, 1.);
    if (ratio < 2 + 8 / std::sqrt(static_cast<double>(hits.size())))
        return std::nullopt;
    LayerHypothesis hypothesis{0, concat("scatter ", roughText(ratio, 2), " times as widely as their errors allow"),
                               concat("from ", hits.size(), " hits")};
    for (const HitResiduals& hit : hits)
        hypothesis.gain += robustLoss(hit.chi2) - robustLoss(hit.chi2Without());
    return hypothesis;
}

std::vector<std::vector<HitResiduals>> residualsByLayer(const std::vector<ResidualTrack>& tracks) {
    std::vector<std::vector<HitResiduals>> byLayer(tracks.empty() ? 0 : tracks[0].event->detector->layers.size());
    for (const ResidualTrack& track : tracks) {
        for (std::size_t k = 0; const HitResiduals& hit : hitResiduals(*track.event, track.hits, track.start))
            byLayer[track.event->hits[track.hits[k++]].layer].push_back(hit);
    }
    return byLayer;
}

/// To 10 µm.
Vector3 shiftAgainst(const LayerMotion& motion) {
    const auto back = [&](int axis) { return static_cast<float>(-std::round(1e3 * motion[axis]) / 1e3) + 0.F; };
    return {back(0), back(1), back(2)};
}

/// The worst tracks are lost and a measured beam spot follows the layer, so a first fit falls short by a sixth or so.
LayerMotion refined(LayerMotion motion, Index layer, const Retracking& retrack) {
    for (int round = 0; round < 4; ++round) {
        std::vector<std::vector<HitResiduals>> byLayer;
        const Vector3 back = shiftAgainst(motion);
        retrack(layer, back, [&](const std::vector<ResidualTrack>& tracks) { byLayer = residualsByLayer(tracks); });
        if (byLayer.empty() || byLayer[layer].size() < leastResiduals)
            break;
        const LayerMotion whole = fitMotion(byLayer[layer]).first - LayerMotion(back.x, back.y, back.z, 0, 0);
        motion = (motion.array() != 0).select(whole, motion);
        if (shiftAgainst(motion) == back)
            break;
    }
    return motion;
}

Finding findingOn(Index layer, const std::string& name, LayerHypothesis hypothesis, const Retracking& retrack) {
    LayerMotion& motion = hypothesis.motion;
    const bool isShift = !motion.isZero() && motion.tail<2>().isZero();
    if (isShift && retrack)
        motion = refined(motion, layer, retrack);
    std::vector<std::string> parts;
    for (int i = 0; i < motion.size(); ++i) {
        if (motion[i] != 0)
            parts.push_back(concat(10 * std::lround(1e3 * motion[i]), " µm in ", layerMotions[i]));
    }
    return {FindingKind::Layer,
            concat("The residuals of the layer ", name, " stand out: its hits ",
                   parts.empty() ? hypothesis.seen : "are displaced by about " + joined(parts, " and "), ". ",
                   hypothesis.isAcrossBeam && retrack
                       ? "A shift of the innermost layer, which also moves the measured beam spot, can look the same. "
                       : "",
                   isShift ? "Shift the layer back." : "Correct them in the file, or leave the layer out."),
            hypothesis.certainty,
            {.masks = {isShift ? Mask{.kind = MaskKind::Shift, .owner = name, .shift = shiftAgainst(motion)}
                               : Mask{MaskKind::Layer, name}}}};
}

} // namespace

std::optional<Finding> checkLayers(const std::vector<ResidualTrack>& tracks, const Retracking& retrack) {
    const std::vector<std::vector<HitResiduals>> byLayer = residualsByLayer(tracks);
    for (const auto explain : {asDisplaced, asScattered}) {
        std::optional<LayerHypothesis> best;
        Index worst = 0;
        for (Index layer = 0; layer < byLayer.size(); ++layer) {
            const auto hypothesis = byLayer[layer].size() >= leastResiduals ? explain(byLayer[layer]) : std::nullopt;
            if (hypothesis && (!best || hypothesis->gain > best->gain)) {
                best = hypothesis;
                worst = layer;
            }
        }
        if (best)
            return findingOn(worst, tracks[0].event->detector->layers[worst].name, *best, retrack);
    }
    return std::nullopt;
}

} // namespace tracklens
