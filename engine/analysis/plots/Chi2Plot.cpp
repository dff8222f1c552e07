#include "engine/analysis/plots/Candidates.h"
#include "engine/analysis/plots/CutHistograms.h"

#include <algorithm>

namespace tracklens {
namespace {

/// The largest χ² per degree of freedom that every cut on it lets a track have; those cuts grow with it.
std::optional<double> largestChi2(const Inspector& inspector, Track track, double pt) {
    track.fit.helix.qOverPt = static_cast<float>(1 / pt);
    track.fit.chi2 = 1;
    const std::vector<CutCheck> atOne = inspector.checkTrack(track);
    track.fit.chi2 = 2;
    const std::vector<CutCheck> atTwo = inspector.checkTrack(track);
    std::optional<double> largest;
    for (std::size_t k = 0; k < std::min(atOne.size(), atTwo.size()); ++k) {
        if (const double slope = atTwo[k].value - atOne[k].value; slope > 0 && atOne[k].isUpperLimit) {
            const double chi2 = 1 + (atOne[k].limit - atOne[k].value) / slope;
            largest = std::min(largest.value_or(chi2), chi2);
        }
    }
    return largest;
}

} // namespace

Plot chi2Plot(const InspectedRun& run) {
    constexpr std::size_t mostDots = 6000;
    const Binning pts{0.2, 50, 80, true};
    Plot plot{"χ² against pT", "pT (GeV)", "χ² per degree of freedom", pts.low, pts.high, true, true};
    const bool withTruth = run.truth != nullptr;
    plot.series = {
        {withTruth ? "fake" : "failing", SeriesStyle::Dots, withTruth ? SeriesRole::Fake : SeriesRole::Failing},
        {withTruth ? "true" : "passing", SeriesStyle::Dots, withTruth ? SeriesRole::True : SeriesRole::Passing}};
    const Inspector inspector(run.event, run.settings);
    const std::vector<Track>& tracks = run.result->tracks;
    const std::size_t stride = run.result->stage(Stage::Fit).count / mostDots + 1;
    for (std::size_t k = 0; k < tracks.size(); k += stride) {
        const TrackFit& fit = tracks[k].fit;
        if (!fit.valid())
            continue;
        const bool isGood = withTruth
                                ? originOf(run, run.result->hitsOf(tracks[k])) != Origin::Fake
                                : fit.chi2 <= largestChi2(inspector, tracks[k], fit.helix.pt()).value_or(fit.chi2);
        constexpr double leastShown = 0.01;
        plot.series[isGood].points.push_back(PlotPoint::exact(fit.helix.pt(), std::max<double>(fit.chi2, leastShown)));
    }
    for (const int hits : {3, 4}) {
        const auto model = std::ranges::find_if(tracks, [&](const Track& track) {
            return track.fit.valid() && track.hitCount == hits && track.layerCount == hits;
        });
        if (model == tracks.end())
            continue;
        PlotSeries curve{"cut, " + std::to_string(hits) + " hits", SeriesStyle::Curve, SeriesRole::Limit};
        for (int step = 0; step <= pts.count; ++step) {
            if (const auto chi2 = largestChi2(inspector, *model, pts.valueAt(step)))
                curve.points.push_back(PlotPoint::exact(pts.valueAt(step), *chi2));
        }
        plot.series.push_back(std::move(curve));
    }
    return plot;
}

} // namespace tracklens
