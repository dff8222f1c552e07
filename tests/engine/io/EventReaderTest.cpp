#include "engine/io/EventReader.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/Samples.h"
#include "engine/io/text/Strings.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestData.h"

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

std::string sample(const std::string& name) {
    return readText({sampleFolder() / ("event000000" + name + ".csv.gz")});
}

std::size_t hitsOnLayers(const Event& event) {
    return std::ranges::count_if(event.hits, [](const Hit& hit) { return hit.layer != noLayer; });
}

std::vector<std::string> pairNames(const Detector& detector, PairUse built) {
    std::vector<std::string> names;
    for (Index pair = 0; pair < detector.pairs.size(); ++pair) {
        if (detector.pairs[pair].built == built)
            names.push_back(pairName(detector, pair));
    }
    return names;
}

/// Barrels at 5, 9 and 14 cm, and a disk on each side at 40 cm, both numbered −1.
std::string unknownDetectorHits(int perLayer) {
    std::string text = "x,y,z,layer\n";
    for (int i = 0; i < perLayer; ++i) {
        const double along = 1. * i / (perLayer - 1);
        for (const int radius : {50, 90, 140})
            text += concat(radius, ",0,", 600 * along - 300, ",", radius, "\n");
        text += concat("0,", 50 + 100 * along, ",", i % 2 == 0 ? 400 : -400, ",-1\n");
    }
    return text;
}

const std::string oneModule = "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv,"
                              "module_minhu,module_maxhu,module_hv,pitch_u,pitch_v\n"
                              "1,1,4,30,0,0,0,0,1,0,0,-1,8,8,30,0.1,0.15\n";
const std::string threeHits = "x,y,z,volume_id,layer_id,module_id\n30,1,2,1,1,4\n30,2,29,1,1,4\n68,0,0,1,2,4\n";

} // namespace

class EventReaderTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheSamples() {
        const std::vector<EventSource> sources = findEvents({sampleFolder()});
        QCOMPARE(sources.size(), 2U);
        const auto event = EventReader().read(sources[1]);
        QCOMPARE(event->name, "event000000301");
        QCOMPARE(event->hits.size(), 1377U);
        const Hit& hit = event->hits[0];
        QCOMPARE(hit.position, (Vector3{2.73923F, 1.53821F, -3.03678F}));
        QCOMPARE(hit.sigmaU, 0.00055F);
        QCOMPARE(hit.sizeY, 15);
        QCOMPARE(hit.module, 4U);
        QCOMPARE(event->truth.particles[event->truth.particleOfHit[0]].id, 4533630038704128U);
        QCOMPARE(event->truth.particles[0].momentum, (Vector3{76.1965F, 50.0573F, 222.6292F}));
        QCOMPARE(event->truth.particles[0].origin.z, -0.0726F);
        QVERIFY(event->notes.empty());
        QVERIFY(!EventReader({.withTruth = false}).read(sources[1])->hasTruth());
        QCOMPARE(EventReader().read(sources[0])->detector, event->detector);
    }

    void eventWithoutHits() {
        const auto event = readEvent(ScratchFolder().write("a-hits.csv", "x,y,z,layer\n"));
        QVERIFY(event->hits.empty() && event->detector);
    }

    void framesAndClusterSizes() {
        const ScratchFolder folder;
        folder.write("detectors.csv", oneModule);
        folder.write("run/a-cells.csv", "hit_id,ch0,ch1,value\n1,5,11,0.1\n1,5,10,0.2\n1,6,10,0.1\n2,5,399,1\n");
        const EventSource source = findEvents({folder.write("run/a-hits.csv", threeHits)}).at(0);
        const EventReader reader;
        const auto event = reader.read(source);
        QCOMPARE(event->modules->at(event->hits[0].frame).axisV, (Vector3{0, 0, -1}));
        QCOMPARE(event->modules->at(0).layer, 0);
        QCOMPARE(event->hits[2].frame, noIndex);
        QCOMPARE(event->hits[0].sizeY, 16 - 4);
        QCOMPARE(event->hits[1].sizeY, -8); // the module's last column
        QCOMPARE(event->hits[2].sigmaV, 0.002F);
        QCOMPARE(reader.read(source)->modules, event->modules);

        const auto elsewhere = readEvent(folder.write("b-hits.csv", "x,y,z,volume,layer,module\n-30,0,200,1,1,4\n"));
        QVERIFY(!elsewhere->modules && elsewhere->hits[0].frame == noIndex);
        VERIFY_CONTAINS(elsewhere->notes.at(0), "the hits do not lie on its modules");
    }

    void modulesOfNamedLayers() {
        const ScratchFolder folder;
        const auto row = [](const char* layer, int radius) {
            return concat(layer, ",4,", radius, ",0,0,0,0,1,0,0,-1,8,8,300\n");
        };
        const std::string modules = "layer,module_id,cx,cy,cz,rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv,"
                                    "module_minhu,module_maxhu,module_hv\n" +
                                    row("BPix2", 68) + row("BPix1", 30) + row("BPix3", 109) + row("Strips", 500);
        std::string rows = "x,y,z,layer,module_id\n";
        for (int z = -200; z <= 200; z += 10)
            rows += concat("30,0,", z, ",BPix1,4\n68,0,", z, ",BPix2,4\n109,0,", z, ",BPix3,4\n");
        const fs::path hits = folder.write("a-hits.csv", rows);
        folder.write("detectors.csv", modules);
        for (const char* detector : {"cms-phase1", "derive"}) {
            const auto event = readEvent(hits, {.detector = detector});
            QVERIFY(event->modules && event->modules->size() == 3);
            for (const Hit& hit : event->hits) {
                QCOMPARE(event->modules->at(hit.frame).centre.x, hit.position.x);
                QCOMPARE(event->modules->at(hit.frame).layer, hit.layer);
            }
        }
        folder.write("detectors.csv", modules + row("BPix1", 30));
        VERIFY_CONTAINS(errorOf([&] { readEvent(hits); }), "line 6: duplicate module: line 3");
    }

    void filesOfAnotherEventAreRefused() {
        const ScratchFolder folder;
        const auto problem = [&](const std::string& truth, const std::string& particles) {
            folder.write("a-truth.csv", truth);
            folder.write("a-particles.csv", particles);
            return errorOf([&] { readEvent(folder.write("a-hits.csv", sample("014-hits"))); });
        };
        QCOMPARE(problem(sample("014-truth"), sample("014-particles")), "(no error)");
        VERIFY_CONTAINS(problem(sample("301-truth"), sample("301-particles")),
                        "a-truth.csv: this seems to be the truth of another event");
        VERIFY_CONTAINS(problem(sample("014-truth"), sample("301-particles")),
                        "a-particles.csv: these seem to be the particles of another event");
    }

    void badTruthIsRefused() {
        const ScratchFolder folder;
        const fs::path hits = folder.write("a-hits.csv", threeHits);
        const auto problem = [&](const std::string& rows) {
            folder.write("a-truth.csv", "hit_id,particle_id\n" + rows);
            return errorOf([&] { readEvent(hits); });
        };
        VERIFY_CONTAINS(problem("1,4.50367E+15\n"), "line 2: particle_id = '4.50367E+15' has lost digits");
        VERIFY_CONTAINS(problem("1,5\n9,6\n"), "line 3: this seems to be the truth of another event");
        std::string rounded;
        for (int i = 1; i <= 9; ++i)
            rounded += concat(i, ",45036683468472", i, "0\n");
        VERIFY_CONTAINS(problem(rounded), "a spreadsheet has rounded them");

        QCOMPARE(problem("3,5\n1,0\n"), "(no error)");
        const Truth truth = readEvent(hits)->truth;
        QCOMPARE(truth.particleOfHit, (std::vector<Index>{noIndex, noIndex, 0}));
        QVERIFY(!truth.particles.at(0).hasKinematics);

        QCOMPARE(problem("1,6\n1,5\n"), "(no error)"); // a shared hit goes to the lowest id
        QCOMPARE(readEvent(hits)->truth.particles.at(0).id, 5U);
    }

    void actsSpacePointsTakeTheirTruthFromSimulatedHits() {
        const ScratchFolder folder;
        const auto geometry = [](std::uint64_t layer) { return 17ULL << 56 | layer << 36 | 9; };
        folder.write("a-hits.csv", concat("particle_id_pv,particle_id_sv,particle_id_part,particle_id_gen,"
                                          "particle_id_subpart,geometry_id,tx,ty,tz\n1,0,2,0,0,",
                                          geometry(4), ",68,0,0\n1,0,3,0,0,", geometry(2), ",33,0,0\n"));
        const auto read = [&](int measurement) {
            return readEvent(folder.write("a-spacepoint.csv", concat("measurement_id,geometry_id,x,y,z\n", measurement,
                                                                     ",", geometry(2), ",33,0.1,0\n")));
        };
        QCOMPARE(read(1)->detector->name, "odd");
        QCOMPARE(read(1)->truth.particles.at(0).id, 1ULL << 52 | 3 << 24);
        VERIFY_CONTAINS(errorOf([&] { read(0); }), "the hits of another event");
        folder.write("a-measurement-simhit-map.csv", "measurement_id,hit_id\n0,1\n");
        QCOMPARE(read(0)->truth.particles.at(0).id, 1ULL << 52 | 3 << 24);
    }

    void actsModulesAreUsed() {
        const auto event = readEvent(hardCase("acts-detectors"));
        QVERIFY2(event->modules && !event->modules->empty(), joined(event->notes).c_str());
        QCOMPARE(std::ranges::count(event->hits, noIndex, &Hit::frame), 0);
    }

    void chosenDetectorMustFit() {
        const ScratchFolder folder;
        const fs::path hits = folder.write("a-hits.csv", threeHits);
        VERIFY_CONTAINS(errorOf([&] { readEvent(hits, {.detector = "trackml"}); }),
                        "no hit is on a layer of the detector");
        VERIFY_CONTAINS(errorOf([&] { readEvent(hits, {.detector = "cms-phase1", .cmPerUnit = 1}); }),
                        "likely wrong units");
        VERIFY_CONTAINS(errorOf([&] { readEvent(hits, {.detector = "atlas"}); }), "the bundled ones are cms-phase1");
    }

    void derivesOneDetectorForAFolder() {
        const ScratchFolder folder;
        folder.write("a-hits.csv", "x,y,z,layer\n50,0,0,50\n0,70,-400,-1\n");
        folder.write("b-hits.csv", unknownDetectorHits(100));
        const EventReader reader({.fieldTesla = 3});
        const std::vector<EventSource> sources = findEvents({folder.path()});
        const auto small = reader.read(sources[0]);
        const Detector& detector = *small->detector;
        QCOMPARE(reader.read(sources[1])->detector, small->detector);
        QCOMPARE(detector.nominalField, 3);
        QCOMPARE(joined(pairNames(detector, PairUse::Always)), "L50 → L90, L90 → L140, L90 → L-1+, L90 → L-1-");
        QCOMPARE(detector.layers[small->hits[1].layer].name, "L-1-");
        VERIFY_CONTAINS(small->notes.at(0), "3 barrel layers, 2 disks");

        saveDetector(folder.path("saved.toml"), detector);
        const auto again = readEvent(sources[0].hits.path, {.detector = folder.path("saved.toml")});
        QCOMPARE(formatDetector(*again->detector), formatDetector(detector));
        QCOMPARE(again->hits[1].layer, small->hits[1].layer);
    }

    void derivedNamesCanBeSaved() {
        const ScratchFolder folder;
        const auto odd = readEvent(folder.write("\"\n.csv", "x,y,z,layer\n50,0,0,a\xc3\\\n90,0,0,b\x01\n"));
        QCOMPARE(parseDetector(formatDetector(*odd->detector), "saved").layers.at(0).name, "a?\\");
        VERIFY_CONTAINS(
            errorOf([&] { readEvent(folder.write("a.csv", "x,y,z,layer\n50,0,400,D\n90,0,-400,D\n50,0,0,D+\n")); }),
            "two layers would both be named 'D+'");
    }

    void sharedEvents_data() {
        QTest::addColumn<std::string>("folder");
        QTest::addColumn<std::string>("detector");
        QTest::addColumn<int>("hits");
        QTest::addColumn<int>("onLayers");
        QTest::addColumn<bool>("truth");
        const auto row = [](const std::string& folder, const std::string& detector, int hits, int onLayers,
                            bool truth) {
            QTest::newRow(folder.c_str()) << folder << detector << hits << onLayers << truth;
        };
        row("cms-phase1/opendata", "cms-phase1", 14642, 14642, false);
        row("plain", "cms-phase1", 19028, 19028, true);
        row("trackml/event21000", "trackml", 125576, 66114, true);
        row("trackml/kaggle", "trackml", 93680, 48006, false);
        row("trackml/thinned", "trackml", 5527, 2783, true);
        row("acts/odd-muons", "odd", 530, 530, true);
        row("acts/generic-ttbar", "trackml", 3647, 1500, true);
    }

    void sharedEvents() {
        REQUIRE_SHARED_DATA();
        QFETCH(std::string, folder);
        const auto event = readEvent(sharedPath("data/" + folder));
        QTEST(event->detector->name, "detector");
        QTEST(static_cast<int>(event->hits.size()), "hits");
        QTEST(static_cast<int>(hitsOnLayers(*event)), "onLayers");
        QTEST(event->hasTruth(), "truth");
    }
};

QTEST_APPLESS_MAIN(EventReaderTest)
#include "EventReaderTest.moc"
