#include "engine/analysis/plots/CutHistograms.h"
#include "engine/reco/vertices/VertexFinder.h"
#include "engine/simulation/Random.h"
#include "tests/support/EngineFixture.h"

#include <algorithm>
#include <map>

using namespace tracklens;
using namespace tracklens::test;

namespace {

Settings mixtureSettings(std::vector<std::string> changes = {}) {
    changes.insert(changes.begin(), {"vertex.useMixture=true", "vertex.minLayers=3", "vertex.PtMin=0"});
    return cmsSettings(changes);
}

/// Tracks with errors in z from 30 µm to 3 mm, mostly small; one in twenty scatters three times as far as it claims.
class Beam {
public:
    void addCollision(double z, int count) {
        for (int k = 0; k < count; ++k) {
            const double sigma = 0.003 * std::pow(100, std::pow(random.uniform(), 3));
            const double tail = random.chance(0.05) ? 3 : 1;
            tracks.push_back({static_cast<float>(z + tail * sigma * random.normal()), static_cast<float>(sigma), 1});
        }
    }

    FoundVertices find(const std::vector<std::string>& changes = {}) const {
        return findVertices(tracks, mixtureSettings(changes).parameters);
    }

    Random random{7};
    std::vector<TrackAtBeam> tracks;
};

} // namespace

class MixtureTest : public EngineFixture {
    Q_OBJECT

private slots:
    void initTestCase_data() { listBackends(); }
    void init() { startBackend(); }

    void thousandsOfTracksMakeOneVertex() {
        Beam beam;
        beam.addCollision(1.234, 6000);
        for (const double spread : {0.1, 4.0}) { // decays, and fakes
            for (int k = 0; k < 300; ++k)
                beam.tracks.push_back({static_cast<float>(1.234 + spread * beam.random.normal()), 0.01F, 1});
        }
        const std::vector<Vertex> vertices = beam.find().vertices;
        QCOMPARE(vertices.size(), 1U);
        QCOMPARE_LT(std::abs(vertices[0].z - 1.234), 5e-4);
        QCOMPARE_GT(vertices[0].ndof, 5800U);
    }

    void aThousandCollisionsAreAllFound() {
        Beam beam;
        for (int k = 0; k < 1000; ++k)
            beam.addCollision(0.0537 * (k - 500), 20);
        std::vector<Vertex> vertices = beam.find().vertices;
        std::map<long, int> near;
        for (const Vertex& vertex : vertices) {
            const long k = std::lround(vertex.z / 0.0537);
            if (std::abs(vertex.z - 0.0537 * static_cast<double>(k)) < 0.01)
                ++near[k];
        }
        QCOMPARE(near.size(), 1000U);
        QCOMPARE_LT(vertices.size(), 1030U);
    }

    void aThousandCollisionsInOneBeamSpotArePartedWhereTheyCanBe() {
        Beam beam;
        std::vector<double> collisions(1000);
        for (double& z : collisions)
            beam.addCollision(z = 4 * beam.random.normal(), 20);
        std::ranges::sort(collisions);
        const std::vector<Vertex> vertices = beam.find().vertices;
        int apart = 0;
        int found = 0;
        for (std::size_t k = 1; k + 1 < collisions.size(); ++k) {
            if (std::min(collisions[k] - collisions[k - 1], collisions[k + 1] - collisions[k]) < 0.025)
                continue;
            ++apart;
            found +=
                std::ranges::any_of(vertices, [&](const Vertex& v) { return std::abs(v.z - collisions[k]) < 0.01; });
        }
        QCOMPARE_GT(apart, 50);
        QCOMPARE_GE(found, 0.95 * apart);
        QCOMPARE_GT(vertices.size(), 400U);
    }

    void aTrackBetweenTwoVerticesJoinsNeither() {
        Beam beam;
        for (const float z : {-0.05F, 0.05F})
            beam.tracks.insert(beam.tracks.end(), 10, {z, 0.005F, 1});
        beam.tracks.push_back({0, 0.05F, 1});
        beam.tracks.push_back({5, 0.005F, 1});
        const FoundVertices found = beam.find();
        QCOMPARE(found.vertices.size(), 2U);
        QCOMPARE_LT(std::abs(found.probabilities[20] - 0.5), 0.01);
        QCOMPARE(found.vertexOfTrack[20], noIndex);
        QCOMPARE(found.vertexOfTrack[21], noIndex);
        QCOMPARE_LT(std::abs(found.vertices.at(found.vertexOfTrack[0]).z + 0.05), 1e-4);
        QCOMPARE_NE(beam.find({"vertex.minProbability=0.4"}).vertexOfTrack[20], noIndex);
    }

    void aStiffTrackWithoutCurvatureDoesNotLead() {
        Beam beam;
        beam.tracks.insert(beam.tracks.end(), 6, {1, 0.005F, 20, 0, 0.005F});
        beam.tracks.insert(beam.tracks.end(), 6, {-1, 0.005F, 1, 0, 0.02F});
        beam.tracks.push_back({-1, 0.005F, 500, 0, 0.03F});
        const Vertex leading = beam.find().vertices.at(0);
        QCOMPARE(leading.z, 1.0F);
        QCOMPARE(leading.sumPt2, 6 / (0.06F * 0.06F));
        QCOMPARE(beam.find({"vertex.useMixture=false"}).vertices.at(0).z, -1.0F);
    }

    void badTracksAreNamedAndNoneGiveNoVertex() {
        Beam beam;
        QVERIFY(beam.find().vertices.empty());
        for (const TrackAtBeam& bad : {TrackAtBeam{NAN, 0.01F, 1}, {0, 0, 1}, {0, INFINITY, 1}, {0, 0.01F, -1}}) {
            beam.tracks = {{0, 0.01F, 1}, bad};
            try {
                beam.find();
                QFAIL("accepted");
            } catch (const Error& error) {
                QVERIFY(std::string_view(error.what()).starts_with("track 1: "));
            }
        }
    }

    void tripletsJoinAndMakeVertices() {
        ToyEvent toy;
        for (const float phi : {0.0F, 1.0F, 2.0F})
            toy.addTrack(makeHelix(0.2F, phi, 0, 1));
        toy.addTrack(makeHelix(0.2F, 3, 0, 1), {1, 2, 3});
        for (const float phi : {-0.7F, -1.4F, -2.1F})
            toy.addTrack(makeHelix(0.2F, phi, 0, -2), {1, 2, 3});
        const auto event = toy.event();
        const std::vector<Vertex> vertices = run(event, mixtureSettings()).vertices;
        QCOMPARE(vertices.size(), 2U);
        QCOMPARE(vertices[0].z, 1.0F);
        QCOMPARE(vertices[0].ndof, 3U);
        QCOMPARE(vertices[1].z, -2.0F);
        QCOMPARE(run(event, mixtureSettings({"vertex.minLayers=4"})).vertices.size(), 1U);
    }

    void backEndThreadsAndOrderOfRowsDoNotMatter() {
        // Loose enough for thousands of tracks, so that threads share each step.
        const Settings settings = mixtureSettings(
            {"minHitsPerNtuplet=3", "tripletMinPt=0", "tripletMaxTip=1", "chi2Scale=1000", "vertex.seedSpacing=0.01"});
        const Result expected = Pipeline({BackendChoice::Cpu, 1}).run(pileUpSample(), settings);
        QCOMPARE_GT(expected.vertices.size(), 20U);
        QCOMPARE(firstDifference(pipeline->run(pileUpSample(), settings), expected), "");
        QCOMPARE(firstDifference(Pipeline({BackendChoice::Cpu, 3}).run(pileUpSample(), settings), expected), "");
        const auto reversed = std::make_shared<Event>(*pileUpSample());
        std::ranges::reverse(reversed->hits);
        QVERIFY(run(reversed, settings).vertices == expected.vertices);
    }

    void eachParameterMattersAndTheCacheFollowsIt() {
        const Result base = run(pileUpSample(), mixtureSettings());
        Pipeline fresh({BackendChoice::Cpu, 1});
        for (const char* change :
             {"vertex.minGain=6", "vertex.splitCost=20", "vertex.minShare=0.2", "vertex.useMixture=false",
              "vertex.minProbability=0.9", "vertex.errorScale=2", "vertex.errorFloor=0.01", "vertex.outlierDensity=10",
              "vertex.seedSpacing=0.1", "vertex.maxChi2ForFinalFit=2", "vertex.PtMax=2"}) {
            const Settings settings = mixtureSettings({change});
            const Result cached = run(pileUpSample(), settings);
            QVERIFY2(cached.vertices != base.vertices, change);
            const RunOptions options{.withGraph = true, .useCache = false, .withSeeds = true};
            QCOMPARE(firstDifference(cached, fresh.run(pileUpSample(), settings, options)), "");
        }
    }

    void theFinderAloneAndTheHistogramsAgreeWithThePipeline() {
        const Settings settings = mixtureSettings();
        const auto result = std::make_shared<Result>(run(pileUpSample(), settings));
        std::vector<TrackFit> fits;
        std::vector<Index> vertexOfTrack;
        for (const Track& track : result->tracks) {
            if (track.quality == Quality::HighPurity) {
                fits.push_back(track.fit);
                vertexOfTrack.push_back(track.vertex);
            }
        }
        const FoundVertices found = findVertices(fits, settings.parameters);
        QVERIFY(found.vertices == result->vertices);
        QVERIFY(found.vertexOfTrack == vertexOfTrack);

        std::map<std::string_view, std::uint64_t> passing;
        for (const CutHistogram& histogram : cutHistograms({pileUpSample(), settings, result}, Stage::Vertices))
            passing[histogram.spec->key] = histogram.passing();
        const auto likely = std::ranges::count_if(found.probabilities, [](float each) { return each >= 0.6F; });
        QCOMPARE(passing["vertex.minProbability"], static_cast<std::uint64_t>(likely));
        QCOMPARE_GE(passing["vertex.minGain"], found.vertices.size());
        QCOMPARE_GE(passing["vertex.minShare"], found.vertices.size());
    }
};

QTEST_APPLESS_MAIN(MixtureTest)
#include "MixtureTest.moc"
