#include "gui/features/analysis/Overlays.h"

#include "engine/analysis/Comparison.h"
#include "gui/model/Text.h"
#include "render/DisplayFilter.h"
#include "render/Shapes.h"

namespace tracklens::gui {

ColourMode truthColourMode(AnalysisState& analysis) {
    const auto make = [&analysis](const Snapshot& snapshot, const Palette& palette) {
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

void addLostParticles(Scene& scene, const Assessment& current, const Palette& palette, const Region& region) {
    if (!current.isScored())
        return;
    const Snapshot& snapshot = current.snapshot();
    Collection paths{"lost particles", Shape::Lines, 2.2F};
    Collection hits{"hits of lost particles", Shape::Points, 5};
    std::size_t count = 0;
    for (const Index particle : current.truth()->selected()) {
        if (current.matching().trackOfParticle[particle] != noIndex)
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
    scene.legends.push_back({"Particles", {{groupedDigits(count) + " lost", palette.vermilion}}, false, spatialViews});
}

void addDifferences(Scene& scene, const Snapshot& baseline, const Snapshot& current, const TruthSelection& selection,
                    const Palette& palette, const Region& region) {
    const TrackDifference tracks = compareTracks(*baseline.result, *current.result, selection.match.minQuality);
    const Rgba lostColour = palette.vermilion;
    const float width = tracks.gained.size() + tracks.lost.size() <= 100 ? 2.2F : 1.2F;
    Collection lost{"tracks lost", Shape::Lines, width};
    Collection gained{"tracks gained", Shape::Lines, width};
    for (const Index track : tracks.lost) {
        if (isInRegion(baseline, baseline.result->tracks[track], region))
            addPath(lost, trackPath(baseline, track), lostColour);
    }
    for (const Index track : tracks.gained) {
        if (isInRegion(current, current.result->tracks[track], region))
            addPath(gained, trackPath(current, track), palette.green, {ObjectKind::Track, track});
    }
    scene.add(std::move(lost));
    scene.add(std::move(gained));

    constexpr Index leadingRanks = 8;
    Collection vertices{"vertices re-ranked", Shape::Points, 9};
    for (const VertexMove& move : compareVertices(*baseline.result, *current.result, selection.vertexWindow)) {
        if (std::min(move.before, move.after) >= leadingRanks)
            break;
        const bool exists = move.after != noIndex;
        const ObjectRef vertex{ObjectKind::Vertex, exists ? move.after : move.before};
        const Vector3 at = outlineOf(exists ? current : baseline, vertex).front();
        const Rgba colour = move.after < move.before ? palette.green : lostColour;
        const auto rank = [](Index index) { return index == noIndex ? std::string("none") : std::to_string(index); };
        vertices.add({at}, colour, exists ? vertex : ObjectRef{});
        scene.labels.insert(scene.labels.begin(), {at, "vertex " + rank(move.before) + " → " + rank(move.after),
                                                   palette.selection, bit(ViewKind::Space) | bit(ViewKind::RZ)});
    }
    scene.add(std::move(vertices));
    scene.legends.push_back({"Since the baseline",
                             {{groupedDigits(tracks.gained.size()) + " tracks gained", palette.green},
                              {groupedDigits(tracks.lost.size()) + " lost", lostColour}},
                             false,
                             spatialViews});
}

TableSpec particleTable(AnalysisState& analysis) {
    const auto fact = [&analysis](auto member) {
        return [&analysis, member](const Snapshot& snapshot, Index row) {
            return static_cast<double>(analysis.of(snapshot).truth()->facts(row).*member);
        };
    };
    const auto ofParticle = [](double (*value)(const Particle&)) {
        return [value](const Snapshot& snapshot, Index row) { return value(snapshot.event->truth.particles[row]); };
    };
    const auto track = [&analysis](const Snapshot& snapshot, Index row) {
        const Index found = analysis.of(snapshot).matching().trackOfParticle[row];
        return found == noIndex ? NAN : static_cast<double>(found);
    };
    // Only the selected particles are explained in bulk; a click explains any other.
    const auto fate = [&analysis, track](const Snapshot& snapshot, Index row) {
        const Explanation* loss = analysis.of(snapshot).lossOf(row);
        return loss ? double(loss->stage()) : std::isnan(track(snapshot, row)) ? NAN : double(LossStage::Found);
    };
    const auto lossText = [&analysis](std::string Explanation::* member) {
        return [&analysis, member](const Snapshot& snapshot, Index row) {
            const Explanation* loss = analysis.of(snapshot).lossOf(row);
            return loss ? toQString(loss->*member) : QString();
        };
    };
    const auto id = [](const Snapshot& snapshot, Index row) {
        return QString::number(snapshot.event->truth.particles[row].id);
    };
    QStringList fates;
    for (int stage = 0; stage <= static_cast<int>(LossStage::Found); ++stage)
        fates << toQString(lossStageName(static_cast<LossStage>(stage)));
    return {
        .id = "particles",
        .title = "Particles",
        .kind = ObjectKind::Particle,
        .rowCount =
            [&analysis](const Snapshot& snapshot) {
                return analysis.of(snapshot).isScored() ? snapshot.event->truth.particles.size() : 0;
            },
        .columns = {{"particle_id", "Particle", 0, ofParticle([](const Particle& p) { return double(p.id); }), {}, id},
                    {"fate", "Fate", 0, fate, fates},
                    {"cause", "Cause", 0, fate, {}, lossText(&Explanation::cause)},
                    {"pt_gev", "pT (GeV)", 3, fact(&ParticleFacts::pt)},
                    {"eta", "η", 3, fact(&ParticleFacts::eta)},
                    {"phi", "φ", 3, fact(&ParticleFacts::phi)},
                    {"charge", "q", 0, ofParticle([](const Particle& p) { return double(p.charge); })},
                    {"layers", "Layers", 0, fact(&ParticleFacts::layerCount)},
                    {"collision", "Collision", 0,
                     ofParticle([](const Particle& p) { return p.collision() == 0 ? NAN : double(p.collision()); })},
                    {"track", "Track", 0, track},
                    {"selected", "Selected", 0, fact(&ParticleFacts::selected), {"no", "yes"}}},
        .filter = "selected = yes",
        .sortColumn = 1,
        .example = "fate < found  pt > 2, or a cut's name"};
}

} // namespace tracklens::gui
