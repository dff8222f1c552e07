#include "tests/support/EngineFixture.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

const std::vector<std::string> clusterers{"vertex.useDensity=true", "vertex.useDBSCAN=true",
                                          "vertex.useIterative=true"};

/// Tracks that are too far apart to be confused, with precise hits.
class Collisions {
public:
    void add(float z, float pt = 10, int count = 1) {
        for (int k = 0; k < count; ++k, ++m_count)
            m_toy.addTrack(makeHelix(1 / pt, 2.39996F * m_count, m_slopes * (m_count % 21 - 10), z));
    }

    void spreadInEta() { m_slopes = 0.1F; }
    std::shared_ptr<const Event> event() const { return m_toy.event(); }

private:
    ToyEvent m_toy;
    int m_count = 0;
    float m_slopes = 0;
};

} // namespace

class VertexTest : public EngineFixture {
    Q_OBJECT

private slots:
    void initTestCase_data() { listBackends(); }
    void init() { startBackend(); }

    void tracksAtOneZMakeOneVertex() {
        Collisions collisions;
        collisions.add(1.5F, 10, 5);
        for (const std::string& clusterer : clusterers) {
            const Result result = run(collisions.event(), cmsSettings({clusterer}));
            QCOMPARE(result.vertices.size(), 1U);
            QCOMPARE(result.vertices[0].z, 1.5F);
            QCOMPARE(result.vertices[0].ndof, 4U);
            QVERIFY(result.vertices[0].sigmaZ > 1e-4 && result.vertices[0].sigmaZ < 1e-2);
        }
    }

    void wideEpsFindsDistantNeighbours() {
        Collisions collisions;
        for (const float z : {-0.3F, 0.0F, 0.3F})
            collisions.add(z, 0.9F);
        const auto densest = [&](const char* eps) {
            return run(collisions.event(),
                       cmsSettings({eps, "vertex.useDBSCAN=true", "vertex.minT=1", "vertex.maxChi2ForFirstFit=10000",
                                    "vertex.maxChi2ForFinalFit=10000"}))
                .vertices;
        };
        QVERIFY(densest("vertex.eps=0.25").empty());
        QCOMPARE(densest("vertex.eps=0.5").size(), 1U);
        QCOMPARE(densest("vertex.eps=0.5")[0].ndof, 2U);
    }

    void largeMergedGroupsAreSplit() {
        Collisions collisions;
        collisions.spreadInEta();
        collisions.add(-0.01F, 10, 300);
        collisions.add(0.01F, 10, 300);
        const std::vector<std::string> merging{"minHitsPerNtuplet=4", "vertex.chi2max=1000"};
        Settings settings = cmsSettings(merging);
        const std::vector<Vertex> split = run(collisions.event(), settings).vertices;
        QCOMPARE(split.size(), 2U);
        QCOMPARE_LT(std::abs(std::abs(split[0].z - split[1].z) - 0.02), 1e-4);
        QCOMPARE(split[0].ndof + split[1].ndof + 2, 600U);
        settings.parameters.vertex.doSplitting = false;
        QCOMPARE(run(collisions.event(), settings).vertices.size(), 1U);
    }

    void closeSumsAreOrderedExactly() {
        for (const float side : {1.0F, -1.0F}) {
            Collisions collisions;
            collisions.add(side, std::sqrt(100.1F / 4), 4);
            collisions.add(-side, std::sqrt(100.4F / 4), 4);
            const Result result = run(collisions.event());
            QCOMPARE(result.vertices.size(), 2U);
            QCOMPARE(result.vertices[0].z, -side);
            QCOMPARE_LT(std::abs(result.vertices[0].sumPt2 - 100.4), 0.05);
            for (const Track& track : result.tracks) {
                if (track.quality == Quality::HighPurity)
                    QCOMPARE(result.vertices.at(track.vertex).z, track.fit.helix.zip);
            }
        }
    }

    void ptCapKeepsTheRealVertexFirst() {
        Collisions collisions;
        collisions.add(2, 20, 20);
        collisions.add(-3, 2000);
        collisions.add(-3, 1, 3);
        QCOMPARE(run(collisions.event()).vertices.at(0).z, 2.0F);
        QCOMPARE(run(collisions.event(), cmsSettings({"vertex.PtMax=10000"})).vertices.at(0).z, -3.0F);
    }

    void peakSearchPartsCloseCollisionsAndIgnoresOutliers() {
        Collisions collisions;
        for (const float z : {0.0F, 0.02F, 0.04F})
            collisions.add(z, 10 - 100 * z, 4);
        collisions.add(0.06F);
        const Result result =
            run(collisions.event(), cmsSettings({"vertex.useDBSCAN=true", "vertex.usePeakSearch=true"}));
        QCOMPARE(result.vertices.size(), 3U);
        for (std::size_t k = 0; k < 3; ++k) {
            QCOMPARE_LT(std::abs(result.vertices[k].z - 0.02 * k), 1e-5);
            QCOMPARE(result.vertices[k].ndof, 3U);
        }
    }

    void neitherFinderHasACap() {
        Collisions collisions;
        collisions.spreadInEta();
        for (int k = 0; k < 40; ++k)
            collisions.add(0.04F * static_cast<float>(k), 10, 4);
        const auto event = collisions.event();
        for (const char* finder : {"vertex.usePeakSearch=true", "vertex.useMixture=true"}) {
            const Settings settings = cmsSettings({"minHitsPerNtuplet=4", "vertex.useDBSCAN=true", finder});
            QCOMPARE(run(event, settings).vertices.size(), 40U);
        }
    }

    void closePeaksMakeOneVertexWithAllTheirTracks() {
        Collisions collisions;
        collisions.add(0, 10, 6);
        collisions.add(0.015F, 10, 3);
        collisions.add(0.05F, 10, 4);
        Settings settings = cmsSettings({"vertex.useDBSCAN=true", "vertex.usePeakSearch=true"});
        QCOMPARE(run(collisions.event(), settings).vertices.size(), 3U);
        settings.parameters.vertex.peakMinDistance = 0.02;
        const std::vector<Vertex> vertices = run(collisions.event(), settings).vertices;
        QCOMPARE(vertices.size(), 2U);
        QCOMPARE(vertices[0].ndof, 8U);
        QCOMPARE_LT(std::abs(vertices[0].z - 0.005), 1e-4);
        QCOMPARE(vertices[1].ndof, 3U);
    }

    void tripletMustPointAtAVertex() {
        ToyEvent toy;
        for (const float phi : {0.0F, 1.0F, 2.0F})
            toy.addTrack(makeHelix(0.2F, phi, 0, 1));
        toy.addTrack(makeHelix(0.2F, -1, 0, 1), {1, 2, 3});
        toy.addTrack(makeHelix(0.2F, -2, 0, 1.5F), {1, 2, 3});
        const auto event = toy.event();
        const auto pure = [&](const Settings& settings) { return run(event, settings).stage(Stage::Quality).count; };
        QCOMPARE(pure(cmsSettings({"tripletsNeedVertex=true"})), 4U);
        QCOMPARE(pure(cmsSettings({"tripletsNeedVertex=true", "vertex.PtMin=6"})), 5U); // no vertex, so no cut
        QCOMPARE(pure(cmsSettings()), 5U);
    }

    void eachClustererIsObeyed() {
        // Two peaks, joined by a thin bridge of consistent tracks, and a third that is near but not consistent.
        Collisions collisions;
        collisions.add(0, 10, 8);
        for (int k = 1; k < 12; ++k)
            collisions.add(0.007F * k);
        collisions.add(0.084F, 10, 7);
        collisions.add(0.11F, 10, 4);
        const auto count = [&](const std::string& clusterer) {
            return run(collisions.event(),
                       cmsSettings({clusterer, "vertex.doSplitting=false", "vertex.maxChi2ForFirstFit=10000"}))
                .vertices.size();
        };
        QCOMPARE(count(clusterers[0]), 3U);
        QCOMPARE(count(clusterers[1]), 1U);
        QCOMPARE(count(clusterers[2]), 2U);
    }
};

QTEST_APPLESS_MAIN(VertexTest)
#include "VertexTest.moc"
