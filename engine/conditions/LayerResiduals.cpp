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

/// What a layer's residuals say, under one explanation.
struct Suspicion {
    double gain = 0; ///< of the loss, summed over the tracks
    std::string seen;
    std::string certainty;
    bool isAcrossBeam = false;
    std::optional<Vector3> remedy = {}; ///< the shift that takes it back, if one does
};

double widthOf(const std::vector<HitResiduals>& hits, std::size_t plane, const LayerMotion& shift) {
    return sigmaPerMad *
           medianOf(hits, [&](const HitResiduals& hit) { return std::fabs(hit.planes[plane].pull(shift)); });
}

std::optional<Suspicion> asDisplaced(const std::vector<HitResiduals>& hits) {
    constexpr double leastShift = 0.006; // cm
    constexpr double priorWidth = 0.5;   // cm; it keeps a motion that the hits do not show at 0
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

    // Where all tracks run one way, large motions that cancel would fit the noise.
    const double moved = medianOf(hits, [&](const HitResiduals& hit) {
        return std::hypot(hit.planes[0].derivatives.dot(shift), hit.planes[1].derivatives.dot(shift));
    });
    if (moved < leastShift / 3)
        return std::nullopt;

    std::vector<std::string> parts;
    double significance = 0;
    bool isAcrossBeam = false;
    LayerMotion back = LayerMotion::Zero();
    for (int i = 0; i < shift.size(); ++i) {
        const double sigmas = std::fabs(shift[i]) / std::sqrt(covariance(i, i));
        if (std::fabs(shift[i]) > leastShift && sigmas > 7) {
            parts.push_back(concat(10 * std::lround(1e3 * shift[i]), " µm in ", layerMotions[i]));
            back[i] = -std::round(1e3 * shift[i]) / 1e3;
            significance = std::max(significance, sigmas);
            isAcrossBeam |= layerMotions[i] != "z" && layerMotions[i] != "r";
        }
    }
    if (parts.empty())
        return std::nullopt;
    Suspicion suspicion{0, "are displaced by about " + joined(parts, " and "),
                        concat(std::lround(significance), " σ, from ", hits.size(), " hits"), isAcrossBeam};
    if (back.tail<2>().isZero())
        suspicion.remedy = {static_cast<float>(back[0]), static_cast<float>(back[1]), static_cast<float>(back[2])};
    for (const HitResiduals& hit : hits)
        suspicion.gain += robustLoss(hit.chi2) - robustLoss(hit.chi2Without() + std::pow(hit.planes[0].pull(shift), 2) +
                                                            std::pow(hit.planes[1].pull(shift), 2));
    return suspicion;
}

std::optional<Suspicion> asScattered(const std::vector<HitResiduals>& hits) {
    // The median χ² of two degrees of freedom is 0.7 for each.
    const double others =
        std::sqrt(medianOf(hits, [](const HitResiduals& hit) { return hit.chi2Without() / (hit.ndof - 2); }) / 0.7);
    const double ratio =
        std::max(widthOf(hits, 0, LayerMotion::Zero()), widthOf(hits, 1, LayerMotion::Zero())) / std::max(others, 1.);
    if (ratio < 2 + 8 / std::sqrt(static_cast<double>(hits.size())))
        return std::nullopt;
    Suspicion suspicion{0, concat("scatter ", roughText(ratio, 2), " times as widely as their errors allow"),
                        concat("from ", hits.size(), " hits")};
    for (const HitResiduals& hit : hits)
        suspicion.gain += robustLoss(hit.chi2) - robustLoss(hit.chi2Without());
    return suspicion;
}

} // namespace

std::optional<Finding> checkLayers(const std::vector<ResidualTrack>& tracks, bool startsAreTrue) {
    if (tracks.empty())
        return std::nullopt;
    const std::vector<Layer>& layers = tracks[0].event->detector->layers;
    std::vector<std::vector<HitResiduals>> byLayer(layers.size());
    for (const ResidualTrack& track : tracks) {
        for (std::size_t k = 0; const HitResiduals& hit : hitResiduals(*track.event, track.hits, track.start))
            byLayer[track.event->hits[track.hits[k++]].layer].push_back(hit);
    }
    for (const auto explain : {asDisplaced, asScattered}) {
        std::optional<Suspicion> best;
        std::string name;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            const auto suspicion = byLayer[layer].size() >= leastResiduals ? explain(byLayer[layer]) : std::nullopt;
            if (suspicion && (!best || suspicion->gain > best->gain)) {
                best = suspicion;
                name = layers[layer].name;
            }
        }
        if (best)
            return Finding{
                FindingKind::Layer,
                concat(
                    "The residuals of the layer ", name, " stand out: its hits ", best->seen, ". ",
                    best->isAcrossBeam && !startsAreTrue
                        ? "A shift of the innermost layer, which also moves the measured beam spot, can look the same. "
                        : "",
                    best->remedy ? "Shift the layer back." : "Correct them in the file, or leave the layer out."),
                best->certainty,
                {.masks = {{.kind = best->remedy ? MaskKind::Shift : MaskKind::Layer,
                            .owner = name,
                            .shift = best->remedy.value_or(Vector3())}}}};
    }
    return std::nullopt;
}

} // namespace tracklens
