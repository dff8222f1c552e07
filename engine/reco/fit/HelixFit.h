#pragma once

#include "engine/reco/fit/BrokenLineFit.h"
#include "engine/reco/fit/RiemannFit.h"

namespace tracklens {

enum class FitMethod : std::uint8_t { BrokenLine, Riemann };

/// The circle and the line together, before they are rounded to floats.
template <class Real>
class HelixFitOf {
public:
    TL_HOST_DEVICE HelixFitOf(const FitHitsOf<Real>& hits, const FastFitOf<Real>& fast, const CircleFitOf<Real>& circle,
                              const LineFitOf<Real>& line)
        : m_hitCount(hits.count), m_phi(circle.circle.phi()), m_tip(circle.circle.tip()), m_k(circle.circle.k),
          m_perK(1 / hits.gevPerCm), m_chi2((circle.chi2 + line.chi2) / (2 * hits.count - 5)), m_xy(circle.covariance) {
        // From the turned plane back to s and z.
        const Real offset = line.line(0);
        const Real slope = line.line(1);
        const Real stretch = 1 / (fast.sinTheta - slope * fast.cosTheta);
        Eigen::Matrix2<Real> jacobian;
        jacobian.row(0) = PlaneVector<Real>(Real(0), square(stretch));
        jacobian.row(1) = PlaneVector<Real>(stretch, offset * fast.cosTheta * square(stretch));
        m_sz = jacobian * line.covariance * jacobian.transpose();
        m_cotTheta = (fast.cosTheta + slope * fast.sinTheta) * stretch;
        m_zip = offset * stretch;
    }

    /// Gives an empty fit unless every number is finite and every variance positive.
    TL_HOST_DEVICE TrackFit rounded(Index lane = 0) const {
        const auto f = [lane](const Real& value, double factor = 1) {
            return static_cast<float>(laneOf(value, lane) * factor);
        };
        constexpr double leastQOverPt = 1e-6;
        const double perK = laneOf(m_perK, lane);
        const double qOverPt = laneOf(m_k, lane) * perK;
        const Helix helix{
            f(m_phi),      f(m_tip), static_cast<float>(std::fabs(qOverPt) < leastQOverPt ? leastQOverPt : qOverPt),
            f(m_cotTheta), f(m_zip), f(m_k)};
        const TrackCovariance c{f(m_xy(0, 0)), f(m_xy(0, 1)),       f(m_xy(0, 2), perK),
                                f(m_xy(1, 1)), f(m_xy(1, 2), perK), f(m_xy(2, 2), square(perK)),
                                f(m_sz(0, 0)), f(m_sz(0, 1)),       f(m_sz(1, 1))};
        const float chi2 = f(m_chi2);

        const float sum = helix.phi + helix.tip + helix.qOverPt + helix.cotTheta + helix.zip + helix.curvature + chi2 +
                          c.phi + c.phiTip + c.phiQOverPt + c.tip + c.tipQOverPt + c.qOverPt + c.cotTheta +
                          c.cotThetaZip + c.zip;
        const bool valid = std::isfinite(sum) && c.phi > 0 && c.tip > 0 && c.qOverPt > 0 && c.cotTheta > 0 && c.zip > 0;
        return valid ? TrackFit{helix, c, chi2, m_hitCount} : TrackFit{};
    }

private:
    Index m_hitCount;
    Real m_phi, m_tip, m_k, m_perK, m_chi2, m_cotTheta, m_zip;
    Eigen::Matrix3<Real> m_xy;
    Eigen::Matrix2<Real> m_sz;
};

TL_HOST_DEVICE inline TrackFit combineFits(const FitHits& hits, const FastFit& fast, const CircleFit& circle,
                                           const LineFit& line) {
    return HelixFitOf<double>(hits, fast, circle, line).rounded();
}

/// The Riemann fit takes only double.
template <FitMethod Method, class Real>
TL_HOST_DEVICE HelixFitOf<Real> fitHelixTo(const FitHitsOf<Real>& hits, const FitSetup& setup) {
    const FastFitOf<Real> fast(hits);
    if constexpr (Method == FitMethod::BrokenLine) {
        const KinksOf<Real> kinks =
            setup.useLayerMaterial ? moduleKinks(hits, fast, setup) : brokenLineKinks(hits, fast, setup);
        return {hits, fast, fitBrokenCircle(hits, fast, kinks), fitBrokenLine(hits, fast, kinks)};
    } else {
        const Kinks kinks = setup.useLayerMaterial ? moduleKinks(hits, fast, setup) : riemannKinks(hits, fast, setup);
        const CircleFit circle = fitRiemannCircle(hits, fast, kinks);
        return {hits, fast, circle, fitRiemannLine(hits, fast, kinks, circle)};
    }
}

/// rowOf(k) is the k-th of the track's hits, from the inside.
template <FitMethod Method, class RowOf>
TL_HOST_DEVICE TrackFit fitHelix(const FitSource& source, Index hitCount, const RowOf& rowOf) {
    FitHits hits;
    gatherFitHits(source, hitCount, rowOf, hits);
    return fitHelixTo<Method>(hits, source.setup).rounded();
}

} // namespace tracklens
