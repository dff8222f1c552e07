#include "engine/analysis/debug/StageDifference.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace tracklens {
namespace {

/// By the rows of counterTable.
constexpr std::array<Stage, counterTable.size()> counterStages{
    Stage::Hits,     Stage::Hits,     Stage::Cells,    Stage::Ntuplets, Stage::Fit,      Stage::Quality, Stage::Quality,
    Stage::Ntuplets, Stage::Ntuplets, Stage::Ntuplets, Stage::Links,    Stage::Ntuplets, Stage::Links};

template <class Value>
std::string textOf(const Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
        return value ? "yes" : "no";
    } else if constexpr (std::is_same_v<Value, Quality>) {
        return std::string(qualityName(value));
    } else if constexpr (std::is_same_v<Value, Verdict>) {
        constexpr std::array names{"kept",
                                   "shorter on a cell",
                                   "fit failed",
                                   "failed a cut",
                                   "late fishbone",
                                   "duplicate on a cell",
                                   "worse on a cell",
                                   "duplicate on a hit",
                                   "shorter on a hit",
                                   "triplet on a hit",
                                   "hits taken"};
        return names.at(static_cast<std::size_t>(value));
    } else if constexpr (std::is_same_v<Value, float>) {
        std::array<char, 32> digits{};
        return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
    } else {
        return std::is_same_v<Value, Index> && std::uint64_t{value} == noIndex ? "none" : std::to_string(value);
    }
}

/// Keeps the first difference that it is shown.
class Finder {
public:
    Stage stage = Stage::Hits;
    std::optional<StageDifference> found;

    template <class Value>
    void check(std::string_view what, Value first, Value second) {
        bool same = first == second;
        if constexpr (std::is_same_v<Value, float>)
            same = std::bit_cast<std::uint32_t>(first) == std::bit_cast<std::uint32_t>(second);
        if (!found && !same)
            found = {stage, "the " + std::string(what), textOf(first), textOf(second)};
    }

    /// Calls `compare` on the elements in the same places, and then compares the lengths. `hitsAt` gives the hits of
    /// an element of the first list, or of the second where the first has ended.
    template <class Element>
    void checkEach(const std::string& noun, const std::vector<Element>& first, const std::vector<Element>& second,
                   const auto& compare, const auto& hitsAt) {
        const std::size_t common = std::min(first.size(), second.size());
        for (std::size_t k = 0; k < common && !found; ++k) {
            compare(first[k], second[k]);
            if (found) {
                found->what += " of " + noun + " " + std::to_string(k);
                found->hits = hitsAt(k, false);
            }
        }
        if (!found && first.size() != second.size())
            found = {stage, noun + " " + std::to_string(common), first.size() > common ? "present" : "missing",
                     second.size() > common ? "present" : "missing", hitsAt(common, second.size() > common)};
    }

    void checkFit(const TrackFit& a, const TrackFit& b) {
        check("number of fitted hits", a.hitCount, b.hitCount);
        check("φ", a.helix.phi, b.helix.phi);
        check("TIP", a.helix.tip, b.helix.tip);
        check("q/pT", a.helix.qOverPt, b.helix.qOverPt);
        check("cot θ", a.helix.cotTheta, b.helix.cotTheta);
        check("ZIP", a.helix.zip, b.helix.zip);
        check("curvature", a.helix.curvature, b.helix.curvature);
        check("χ²", a.chi2, b.chi2);
        check("variance of φ", a.covariance.phi, b.covariance.phi);
        check("covariance of φ and TIP", a.covariance.phiTip, b.covariance.phiTip);
        check("covariance of φ and q/pT", a.covariance.phiQOverPt, b.covariance.phiQOverPt);
        check("variance of TIP", a.covariance.tip, b.covariance.tip);
        check("covariance of TIP and q/pT", a.covariance.tipQOverPt, b.covariance.tipQOverPt);
        check("variance of q/pT", a.covariance.qOverPt, b.covariance.qOverPt);
        check("variance of cot θ", a.covariance.cotTheta, b.covariance.cotTheta);
        check("covariance of cot θ and ZIP", a.covariance.cotThetaZip, b.covariance.cotThetaZip);
        check("variance of ZIP", a.covariance.zip, b.covariance.zip);
    }

    void checkQuality(const Track& a, const Track& b) {
        check("quality", a.quality, b.quality);
        check("verdict", a.verdict, b.verdict);
        check("score", a.score, b.score);
    }

    void checkVertex(const Vertex& a, const Vertex& b) {
        check("ndof", a.ndof, b.ndof);
        check("z", a.z, b.z);
        check("error of z", a.sigmaZ, b.sigmaZ);
        check("χ²", a.chi2, b.chi2);
        check("Σ pT²", a.sumPt2, b.sumPt2);
    }

    void checkSeed(const Seed& a, const Seed& b) {
        constexpr std::array names{"loc0", "loc1", "φ", "θ", "q/p", "time"};
        check("validity", a.valid, b.valid);
        for (std::size_t k = 0; k < names.size(); ++k) {
            check(names[k], a.parameters[k], b.parameters[k]);
            check(std::string("variance of ") + names[k], a.variances[k], b.variances[k]);
        }
        for (float Vector3::* axis : {&Vector3::x, &Vector3::y, &Vector3::z}) {
            check("position", a.position.*axis, b.position.*axis);
            check("field", a.field.*axis, b.field.*axis);
        }
    }

    std::optional<StageDifference> foundIn(const std::string& name) {
        if (found)
            found->what += " of " + name;
        return found;
    }
};

class ResultComparison : Finder {
public:
    ResultComparison(const Result& first, const Result& second) : m_first(first), m_second(second) {}

    std::optional<StageDifference> run() {
        for (const Stage each : allStages) {
            stage = each;
            compareObjects();
            // A triplet's quality depends on the vertices, and so does this count.
            if (stage == Stage::Vertices)
                check("number of highPurity tracks", m_first.stage(Stage::Quality).count,
                      m_second.stage(Stage::Quality).count);
            if (stage != Stage::Quality)
                check("count", m_first.stage(stage).count, m_second.stage(stage).count);
            for (std::size_t k = 0; k < counterTable.size(); ++k) {
                if (const CounterSpec& counter = counterTable[k]; counterStages[k] == stage)
                    check("counter " + std::string(counter.name), m_first.counters.*counter.member,
                          m_second.counters.*counter.member);
            }
        }
        return found;
    }

private:
    void compareObjects() {
        switch (stage) {
        case Stage::Hits:
            return;
        case Stage::Cells:
            return eachCell([&](const Cell& a, const Cell& b) {
                check("index of the outer hit", a.outer, b.outer);
                check("index of the inner hit", a.inner, b.inner);
                check("layer pair", a.pair, b.pair);
            });
        case Stage::Links:
            return compareLinks();
        case Stage::Ntuplets:
            return compareNtuplets();
        case Stage::Fit:
            return eachTrack([&](const Track& a, const Track& b) { checkFit(a.fit, b.fit); });
        case Stage::Quality:
            return eachTrack([&](const Track& a, const Track& b) {
                checkQuality(a, b);
                check("rival", a.rival, b.rival);
            });
        case Stage::Vertices:
            checkEach(
                "vertex", m_first.vertices, m_second.vertices,
                [&](const Vertex& a, const Vertex& b) { checkVertex(a, b); },
                [](std::size_t, bool) { return std::vector<Index>(); });
            eachTrack([&](const Track& a, const Track& b) { check("vertex", a.vertex, b.vertex); });
            return checkEach(
                "seed", m_first.seeds, m_second.seeds, [&](const Seed& a, const Seed& b) { checkSeed(a, b); },
                [this](std::size_t k, bool inSecond) { return hitsOfTrack(k, inSecond); });
        }
    }

    void compareLinks() {
        if (!hasGraphs())
            return;
        checkEach(
            "link", m_first.graph->links, m_second.graph->links,
            [&](const Link& a, const Link& b) {
                check("outer cell", a.outer, b.outer);
                check("inner cell", a.inner, b.inner);
            },
            [this](std::size_t k, bool inSecond) {
                const CellGraph& graph = *(inSecond ? m_second : m_first).graph;
                const Cell& inner = graph.cells.at(graph.links[k].inner);
                return std::vector{inner.inner, inner.outer, graph.cells.at(graph.links[k].outer).outer};
            });
        eachCell([&](const Cell& a, const Cell& b) {
            check("mark \"linked\"", a.linked, b.linked);
            // Only the late fishbone leaves a killed cell on a track.
            if (!a.onTrack || !b.onTrack)
                check("mark \"killed\"", a.killed, b.killed);
        });
    }

    void compareNtuplets() {
        eachTrack([&](const Track& a, const Track& b) {
            check("number of layers", a.layerCount, b.layerCount);
            check("number of hits", a.hitCount, b.hitCount);
            check("place in the list of hits", a.firstHit, b.firstHit);
            for (std::size_t k = 0; k < a.hitCount && !found; ++k)
                check("index of a hit", m_first.hitsOf(a)[k], m_second.hitsOf(b)[k]);
            for (std::size_t k = 0; k + 1 < a.layerCount && !found && hasGraphs(); ++k)
                check("index of a cell", m_first.cellsOf(a)[k], m_second.cellsOf(b)[k]);
        });
        eachCell([&](const Cell& a, const Cell& b) {
            check("mark \"on a track\"", a.onTrack, b.onTrack);
            check("mark \"killed\"", a.killed, b.killed);
        });
    }

    bool hasGraphs() const { return m_first.graph && m_second.graph; }

    void eachCell(const auto& compare) {
        if (!hasGraphs())
            return;
        checkEach("cell", m_first.graph->cells, m_second.graph->cells, compare, [this](std::size_t k, bool inSecond) {
            const Cell& cell = (inSecond ? m_second : m_first).graph->cells[k];
            return std::vector{cell.inner, cell.outer};
        });
    }

    void eachTrack(const auto& compare) {
        checkEach("track", m_first.tracks, m_second.tracks, compare,
                  [this](std::size_t k, bool inSecond) { return hitsOfTrack(k, inSecond); });
    }

    std::vector<Index> hitsOfTrack(std::size_t track, bool inSecond) const {
        const Result& result = inSecond ? m_second : m_first;
        const std::span<const Index> hits = result.hitsOf(result.tracks.at(track));
        return {hits.begin(), hits.end()};
    }

    const Result& m_first;
    const Result& m_second;
};

} // namespace

std::string StageDifference::text(const Event& event, std::string_view inFirst, std::string_view inSecond) const {
    std::string ids;
    for (const Index hit : hits) {
        if (hit < event.hitIds.size())
            ids += " " + std::to_string(event.hitIds[hit]);
    }
    return std::string(stageName(stage)) + ": " + what + (ids.empty() ? "" : " (hits" + ids + ")") + " is " + first +
           " " + std::string(inFirst) + " and " + second + " " + std::string(inSecond);
}

std::optional<StageDifference> compareStages(const Result& first, const Result& second) {
    return ResultComparison(first, second).run();
}

std::optional<StageDifference> compareTrack(const Track& first, const Track& second, const std::string& name) {
    Finder finder{Stage::Quality, {}};
    // A track that is removed early has no fit, so the quality tells more.
    finder.checkQuality(first, second);
    finder.stage = Stage::Fit;
    finder.checkFit(first.fit, second.fit);
    return finder.foundIn(name);
}

std::optional<StageDifference> compareVertex(const Vertex& first, const Vertex& second, const std::string& name) {
    Finder finder{Stage::Vertices, {}};
    finder.checkVertex(first, second);
    return finder.foundIn(name);
}

} // namespace tracklens
