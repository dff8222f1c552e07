#include "engine/conditions/LayerResiduals.h"

#include "engine/conditions/Arc.h"
#include "engine/conditions/BeamSearch.h"
#include "engine/conditions/Statistics.h"
#include "engine/io/text/Strings.h"

#include <Eigen/Core>
#include <Eigen/LU>

namespace tracklens {

namespace {

constexpr std::size_t leastResiduals = 30; // on a layer
constexpr std::array<std::string_view, 5> motions{"x", "y", "z", "rφ", "r"};
using Shift = Eigen::Matrix<double, motions.size(), 1>;

/// A hit's distance from the fit of its track's other hits, in one plane.
struct Residual {
    double value = 0; ///< cm
    double error = 0;
    Shift derivatives = Shift::Zero();

    double pull(const Shift& shift = Shift::Zero()) const { return (value - derivatives.dot(shift)) / error; }
};

struct HitResiduals {
    std::array<Residual, 2> planes; ///< across the beam, and along it
    double chi2 = 0;                ///< of the whole track
    double ndof = 0;

    double chi2Without() const {
        return std::max(chi2 - planes[0].pull() * planes[0].pull() - planes[1].pull() * planes[1].pull(), 0.);
    }
};

/// One point of a track in one plane; lengths in cm.
struct Point {
    double along = 0;
    double offset = 0;
    double error = 0;
    double kink = 0; ///< the width of the scattering here, in rad
};

/// Fits a polynomial of `terms` coefficients under errors and scattering. With W the weight matrix less the part that
/// the fit absorbs, χ² = uᵀWu, and point i lies (Wu)ᵢ/Wᵢᵢ ± 1/√Wᵢᵢ from the fit of the others.
std::pair<std::vector<Residual>, double> residualsOf(const std::vector<Point>& points, int terms) {
    const auto count = std::ssize(points);
    // The polynomial is a noise too, of a width that leaves it free.
    constexpr double freedom = 10; // cm
    const double length = points.back().along - points.front().along;
    Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(count, count);
    for (int i = 0; i < count; ++i) {
        covariance(i, i) = points[i].error * points[i].error;
        for (int k = 0; k < count; ++k) {
            for (int j = 0; j < std::min(i, k); ++j)
                covariance(i, k) += points[j].kink * points[j].kink * (points[i].along - points[j].along) *
                                    (points[k].along - points[j].along);
            double term = freedom * freedom;
            for (int power = 0; power < terms; ++power, term *= points[i].along * points[k].along / (length * length))
                covariance(i, k) += term;
        }
    }
    const Eigen::MatrixXd weight = covariance.partialPivLu().inverse();
    std::vector<Residual> residuals;
    double chi2 = 0;
    for (int i = 0; i < count; ++i) {
        double weighted = 0;
        for (int k = 0; k < count; ++k)
            weighted += weight(i, k) * points[k].offset;
        chi2 += weighted * points[i].offset;
        residuals.push_back({weighted / weight(i, i), 1 / std::sqrt(weight(i, i))});
    }
    return {residuals, chi2};
}

void addResiduals(const ResidualTrack& track, std::vector<std::vector<HitResiduals>>& byLayer) {
    constexpr double startError = 0.003; // cm
    constexpr double softestPt = 0.6;    // GeV
    constexpr double stiffestPt = 10;    // the sagitta of stiffer tracks is mostly error
    const Event& event = *track.event;
    const Detector& detector = *event.detector;
    const Arc arc(event, track.hits);
    const double pt = std::min(gevPerTeslaCm * std::fabs(detector.nominalField / arc.curvature()), stiffestPt);
    if (!(pt > softestPt))
        return;
    const double cot = arc.cotTheta();
    const double secant = std::hypot(1, cot); // 1/sin θ

    const Arc::Place start = arc.placeOf(track.start);
    std::vector<Point> across{{start.along, start.left, startError}};
    std::vector<Point> along;
    std::vector<std::array<Shift, 2>> derivatives;
    for (const Index index : track.hits) {
        const Hit& hit = event.hits[index];
        const Layer& layer = detector.layers[hit.layer];
        const bool isBarrel = layer.kind == LayerKind::Barrel;
        const Arc::Place place = arc.placeOf(hit.position);
        const auto [sigmaU, sigmaV] = surveyErrors(hit, detector);
        const double thickness =
            std::max(layer.radiationLengths, 0.01) * secant / (isBarrel ? 1 : std::max(std::fabs(cot), 0.1));
        const double kink = 0.0136 / (pt * secant) * std::sqrt(thickness); // Highland's formula
        across.push_back({place.along, place.left, sigmaU, kink * secant});
        along.push_back({place.along, place.above, sigmaV * (isBarrel ? secant : std::max(std::fabs(cot), 1.)),
                         kink * secant * secant});
        const double cos = std::cos(place.phi);
        const double sin = std::sin(place.phi);
        const double tilt = place.phi - std::atan2(hit.position.y, hit.position.x); // from the radius
        derivatives.push_back({Shift(-sin, cos, 0, std::cos(tilt), -std::sin(tilt)),
                               Shift(-cot * cos, -cot * sin, 1, -cot * std::sin(tilt), -cot * std::cos(tilt))});
    }
    auto [bending, bendingChi2] = residualsOf(across, 3);
    auto [rising, risingChi2] = residualsOf(along, 2);
    const double chi2 = bendingChi2 + risingChi2;
    for (std::size_t i = 0; i < track.hits.size(); ++i) {
        HitResiduals hit{{bending[i + 1], rising[i]}, chi2, 2. * static_cast<double>(track.hits.size()) - 4};
        hit.planes[0].derivatives = derivatives[i][0];
        hit.planes[1].derivatives = derivatives[i][1];
        if (std::isfinite(chi2 + hit.chi2Without()))
            byLayer[event.hits[track.hits[i]].layer].push_back(hit);
    }
}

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
};

double widthOf(const std::vector<HitResiduals>& hits, std::size_t plane, const Shift& shift) {
    return sigmaPerMad *
           medianOf(hits, [&](const HitResiduals& hit) { return std::fabs(hit.planes[plane].pull(shift)); });
}

std::optional<Suspicion> asDisplaced(const std::vector<HitResiduals>& hits) {
    constexpr double leastShift = 0.006; // cm
    constexpr double priorWidth = 0.5;   // cm; it keeps a motion that the hits do not show at 0
    Shift shift = Shift::Zero();
    Eigen::MatrixXd covariance;
    for (int round = 0; round < 10; ++round) {
        Eigen::Matrix<double, 5, 5> normal = Eigen::Matrix<double, 5, 5>::Identity() / (priorWidth * priorWidth);
        Shift sum = Shift::Zero();
        for (std::size_t plane = 0; plane < 2; ++plane) {
            const double width = std::max(widthOf(hits, plane, shift), 1.);
            for (const HitResiduals& hit : hits) {
                const Residual& residual = hit.planes[plane];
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
    for (int i = 0; i < shift.size(); ++i) {
        const double sigmas = std::fabs(shift[i]) / std::sqrt(covariance(i, i));
        if (std::fabs(shift[i]) > leastShift && sigmas > 7) {
            parts.push_back(concat(10 * std::lround(1e3 * shift[i]), " µm in ", motions[i]));
            significance = std::max(significance, sigmas);
            isAcrossBeam |= motions[i] != "z" && motions[i] != "r";
        }
    }
    if (parts.empty())
        return std::nullopt;
    Suspicion suspicion{0, "are displaced by about " + joined(parts, " and "),
                        concat(std::lround(significance), " σ, from ", hits.size(), " hits"), isAcrossBeam};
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
        std::max(widthOf(hits, 0, Shift::Zero()), widthOf(hits, 1, Shift::Zero())) / std::max(others, 1.);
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
        if (track.hits.size() >= 4) // fewer cannot tell which of them is off
            addResiduals(track, byLayer);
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
                    "Correct them in the file, or leave the layer out."),
                best->certainty,
                {.masks = {{MaskKind::Layer, name}}}};
    }
    return std::nullopt;
}

} // namespace tracklens
