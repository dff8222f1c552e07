#include "gui/features/analysis/Overlays.h"

#include "engine/analysis/Comparison.h"
#include "gui/model/Text.h"
#include "render/DisplayFilter.h"
#include "render/Shapes.h"

namespace tracklens::gui {

ColourMode truthColourMode(AnalysisState& analysis) {
    const auto make = [&analysis](const Snapshot& snapshot, const Palette& palette, const SceneOptions&) {
        const std::array colours{palette.skyBlue, palette.yellow, palette.purple}; // by TrackKind
        TrackColouring colouring{[colours, tracks = analysis.of(snapshot).matching().tracks](Index track) {
                                     return colours[static_cast<std::size_t>(tracks[track].kind)];
                                 },
                                 {"Truth"}};
        for (const TrackKind kind : {TrackKind::Matched, TrackKind::Fake, TrackKind::Duplicate})
            colouring.legend.entries.push_back(
                {std::string(trackKindName(kind)), colours[static_cast<std::size_t>(kind)]});
        return colouring;
    };
    return {"truth", "Truth", make, true};
}

void addLostParticles(Scene& scene, const Assessment& current, const Palette& palette, const Region& region,
                      const std::function<bool(Index)>& passes) {
    if (!current.isScored())
        return;
    const Snapshot& snapshot = current.snapshot();
    Collection paths{"lost particles", Shape::Lines, 2.2F};
    Collection hits{"hits of lost particles", Shape::Points, 5};
    std::size_t count = 0;
    for (const Index particle : current.truth()->selected()) {
        if (current.matching().trackOfParticle[particle] != noIndex || !passes(particle))
            continue;
        ++count;
        if (!region.contains(snapshot.event->truth.particles[particle].momentum))
            continue;
        const ObjectRef object{ObjectKind::Particle, particle};
        addPath(paths, particlePath(snapshot, particle), palette.vermilion, object);
        for (const Index hit : current.truth()->hitsOf(particle))
            hits.add({snapshot.hitPosition(hit)}, palette.vermilion, object);
    }
    scene.add(std::move(paths));
    scene.add(std::move(hits));
    scene.addToLegend("Particles", {groupedDigits(count) + " lost", palette.vermilion});
}

void addDifferences(Scene& scene, const Assessment& before, const Assessment& now, const TruthSelection& selection,
                    const Palette& palette, const SceneOptions& options) {
    constexpr std::size_t mostWhileThinned = 50;
    const Snapshot& baseline = before.snapshot();
    const Snapshot& current = now.snapshot();
    const TrackDifference tracks = compareTracks(*baseline.result, *current.result, selection.match.minQuality);
    const std::string title = baseline.result->imported ? "Against the other tracker" : "Since the baseline";
    const auto draw = [&](const std::string& name, const Snapshot& of, std::vector<Index> indices, Rgba colour,
                          Glyph glyph = Glyph::Line) {
        const std::size_t count = indices.size();
        // The automatic pT limit would hide just the soft tracks that most cuts act on.
        std::erase_if(indices, [&](Index index) {
            const Track& track = of.result->tracks[index];
            return track.hitCount == 0 || !isInRegion(of, track, options.region) ||
                   (!options.adaptive && !passesPt(track, options));
        });
        if (options.adaptive)
            thinOut(indices, mostWhileThinned);
        const bool isDashed = glyph == Glyph::Dashes;
        Collection lines{name, Shape::Lines, isDashed || indices.size() > 20 ? 1.2F : 2.6F};
        const Rgba shade = colour.withOpacity(std::clamp(8 / std::sqrt(indices.size() + 1.0), 0.3, 1.0));
        const double period = extentOfLayers(*of.event->detector).radius / 12;
        for (const Index track : indices) {
            if (isDashed)
                addDashes(lines, trackPath(of, track), period, shade);
            else
                addPath(lines, trackPath(of, track), shade,
                        &of == &current ? ObjectRef{ObjectKind::Track, track} : ObjectRef());
        }
        scene.add(std::move(lines));
        const std::string counted = count == 1 ? std::string(name).erase(name.find("s "), 1) : name;
        scene.addToLegend(title, {groupedDigits(count) + " " + counted +
                                      (indices.size() < count ? ", " + groupedDigits(indices.size()) + " drawn" : ""),
                                  colour, glyph});
    };
    if (before.isScored() && now.isScored()) {
        // The fakes of one side, or its tracks whose particle the other side lacks.
        const auto among = [](std::vector<Index> indices, const Assessment& own, const Assessment& other, bool fakes) {
            std::erase_if(indices, [&](Index track) {
                const TrackTruth& truth = own.matching().tracks[track];
                return fakes ? truth.kind != TrackKind::Fake
                             : truth.kind != TrackKind::Matched ||
                                   other.matching().trackOfParticle[truth.particle] != noIndex;
            });
            return indices;
        };
        draw("fakes removed", baseline, among(tracks.lost, before, now, true), palette.text, Glyph::Dashes);
        draw("fakes added", current, among(tracks.gained, now, before, true), palette.purple);
        draw("true tracks gained", current, among(tracks.gained, now, before, false), palette.green);
        draw("true tracks lost", baseline, among(tracks.lost, before, now, false), palette.vermilion);
    } else {
        draw("tracks removed", baseline, tracks.lost, palette.text, Glyph::Dashes);
        draw("tracks gained", current, tracks.gained, palette.green);
    }
    for (const VertexMove& move : compareVertices(*baseline.result, *current.result, selection.vertexWindow)) {
        if (move.before != 0)
            continue;
        const Vector3 at = outlineOf(baseline, {ObjectKind::Vertex, 0}).front();
        scene.labels.push_back({at, "led before", palette.text, bit(ViewKind::Space) | bit(ViewKind::RZ)});
    }
}

void addBaselineTracks(Scene& scene, const Snapshot& baseline, const QString& name, Quality minQuality,
                       const Palette& palette, const SceneOptions& options) {
    Collection lines{"tracks of the baseline", Shape::Lines, 1.4F};
    const double period = extentOfLayers(*baseline.event->detector).radius / 12;
    std::size_t counted = 0;
    std::size_t drawn = 0;
    for (Index index = 0; index < baseline.result->tracks.size(); ++index) {
        const Track& track = baseline.result->tracks[index];
        counted += track.quality >= minQuality ? 1 : 0;
        if (track.quality < minQuality || track.hitCount == 0 || !passesPt(track, options) ||
            !isInRegion(baseline, track, options.region))
            continue;
        ++drawn;
        addDashes(lines, trackPath(baseline, index), period, palette.text);
    }
    scene.add(std::move(lines));
    scene.addToLegend(name.toStdString(), {groupedDigits(drawn) + " of " + groupedDigits(counted) + " tracks",
                                           palette.text, Glyph::Dashes});
}

} // namespace tracklens::gui
