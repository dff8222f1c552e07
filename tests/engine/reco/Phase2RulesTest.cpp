// Each rule of the Phase-2 trigger against a plain version of it, written from docs/algorithms.md.

#include "engine/reco/Inspection.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/Phase2Event.h"

#include <map>
#include <numbers>
#include <set>

using namespace tracklens;
using namespace tracklens::test;

namespace {

using Path = std::vector<Index>; ///< of cells

const Hit& hitAt(Index hit) {
    return phase2Wedge()->hits[hit];
}

float radiusOf(const Hit& hit) {
    return std::sqrt(hit.position.x * hit.position.x + hit.position.y * hit.position.y);
}

bool isInWindows(const Hit& inner, const Hit& outer, Index pair, const CellParameters& p) {
    const bool inBarrel = phase2Wedge()->detector->layers[outer.layer].kind == LayerKind::Barrel;
    const auto within = [pair](float value, const std::vector<double>& min, const std::vector<double>& max) {
        return value >= static_cast<float>(min[pair]) && value <= static_cast<float>(max[pair]);
    };
    return within(inner.position.z, p.minZ, p.maxZ) && within(radiusOf(inner), p.minInnerR, p.maxInnerR) &&
           within(inBarrel ? outer.position.z : radiusOf(outer), p.minOuter, p.maxOuter) &&
           within(outer.position.z - inner.position.z, p.minDZ, p.maxDZ);
}

/// Twice the sine of the turn, over the chord.
double curvatureOf(const Cell& first, const Cell& second) {
    const Vector3& a = hitAt(first.inner).position;
    const Vector3& b = hitAt(first.outer).position;
    const Vector3& c = hitAt(second.outer).position;
    const auto distance = [](const Vector3& p, const Vector3& q) {
        return std::hypot(double{p.x} - q.x, double{p.y} - q.y);
    };
    const double turn = (double{b.x} - a.x) * (double{c.y} - b.y) - (double{b.y} - a.y) * (double{c.x} - b.x);
    return 2 * turn / (distance(a, b) * distance(b, c) * distance(a, c));
}

double lastCurvature(const CellGraph& graph, std::span<const Index> path) {
    return curvatureOf(graph.cells[path[path.size() - 2]], graph.cells[path.back()]);
}

/// The search as CMS runs it: outward from each starting cell.
class OutwardSearch {
public:
    std::set<Path> paths;

    OutwardSearch(const CellGraph& graph, const NtupletParameters& p) : m_graph(graph), m_p(p) {
        for (const Link& link : graph.links) {
            if (!graph.cells[link.inner].killed && !graph.cells[link.outer].killed)
                m_next[link.inner].push_back(link.outer);
        }
        for (const auto& [cell, next] : m_next) {
            if (p.pairStarts[graph.cells[cell].pair] != 0)
                extend({cell});
        }
    }

private:
    bool passes(const Path& longer) const {
        if (longer.size() < 3 || !m_p.doDCurvCut)
            return true;
        const double before = lastCurvature(m_graph, std::span(longer).first(longer.size() - 1));
        const double after = lastCurvature(m_graph, longer);
        const Index layer = hitAt(m_graph.cells[longer.back()].outer).layer;
        return std::abs(after - before) <= m_p.maxDCurv[layer] * std::abs(after + before) + m_p.floorDCurv[layer];
    }

    void extend(const Path& path) {
        bool wentOn = false;
        const auto next = m_next.find(path.back());
        for (const double skips : {0, 1}) {
            if (next == m_next.end() || (wentOn && path.size() > 1))
                break;
            for (const Index cell : next->second) {
                Path longer = path;
                longer.push_back(cell);
                if (m_p.skipsLayers[m_graph.cells[cell].pair] == skips && passes(longer)) {
                    wentOn = true;
                    extend(longer);
                }
            }
        }
        if (!wentOn && std::ssize(path) + 1 >= m_p.minHits)
            paths.insert(path);
    }

    const CellGraph& m_graph;
    const NtupletParameters& m_p;
    std::map<Index, std::vector<Index>> m_next;
};

std::map<Index, std::vector<const Track*>> tracksByCell(const Result& result) {
    std::map<Index, std::vector<const Track*>> onCell;
    for (const Track& track : result.tracks) {
        for (const Index cell : result.cellsOf(track))
            onCell[cell].push_back(&track);
    }
    return onCell;
}

Quality qualityByCuts(const Track& track) {
    const Helix& helix = track.fit.helix;
    if (track.fit.chi2 > (track.hitCount <= 4 ? 1.0F : track.hitCount == 5 ? 3.0F : 5.0F))
        return Quality::Strict;
    const bool isPure = helix.pt() >= 0.9F && std::abs(helix.tip) <= 0.3F && std::abs(helix.zip) <= 12;
    return isPure ? Quality::HighPurity : Quality::Tight;
}

bool areAlike(const TrackFit& a, const TrackFit& b) {
    const auto agree = [&](float Helix::* value, float TrackCovariance::* variance) {
        return std::pow(a.helix.*value - b.helix.*value, 2) <= 5 * (a.covariance.*variance + b.covariance.*variance);
    };
    return agree(&Helix::phi, &TrackCovariance::phi) && agree(&Helix::tip, &TrackCovariance::tip) &&
           agree(&Helix::qOverPt, &TrackCovariance::qOverPt) && agree(&Helix::cotTheta, &TrackCovariance::cotTheta) &&
           agree(&Helix::zip, &TrackCovariance::zip);
}

} // namespace

class Phase2RulesTest : public EngineFixture {
    Q_OBJECT

private slots:
    void initTestCase_data() { listBackends(); }
    void init() { startBackend(); }

    void cellBelongsToTheFirstListingThatItPasses() {
        // Pairs 5 and 35 both join TBPX3 to TBPS1; here their windows overlap.
        const Settings settings =
            phase2Settings({"minZ[35]=-5", "minOuter[35]=0", "minDZ[35]=0", "pairBuilt[7]=false"});
        Settings open = settings;
        applyAssignment(open.parameters, "doWindowCuts=false");
        const Inspector otherCuts(phase2Wedge(), open);
        const Detector& detector = *phase2Wedge()->detector;
        std::vector<std::vector<std::pair<double, Index>>> onLayer(detector.layers.size());
        for (Index hit = 0; hit < phase2Wedge()->hits.size(); ++hit)
            onLayer[hitAt(hit).layer].emplace_back(std::atan2(hitAt(hit).position.y, hitAt(hit).position.x), hit);

        std::map<std::pair<Index, Index>, Index> expected;
        std::size_t inBoth = 0;
        for (Index pair = 0; pair < detector.pairs.size(); ++pair) {
            const CellParameters& p = settings.parameters.cells;
            const double reach = p.pairBuilt[pair] != 0 ? (p.phiCuts[pair] + 2) * std::numbers::pi / 32768 : -1;
            for (const auto& [innerPhi, inner] : onLayer[detector.pairs[pair].inner]) {
                for (const auto& [outerPhi, outer] : onLayer[detector.pairs[pair].outer]) {
                    if (std::abs(innerPhi - outerPhi) <= reach && isInWindows(hitAt(inner), hitAt(outer), pair, p) &&
                        std::ranges::all_of(otherCuts.checkCell(inner, outer, pair), &CutCheck::passed))
                        inBoth += !expected.emplace(std::pair(inner, outer), pair).second;
                }
            }
        }
        std::map<std::pair<Index, Index>, Index> found;
        const Result result = run(phase2Wedge(), settings);
        for (const Cell& cell : result.graph->cells)
            QVERIFY(found.emplace(std::pair(cell.inner, cell.outer), cell.pair).second);
        QVERIFY(found == expected);
        QCOMPARE_GT(inBoth, 10U);
    }

    void fishboneGoesByLayer() {
        const Settings settings = phase2Settings();
        const Result result = run(phase2Wedge(), settings);
        std::map<Index, std::vector<Cell>> endingOn;
        for (const Cell& cell : result.graph->cells) {
            if (cell.linked)
                endingOn[cell.outer].push_back(cell);
        }
        std::size_t killed = 0;
        for (const auto& [hit, cells] : endingOn) {
            const Vector3 end = hitAt(hit).position;
            const auto from = [&](const Cell& cell) {
                const Vector3& at = hitAt(cell.inner).position;
                return std::array<double, 3>{at.x - end.x, at.y - end.y, at.z - end.z};
            };
            const auto dot = [](const auto& a, const auto& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; };
            const double own = settings.parameters.links.fishboneCuts[hitAt(hit).layer];
            for (const Cell& cell : cells) {
                double closest = 0; // of the longer cells from other modules of its layer
                for (const Cell& other : cells) {
                    if (hitAt(other.inner).layer != hitAt(cell.inner).layer ||
                        hitAt(other.inner).module == hitAt(cell.inner).module)
                        continue;
                    const auto a = from(cell);
                    const auto b = from(other);
                    if (dot(b, b) > dot(a, a))
                        closest = std::max(closest, dot(a, b) * dot(a, b) / (dot(a, a) * dot(b, b)));
                }
                // The engine has single precision.
                if (const double excess = closest - (own > 0 ? own : 0.99999); std::abs(excess) > 5e-7)
                    QCOMPARE(static_cast<bool>(cell.killed), excess > 0);
                killed += cell.killed;
            }
        }
        QCOMPARE_GT(killed, 100U);
    }

    void pathsEqualThoseOfAnOutwardSearch() {
        std::set<std::size_t> counts;
        for (const std::vector<std::string>& changes :
             std::vector<std::vector<std::string>>{{},
                                                   {"doDCurvCut=false"},
                                                   {"skipsLayers=false"},
                                                   {"doDCurvCut=false", "skipsLayers=false"},
                                                   {"pairStarts=true"}}) {
            const Settings settings = phase2Settings(changes);
            const Result result = run(phase2Wedge(), settings);
            std::set<Path> found;
            for (const Track& track : result.tracks)
                QVERIFY(found.emplace(result.cellsOf(track).begin(), result.cellsOf(track).end()).second);
            QVERIFY(found == OutwardSearch(*result.graph, settings.parameters.ntuplets).paths);
            counts.insert(found.size());
        }
        QCOMPARE(counts.size(), 5U);
    }

    void earlyDuplicatesCurveAlike() {
        const Result result = run(phase2Wedge(), phase2Settings());
        auto onCell = tracksByCell(result);
        std::size_t spared = 0;
        for (const Track& track : result.tracks) {
            const double own = lastCurvature(*result.graph, result.cellsOf(track));
            double least = INFINITY;
            for (const Index cell : result.cellsOf(track)) {
                for (const Track* other : onCell[cell]) {
                    if (other->layerCount > track.layerCount)
                        least = std::min(least, std::abs(own - lastCurvature(*result.graph, result.cellsOf(*other))));
                }
            }
            if (std::abs(least - 0.001) > 1e-6)
                QCOMPARE(track.quality == Quality::Edup, least < 0.001);
            spared += std::isfinite(least) && least > 0.001;
        }
        QCOMPARE_GT(spared, 10U);
        const Result all = run(phase2Wedge(), phase2Settings({"earlyDuplicateDCurv=0"}));
        QCOMPARE(std::ranges::count(all.tracks, Quality::Edup, &Track::quality), 0);
    }

    void qualitiesAndDuplicatesOnCells() {
        const Result result = run(phase2Wedge(), phase2Settings({"doSharedHitCut=false"}));
        auto onCell = tracksByCell(result);
        // Equal fits go by the order of the tracks.
        const auto order = [](const Track* track) {
            return std::tuple(-static_cast<int>(qualityByCuts(*track)), track->fit.chi2, track);
        };
        std::set<Quality> seen;
        for (const Track& track : result.tracks) {
            if (!track.fit.valid())
                continue;
            Quality expected = qualityByCuts(track);
            for (const Index cell : result.cellsOf(track)) {
                const Track* best = &track;
                for (const Track* other : onCell[cell]) {
                    if (!other->fit.valid())
                        continue;
                    if (order(other) < order(&track) && areAlike(track.fit, other->fit))
                        expected = Quality::Dup;
                    best = order(other) < order(best) ? other : best;
                }
                if (best->fit.chi2 < track.fit.chi2)
                    expected = std::min(expected, Quality::Loose);
            }
            QCOMPARE(track.quality, expected);
            QCOMPARE(track.fit.hitCount, std::min<Index>(track.hitCount, 6));
            seen.insert(expected);
        }
        QCOMPARE(seen.size(), 5U);
    }

    void everyRuleMattersAndCachedRunsEqualFreshOnes() {
        for (const char* preset : {"cms-phase2-trigger", "cms-phase2-best"}) {
            const Settings base =
                phase2Settings({"useLayerMaterial=true", "quintupletMaxChi2=3", "sextupletMaxChi2=5"}, preset);
            const Result before = run(phase2Wedge(), base);
            std::vector changes{"doWindowCuts=false",
                                "minInnerR=5",
                                "maxInnerR=10",
                                "minOuter=0",
                                "maxOuter=12",
                                "minDZ=0",
                                "maxDZ=9",
                                "pairBuilt[1]=false",
                                "pairStarts[4]=true",
                                "skipsLayers=false",
                                "fishboneCuts=0.9999",
                                "onlySameLayersFishbone=false",
                                "doDCurvCut=false",
                                "maxDCurv=0.01",
                                "floorDCurv=0.0001",
                                "maxFishboneHits=1",
                                "earlyDuplicatesByCurvature=false",
                                "earlyDuplicateDCurv=0.0001",
                                "maxFitHits=5",
                                "useUnfittedMaterial=false",
                                "quintupletMaxChi2=1",
                                "sextupletMaxChi2=1"};
            if (base.parameters.selector.use)
                changes = {"useSelector=false", "minScore=3", "maxSharedHits=2", "maxFitHits=5", "floorDCurv=0.0001"};
            else
                changes.push_back("compareAllParameters=false");
            for (const char* change : changes) {
                Settings settings = base;
                applyAssignment(settings.parameters, change);
                const Result cached = run(phase2Wedge(), settings);
                QVERIFY2(!firstDifference(cached, before).isEmpty(), change);
                const Result fresh = Pipeline({.backend = BackendChoice::Cpu, .threads = 1})
                                         .run(phase2Wedge(), settings, {.withGraph = true, .withSeeds = true});
                QVERIFY2(firstDifference(cached, fresh).isEmpty(), change);
                QVERIFY2(firstDifference(run(phase2Wedge(), base), before).isEmpty(), change);
            }
        }
    }
};

QTEST_APPLESS_MAIN(Phase2RulesTest)
#include "Phase2RulesTest.moc"
