#include "render/ColourModes.h"

#include "render/DisplayFilter.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

TrackColouring byVertex(const Snapshot& snapshot, const Palette& palette, const SceneOptions&) {
    return {[&](Index track) { return palette.vertex(snapshot.result->tracks[track].vertex); },
            {"Tracks from",
             {{"leading vertex", palette.vertex(0)},
              {"other vertices", palette.vertex(1), Glyph::Line, palette.vertex(2)},
              {"no vertex", palette.vertex(noIndex)}}}};
}

/// A logarithmic ramp; what lies beyond an end takes its colour.
TrackColouring byRamp(const Snapshot& snapshot, const Palette& palette, std::string title, double least, double most,
                      float (*valueOf)(const TrackFit&)) {
    Legend legend{.title = std::move(title), .continuous = true};
    for (int stop = 0; stop <= 8; ++stop)
        legend.entries.push_back({"", palette.ramp(stop / 8.0)});
    legend.entries.front().text = shortNumber(least);
    legend.entries[4].text = shortNumber(std::round(10 * std::sqrt(least * most)) / 10);
    legend.entries.back().text = "≥" + shortNumber(most);
    return {[&snapshot, &palette, least, most, valueOf](Index track) {
                const TrackFit& fit = snapshot.result->tracks[track].fit;
                return fit.valid() ? palette.ramp(std::log(valueOf(fit) / least) / std::log(most / least))
                                   : palette.faint;
            },
            legend};
}

/// The ramp spans all but the outer twentieths of the tracks. Its ends are round, so they seldom move during a drag.
TrackColouring byPt(const Snapshot& snapshot, const Palette& palette, const SceneOptions& options) {
    constexpr std::array ends{0.1, 0.2, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0};
    std::vector<double> pts;
    for (const Track& track : snapshot.result->tracks) {
        if ((options.qualities & bit(track.quality)) && track.fit.valid() && passesPt(track, options))
            pts.push_back(track.fit.helix.pt());
    }
    const auto nearestEnd = [&](std::size_t place) {
        std::ranges::nth_element(pts, pts.begin() + static_cast<std::ptrdiff_t>(place));
        return std::ranges::min(ends, {}, [&](double end) { return std::abs(std::log(end / pts[place])); });
    };
    const double least = pts.empty() ? 0.2 : nearestEnd(pts.size() / 20);
    const double most = pts.empty() ? 20 : nearestEnd(pts.size() - 1 - pts.size() / 20);
    return byRamp(snapshot, palette, "pT (GeV)", least, std::max(most, 2 * least),
                  [](const TrackFit& fit) { return fit.helix.pt(); });
}

TrackColouring byChi2(const Snapshot& snapshot, const Palette& palette, const SceneOptions&) {
    return byRamp(snapshot, palette, "χ²/ndof", 0.2, 20, [](const TrackFit& fit) { return fit.chi2; });
}

TrackColouring byCharge(const Snapshot& snapshot, const Palette& palette, const SceneOptions&) {
    return {[&](Index track) {
                const TrackFit& fit = snapshot.result->tracks[track].fit;
                return !fit.valid() ? palette.faint : fit.helix.charge() > 0 ? palette.orange : palette.skyBlue;
            },
            {"Charge", {{"positive", palette.orange}, {"negative", palette.skyBlue}}}};
}

TrackColouring byQuality(const Snapshot& snapshot, const Palette& palette, const SceneOptions&) {
    Legend legend{"Quality"};
    for (const Quality quality : allQualities)
        legend.entries.insert(legend.entries.begin(),
                              {std::string(qualityName(quality)), qualityColour(quality, palette)});
    return {[&](Index track) { return qualityColour(snapshot.result->tracks[track].quality, palette); }, legend};
}

TrackColouring byLayer(const Snapshot& snapshot, const Palette& palette, const SceneOptions&) {
    Legend legend{"Layer"};
    for (const Layer& layer : snapshot.event->detector->layers)
        legend.entries.push_back({layer.name, palette.category(legend.entries.size())});
    return {[&](Index track) {
                const Result& result = *snapshot.result;
                return palette.category(snapshot.event->hits[result.hitsOf(result.tracks[track]).front()].layer);
            },
            legend};
}

} // namespace

Rgba qualityColour(Quality quality, const Palette& palette) {
    return palette.ramp(static_cast<double>(quality) / static_cast<double>(Quality::HighPurity));
}

std::vector<ColourMode> standardColourModes() {
    return {{"vertex", "Vertex", byVertex},    {"pt", "pT", byPt},     {"charge", "Charge", byCharge},
            {"quality", "Quality", byQuality}, {"chi2", "χ²", byChi2}, {"layer", "Layer", byLayer}};
}

} // namespace tracklens
