#include "render/ColourModes.h"

#include <cmath>

namespace tracklens {
namespace {

TrackColouring byVertex(const Snapshot& snapshot, const Palette& palette) {
    return {[&](Index track) { return palette.vertex(snapshot.result->tracks[track].vertex); },
            {"Vertex by Σ pT²",
             {{"leading", palette.vertex(0)},
              {"1, 5, 9…", palette.vertex(1)},
              {"2, 6, 10…", palette.vertex(2)},
              {"3, 7, 11…", palette.vertex(3)},
              {"4, 8, 12…", palette.vertex(4)},
              {"none", palette.vertex(noIndex)}}}};
}

/// A logarithmic ramp from `least` to 100 times that, labelled at each decade.
TrackColouring byDecades(const Snapshot& snapshot, const Palette& palette, std::string title, double least,
                         const std::array<const char*, 3>& labels, float (*valueOf)(const TrackFit&)) {
    Legend legend{.title = std::move(title), .continuous = true};
    for (int stop = 0; stop <= 8; ++stop)
        legend.entries.push_back({stop % 4 == 0 ? labels[stop / 4] : "", palette.ramp(stop / 8.0)});
    return {[&snapshot, &palette, least, valueOf](Index track) {
                const TrackFit& fit = snapshot.result->tracks[track].fit;
                return fit.valid() ? palette.ramp(std::log10(valueOf(fit) / least) / 2) : palette.faint;
            },
            legend};
}

TrackColouring byPt(const Snapshot& snapshot, const Palette& palette) {
    return byDecades(snapshot, palette, "pT (GeV)", 0.2, {"0.2", "2", "20"},
                     [](const TrackFit& fit) { return fit.helix.pt(); });
}

TrackColouring byChi2(const Snapshot& snapshot, const Palette& palette) {
    return byDecades(snapshot, palette, "χ²/ndof", 0.2, {"0.2", "2", "20"},
                     [](const TrackFit& fit) { return fit.chi2; });
}

TrackColouring byCharge(const Snapshot& snapshot, const Palette& palette) {
    return {[&](Index track) {
                const TrackFit& fit = snapshot.result->tracks[track].fit;
                return !fit.valid() ? palette.faint : fit.helix.charge() > 0 ? palette.orange : palette.skyBlue;
            },
            {"Charge", {{"positive", palette.orange}, {"negative", palette.skyBlue}}}};
}

TrackColouring byQuality(const Snapshot& snapshot, const Palette& palette) {
    Legend legend{"Quality"};
    for (const Quality quality : allQualities)
        legend.entries.insert(legend.entries.begin(),
                              {std::string(qualityName(quality)), qualityColour(quality, palette)});
    return {[&](Index track) { return qualityColour(snapshot.result->tracks[track].quality, palette); }, legend};
}

TrackColouring byLayer(const Snapshot& snapshot, const Palette& palette) {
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
    const std::array colours{palette.vermilion, palette.faint, palette.purple, palette.orange,
                             palette.yellow,    palette.green, palette.skyBlue};
    return colours[static_cast<std::size_t>(quality)];
}

std::vector<ColourMode> standardColourModes() {
    return {{"vertex", "Vertex", byVertex},    {"pt", "pT", byPt},     {"charge", "Charge", byCharge},
            {"quality", "Quality", byQuality}, {"chi2", "χ²", byChi2}, {"layer", "Layer", byLayer}};
}

} // namespace tracklens
