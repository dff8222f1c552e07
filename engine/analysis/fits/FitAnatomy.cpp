#include "engine/analysis/fits/FitAnatomy.h"

#include "engine/reco/Inspection.h"
#include "engine/reco/fit/HelixFit.h"

#include <algorithm>

namespace tracklens {
namespace {

using LinePoints = std::vector<BrokenLinePoint>;
using Shifts = std::array<double, maxFitHits>;

/// The fit keeps only its state at the first hit, but its least χ² tells the rest. That is quadratic in the offsets,
/// with the slope 2·residual/error² when one hit moves, and 2·kink/width² when all hits beyond a kink turn about it.
template <class Chi2>
void recoverBrokenLine(LinePoints& points, const Chi2& chi2WithShifts) {
    const auto pull = [&](Shifts shifts) {
        const double forward = chi2WithShifts(shifts);
        for (double& shift : shifts)
            shift = -shift;
        return (forward - chi2WithShifts(shifts)) / 4;
    };
    for (std::size_t k = 0; k < points.size(); ++k) {
        BrokenLinePoint& point = points[k];
        Shifts moved{};
        moved[k] = point.error;
        point.fitted = point.measured - point.error * pull(moved);
        Shifts turned{};
        for (std::size_t beyond = k + 1; beyond < points.size(); ++beyond)
            turned[beyond] = point.kinkSigma * (points[beyond].along - point.along);
        point.kink = point.kinkSigma * pull(turned);
    }
}

double kinkSigma(const Kinks& kinks, Index k, Index count) {
    return k > 0 && k + 1 < count ? std::sqrt(kinks.variance[k]) : 0;
}

LinePoints bendingPoints(const FitHits& hits, const FastFit& fast, const Kinks& kinks) {
    const double extraCurvature = fast.circle.k - fitBrokenCircle(hits, fast, kinks).circle.k;
    const double first = fast.places[0].arc;
    const double last = fast.places[hits.count - 1].arc;
    LinePoints points;
    for (Index k = 0; k < hits.count; ++k) {
        const CirclePlace& place = fast.places[k];
        points.push_back({.along = place.arc,
                          .measured = place.offset - extraCurvature / 2 * (place.arc - first) * (place.arc - last),
                          .error = std::sqrt(hits[k].varianceAlong(place.normal, 0)),
                          .kinkSigma = kinkSigma(kinks, k, hits.count) / fast.sinTheta});
    }
    recoverBrokenLine(points, [&](const Shifts& shifts) {
        FastFit shifted = fast;
        for (Index k = 0; k < hits.count; ++k)
            shifted.places[k].offset += shifts[k];
        return fitBrokenCircle(hits, shifted, kinks).chi2;
    });
    return points;
}

LinePoints risingPoints(const FitHits& hits, const FastFit& fast, const Kinks& kinks) {
    LinePoints points;
    for (Index k = 0; k < hits.count; ++k) {
        const CirclePlace& place = fast.places[k];
        points.push_back({.along = fast.along(place.arc, hits[k].z),
                          .measured = fast.across(place.arc - fast.places[0].arc, hits[k].z - hits[0].z),
                          .error = std::sqrt(fast.varianceAcross(hits[k], place)),
                          .kinkSigma = kinkSigma(kinks, k, hits.count)});
    }
    recoverBrokenLine(points, [&](const Shifts& shifts) {
        FitHits movedHits = hits;
        FastFit shifted = fast;
        for (Index k = 0; k < hits.count; ++k) {
            shifted.places[k].arc -= shifts[k] * fast.cosTheta;
            movedHits.hits[k].z += shifts[k] * fast.sinTheta;
        }
        return fitBrokenLine(movedHits, shifted, kinks).chi2;
    });
    return points;
}

} // namespace

struct FitInspector::State {
    std::shared_ptr<const Event> event;
    Settings settings; ///< keeps the field map alive for `tables`
    CutTables tables;
    Inspector inspector;

    bool canFit(std::span<const Index> hits) const {
        return hits.size() >= 3 &&
               std::ranges::all_of(hits, [&](Index hit) { return event->hits[hit].layer < tables.layers.size(); });
    }

    /// `chosen` gets the hits that the fits take.
    FitHits gather(std::span<const Index> hits, std::vector<Index>& chosen) const {
        const std::span modules = event->modules ? *event->modules : std::span<const Module>();
        const FitSource source{event->hits.data(), modules.data(), static_cast<Index>(modules.size()),
                               tables.layers.data(), tables.cuts.fit};
        FitHits gathered{};
        gatherFitHits(source, hits.size(), [&](Index k) { return hits[k]; }, gathered);
        for (Index j = 0; j < gathered.count; ++j)
            chosen.push_back(hits[fittedHit(j, gathered.count, hits.size())]);
        return gathered;
    }
};

FitInspector::FitInspector(std::shared_ptr<const Event> event, const Settings& settings) {
    CutTables tables = resolveCuts(*event->detector, settings);
    Inspector inspector(event, settings);
    m_state = std::make_unique<State>(State{std::move(event), settings, std::move(tables), std::move(inspector)});
}

FitInspector::~FitInspector() = default;

std::optional<Helix> FitInspector::fastFit(std::span<const Index> hits) const {
    if (!m_state->canFit(hits))
        return std::nullopt;
    std::vector<Index> chosen;
    const FitHits gathered = m_state->gather(hits, chosen);
    const FastFit fast(gathered);
    const auto f = [](double value) { return static_cast<float>(value); };
    const Helix helix{f(fast.circle.phi()),
                      f(fast.circle.tip()),
                      f(fast.circle.k / gathered.gevPerCm),
                      f(fast.cotTheta),
                      f(gathered[0].z - fast.places[0].arc * fast.cotTheta),
                      f(fast.circle.k)};
    if (!std::isfinite(helix.phi + helix.tip + helix.qOverPt + helix.cotTheta + helix.zip))
        return std::nullopt;
    return helix;
}

FitAnatomy FitInspector::anatomy(std::span<const Index> hits) const {
    FitAnatomy anatomy;
    anatomy.riemann = m_state->inspector.fit(hits, true);
    anatomy.brokenLine = m_state->inspector.fit(hits, false);
    anatomy.usesRiemann = m_state->settings.parameters.fit.useRiemannFit;
    if (!anatomy.riemann.valid() || !anatomy.brokenLine.valid())
        return anatomy;

    std::vector<Index> chosen;
    const FitHits gathered = m_state->gather(hits, chosen);
    const FastFit fast(gathered);
    const FitSetup& setup = m_state->tables.cuts.fit;
    const auto kinksBy = [&](auto evenMaterial) {
        return setup.useLayerMaterial ? moduleKinks(gathered, fast, setup) : evenMaterial(gathered, fast, setup);
    };
    const Circle circle = fitRiemannCircle(gathered, fast, kinksBy(riemannKinks)).circle;
    anatomy.plane = {circle.b.x(), circle.b.y(), circle.k / 2, circle.c};

    const Kinks kinks = kinksBy(brokenLineKinks<double>);
    const LinePoints bending = bendingPoints(gathered, fast, kinks);
    const LinePoints rising = risingPoints(gathered, fast, kinks);
    const Helix& helix = anatomy.inUse().helix;
    for (Index k = 0; k < gathered.count; ++k) {
        const FitHit& hit = gathered[k];
        const Vector3 position{static_cast<float>(hit.xy.x()), static_cast<float>(hit.xy.y()),
                               static_cast<float>(hit.z)};
        const double arc = helix.arcLengthTo(position);
        anatomy.hits.push_back({chosen[k], position, arc, hit.z - helix.zip - arc * helix.cotTheta,
                                rising[k].error / fast.sinTheta, bending[k], rising[k]});
    }
    return anatomy;
}

} // namespace tracklens
