// The tracks along the beam, the vertices and their order, and the result. Vertices need every track of the event, so
// these steps show them all, whatever the scope.

#include "engine/analysis/playback/Script.h"

#include <numeric>
#include <set>

namespace tracklens {
namespace {

bool passes(const std::vector<CutCheck>& checks) {
    return std::ranges::all_of(checks, &CutCheck::passed);
}

std::vector<Index> firstIndices(std::size_t count) {
    std::vector<Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

std::string methodText(const VertexParameters& cuts) {
    if (cuts.useMixture) {
        return "start a candidate every " + roundedText(cuts.seedSpacing) +
               " cm. All are fitted together, and those that explain too little are dropped or merged "
               "(vertex.minGain). A track joins a vertex that is at least " +
               roundedText(100 * cuts.minProbability) + " % likely";
    }
    return "are grouped if they lie within " + roundedText(cuts.eps) + " cm (vertex.eps)" +
           (cuts.usePeakSearch ? ", and each group is searched for peaks"
            : cuts.doSplitting ? ", and a group that fits badly is split"
                               : "");
}

class VertexSteps {
public:
    VertexSteps(Script& script, IndexSpan left)
        : m_script(script), m_vertices(script.result.vertices), m_all(script.keep(firstIndices(m_vertices.size()))),
          m_own(script.hasSubject() ? left : IndexSpan()) {
        // With the triplets that are lowered only later, for missing every vertex.
        m_tracks = script.keepIf(firstIndices(script.result.tracks.size()), [&](Index index) {
            const Track& track = script.track(index);
            return track.quality == Quality::HighPurity ||
                   (track.verdict == Verdict::FailedCut && passes(script.explainer.inspector().checkTrack(track)));
        });
        if (m_tracks.empty())
            return;
        const auto z = [&](Index track) { return script.track(track).fit.helix.zip; };
        const auto [lowest, highest] = std::ranges::minmax(m_tracks, {}, z);
        const float margin = 0.2F + 0.08F * (z(highest) - z(lowest));
        m_lowZ = z(lowest) - margin;
        m_highZ = z(highest) + margin;
    }

    void addClustering() {
        add("Tracks along the beam",
            "Each track is followed back to the beam. Here each of the event's " + counted(m_tracks.size(), "track") +
                " stands at its z, with its error, at the height of its pT. Those of one collision pile up.",
            {{StepItems::TracksOnBeam, StepRole::Kept, m_tracks}});
        const IndexSpan joined = m_script.keepIf(m_tracks, [&](Index track) { return vertexOf(track) != noIndex; });
        const IndexSpan alone = m_script.keepIf(m_tracks, [&](Index track) { return vertexOf(track) == noIndex; });
        const std::vector<StepGroup> groups{{StepItems::TracksOnBeam, StepRole::Context, alone, "in no vertex"},
                                            {StepItems::TracksOnBeam, StepRole::ByVertex, joined},
                                            {StepItems::Vertices, StepRole::ByVertex, m_all}};
        const VertexParameters& cuts = m_script.parameters.vertex;
        add("Clustering in z",
            "Tracks of at least " + counted(cuts.minLayers, "layer") + " and " + roundedText(cuts.ptMin) + " GeV " +
                methodText(cuts) + ". That gives " + counted(m_vertices.size(), "vertex", "vertices") + ", with " +
                counted(joined.size(), "track") + ".",
            groups);
        if (m_vertices.empty())
            return;
        const Index own = m_script.example == noIndex ? noIndex : vertexOf(m_script.example);
        const bool isOwn = m_script.hasSubject() && own != noIndex;
        const Vertex& vertex = m_vertices[isOwn ? own : 0];
        PlaybackStep& step =
            add(isOwn ? "Its vertex" : "One vertex, closely",
                std::string(cuts.useMixture ? "A vertex is the mean of the z of the tracks around it, each weighted by "
                                              "its precision and by the chance that it belongs there."
                                            : "A vertex is the weighted mean of its tracks' z.") +
                    " This one has " + counted(vertex.ndof + 1, "track") + ", which place it at z = " +
                    roundedText(vertex.z) + " cm to within " + roundedText(1e4 * vertex.sigmaZ) + " µm.",
                groups);
        constexpr float reach = 0.3F; // cm
        step.lowZ = vertex.z - reach;
        step.highZ = vertex.z + reach;
        addSort(joined);
    }

    /// Returns the tracks that are left.
    IndexSpan addTripletCheck(IndexSpan tracks) {
        const auto points = [&](Index track) {
            return passes(m_script.explainer.inspector().checkTrack(m_script.track(track), m_script.result));
        };
        const IndexSpan gone = m_script.keepIf(tracks, std::not_fn(points));
        if (gone.empty())
            return tracks;
        const IndexSpan left = m_script.keepIf(tracks, points);
        add("Triplets must point at a vertex",
            "Three hits line up by chance more often than four, but then seldom point at a collision "
            "(tripletMaxVertexDistance). That removes " +
                counted(gone.size(), "track") + " and leaves " + counted(left.size(), "track") + m_script.where() + ".",
            {{StepItems::TracksOnBeam, StepRole::Kept, left, "left"},
             {StepItems::Vertices, StepRole::ByVertex, m_all},
             {StepItems::TracksOnBeam, StepRole::Rejected, gone, "removed"}});
        return left;
    }

private:
    Index vertexOf(Index track) const { return m_script.track(track).vertex; }

    void addSort(IndexSpan joined) {
        add("Σ pT² of each vertex",
            "Most collisions are soft, and the one of interest throws out hard tracks. So each vertex sums the squares "
            "of its tracks' pT, each " +
                std::string(m_script.parameters.vertex.useMixture ? "lowered by twice its error and " : "") +
                "capped at " + roundedText(m_script.parameters.vertex.ptMax) + " GeV so that one fake cannot win.",
            {{StepItems::TracksOnBeam, StepRole::Context, joined},
             {StepItems::VertexSums, StepRole::Fresh, m_all, "stems to √Σ pT²"}});
        add("The vertices are sorted",
            "The largest sum comes first: vertex 0, with " + roundedText(m_vertices[0].sumPt2) + " GeV²" +
                (m_vertices.size() > 1 ? " against " + roundedText(m_vertices[1].sumPt2) + " GeV² for the next" : "") +
                ", is taken for the hard collision.",
            {{StepItems::TracksOnBeam, StepRole::Context, joined},
             {StepItems::TracksOnBeam, StepRole::ByVertex,
              m_script.keepIf(joined, [&](Index track) { return vertexOf(track) == 0; })},
             {StepItems::VertexRanks, StepRole::ByVertex, m_all}});
    }

    PlaybackStep& add(std::string title, std::string sentence, std::vector<StepGroup> groups) {
        groups.push_back({StepItems::TracksOnBeam, StepRole::Subject, m_own, "on its hits"});
        PlaybackStep& step = m_script.add(Chapter::Vertices, std::move(title), std::move(sentence), std::move(groups));
        step.view = StepView::BeamLine;
        step.lowZ = m_lowZ;
        step.highZ = m_highZ;
        return step;
    }

    Script& m_script;
    const std::vector<Vertex>& m_vertices;
    IndexSpan m_all;
    IndexSpan m_own;
    IndexSpan m_tracks;
    float m_lowZ = 0;
    float m_highZ = 0;
};

void addResult(Script& script, IndexSpan left) {
    std::set<Index> reached;
    for (const Index track : left)
        reached.insert(script.track(track).vertex);
    const bool isWholeEvent = script.where().empty();
    const IndexSpan vertices = script.keepIf(firstIndices(script.result.vertices.size()),
                                             [&](Index vertex) { return isWholeEvent || reached.contains(vertex); });
    script.add(Chapter::Result, "The result",
               script.hasSubject()
                   ? script.explainer.explain(script.subject()).reason
                   : "From " + counted(script.hits.size(), "hit") + script.where() + ", by way of " +
                         counted(script.cells.size(), "cell") + " and " + counted(script.ntuplets.size(), "n-tuplet") +
                         ", to " + counted(left.size(), "high-purity track") + " and " +
                         counted(vertices.size(), "vertex", "vertices") + ".",
               {script.backdrop(),
                {StepItems::Tracks, StepRole::ByVertex, left},
                {StepItems::Vertices, StepRole::ByVertex, vertices}});
}

} // namespace

void addVertexAndResultSteps(Script& script, IndexSpan left) {
    if (!left.empty()) {
        VertexSteps steps(script, left);
        steps.addClustering();
        left = steps.addTripletCheck(left);
    }
    addResult(script, left);
}

} // namespace tracklens
