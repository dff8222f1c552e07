#pragma once

#include "engine/reco/fit/BrokenLineFit.h"
#include "engine/reco/fit/RiemannFit.h"

namespace tracklens {

enum class FitMethod : std::uint8_t { BrokenLine, Riemann };

/// Gives an empty fit unless every number is finite and every variance positive.
TL_HOST_DEVICE inline TrackFit combineFits(const FitHits& hits, const FastFit& fast, const CircleFit& circle,
                                           const LineFit& line) {
    // From the turned plane back to s and z.
    const double offset = line.line(0);
    const double slope = line.line(1);
    const double stretch = 1 / (fast.sinTheta - slope * fast.cosTheta);
    Matrix2d jacobian;
    jacobian.row(0) = Vector2d(0, square(stretch));
    jacobian.row(1) = Vector2d(stretch, offset * fast.cosTheta * square(stretch));
    const Matrix2d sz = jacobian * line.covariance * jacobian.transpose();

    constexpr double leastQOverPt = 1e-6;
    const double perK = 1 / hits.gevPerCm;
    const double qOverPt = circle.circle.k * perK;
    const Matrix3d& xy = circle.covariance;
    const auto f = [](double value) { return static_cast<float>(value); };
    const Helix helix{f(circle.circle.phi()),
                      f(circle.circle.tip()),
                      f(std::fabs(qOverPt) < leastQOverPt ? leastQOverPt : qOverPt),
                      f((fast.cosTheta + slope * fast.sinTheta) * stretch),
                      f(offset * stretch),
                      f(circle.circle.k)};
    const TrackCovariance c{f(xy(0, 0)), f(xy(0, 1)),        f(xy(0, 2) * perK),
                            f(xy(1, 1)), f(xy(1, 2) * perK), f(xy(2, 2) * square(perK)),
                            f(sz(0, 0)), f(sz(0, 1)),        f(sz(1, 1))};
    const float chi2 = f((circle.chi2 + line.chi2) / (2 * hits.count - 5));

    const float sum = helix.phi + helix.tip + helix.qOverPt + helix.cotTheta + helix.zip + helix.curvature + chi2 +
                      c.phi + c.phiTip + c.phiQOverPt + c.tip + c.tipQOverPt + c.qOverPt + c.cotTheta + c.cotThetaZip +
                      c.zip;
    const bool valid = std::isfinite(sum) && c.phi > 0 && c.tip > 0 && c.qOverPt > 0 && c.cotTheta > 0 && c.zip > 0;
    return valid ? TrackFit{helix, c, chi2, hits.count} : TrackFit{};
}

/// rowOf(k) is the k-th of the track's hits, from the inside.
template <FitMethod Method, class RowOf>
TL_HOST_DEVICE TrackFit fitHelix(const FitSource& source, Index hitCount, const RowOf& rowOf) {
    FitHits hits;
    gatherFitHits(source, hitCount, rowOf, hits);
    const FastFit fast(hits);
    if constexpr (Method == FitMethod::BrokenLine) {
        const Kinks kinks = source.setup.useLayerMaterial ? moduleKinks(hits, fast, source.setup)
                                                          : brokenLineKinks(hits, fast, source.setup);
        return combineFits(hits, fast, fitBrokenCircle(hits, fast, kinks), fitBrokenLine(hits, fast, kinks));
    } else {
        const Kinks kinks = source.setup.useLayerMaterial ? moduleKinks(hits, fast, source.setup)
                                                          : riemannKinks(hits, fast, source.setup);
        const CircleFit circle = fitRiemannCircle(hits, fast, kinks);
        return combineFits(hits, fast, circle, fitRiemannLine(hits, fast, kinks, circle));
    }
}

} // namespace tracklens
