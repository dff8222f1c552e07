#include "engine/analysis/HitResiduals.h"

#include "engine/analysis/Arc.h"

#include <Eigen/LU>

namespace tracklens {
namespace {

/// One point of a track in one plane; lengths in cm.
struct PlanePoint {
    double along = 0;
    double offset = 0;
    double error = 0;
    double kink = 0; ///< the width of the scattering here, in rad
};

/// Fits a polynomial of `terms` coefficients under errors and scattering. With W the weight matrix less the part that
/// the fit absorbs, χ² = uᵀWu, and point i lies (Wu)ᵢ/Wᵢᵢ ± 1/√Wᵢᵢ from the fit of the others.
std::pair<std::vector<PlaneResidual>, double> residualsOf(const std::vector<PlanePoint>& points, int terms) {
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
    std::vector<PlaneResidual> residuals;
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

} // namespace

std::pair<float, float> surveyErrors(const Hit& hit, const Detector& detector) {
    constexpr float least = 0.0005F; // cm
    constexpr float largest = 0.05F;
    const auto credible = [&](float own, double usual) {
        return std::max({own < largest ? own : 0, static_cast<float>(usual), least});
    };
    const Layer& layer = detector.layers[hit.layer];
    return {credible(hit.sigmaU, layer.sigmaU), credible(hit.sigmaV, layer.sigmaV)};
}

std::vector<HitResiduals> hitResiduals(const Event& event, std::span<const Index> hits, const Vector3& start) {
    constexpr double startError = 0.003; // cm
    constexpr double softestPt = 0.6;    // GeV
    constexpr double stiffestPt = 10;    // the sagitta of stiffer tracks is mostly error
    if (hits.size() < 4)
        return {};
    const Detector& detector = *event.detector;
    const Arc arc(event, hits);
    const double pt = std::min(gevPerTeslaCm * std::fabs(detector.nominalField / arc.curvature()), stiffestPt);
    if (!(pt > softestPt))
        return {};
    const double cot = arc.cotTheta();
    const double secant = std::hypot(1, cot); // 1/sin θ

    const Arc::Place first = arc.placeOf(start);
    std::vector<PlanePoint> across{{first.along, first.left, startError}};
    std::vector<PlanePoint> along;
    std::vector<std::array<LayerMotion, 2>> derivatives;
    for (const Index index : hits) {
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
        derivatives.push_back({LayerMotion(-sin, cos, 0, std::cos(tilt), -std::sin(tilt)),
                               LayerMotion(-cot * cos, -cot * sin, 1, -cot * std::sin(tilt), -cot * std::cos(tilt))});
    }
    auto [bending, bendingChi2] = residualsOf(across, 3);
    auto [rising, risingChi2] = residualsOf(along, 2);
    const double chi2 = bendingChi2 + risingChi2;
    std::vector<HitResiduals> all;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        HitResiduals& hit = all.emplace_back(
            HitResiduals{{bending[i + 1], rising[i]}, chi2, 2. * static_cast<double>(hits.size()) - 4});
        hit.planes[0].derivatives = derivatives[i][0];
        hit.planes[1].derivatives = derivatives[i][1];
        if (!std::isfinite(chi2 + hit.chi2Without()))
            return {};
    }
    return all;
}

} // namespace tracklens
