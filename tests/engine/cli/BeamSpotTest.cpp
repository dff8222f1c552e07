#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/CsvTable.h"
#include "tests/support/TestData.h"

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

/// In cm, across the beam.
double distance(const QJsonValue& point, double x, double y) {
    return std::hypot(point[0].toDouble(qQNaN()) - x, point[1].toDouble(qQNaN()) - y);
}

QString sourceOf(const QJsonObject& conditions, const char* key) {
    return conditions[key]["source"].toString();
}

} // namespace

class BeamSpotTest : public QObject {
    Q_OBJECT

private slots:
    void aBeamOffTheAxisIsMeasuredAndUsed() {
        const ScratchFolder out;
        VERIFY_CONTAINS(reconstruct(hardCase("beam-off-centre"), out.path()).errors, "beam spot was measured");
        QCOMPARE(CsvTable(out.path("e-tracks.csv")).size(), 40);
        const CsvTable vertices(out.path("e-vertices.csv"));
        QCOMPARE(vertices.size(), 1);
        QCOMPARE_LT(std::fabs(vertices.number(0, "z_cm") - 0.5), 0.002);
        const QJsonObject run = parseJson(out.read("run.json"));
        const QJsonValue spot = run["beam_spot"]["cm"];
        QCOMPARE_LT(distance(spot, 0.105, 0.169), 0.002);
        QCOMPARE(sourceOf(run, "beam_spot"), "measured");
        QCOMPARE(findingKinds(run), "");

        const auto text = [&](int axis) { return QString::number(spot[axis].toDouble()).toStdString(); };
        reconstruct(hardCase("beam-off-centre"), out.path("again"), {"--beam-spot", text(0), text(1), text(2)});
        QCOMPARE(out.read("again/e-tracks.csv"), out.read("e-tracks.csv"));
    }

    void aBeamOnTheAxisChangesNoBit() {
        const ScratchFolder out;
        reconstruct(sampleFolder(), out.path("free"));
        reconstruct(sampleFolder(), out.path("given"), {"--beam-spot", "0", "0", "0"});
        QCOMPARE(sourceOf(parseJson(out.read("free/run.json")), "beam_spot"), "assumed");
        QVERIFY(!out.read("free/event000000014-tracks.csv").empty());
        QCOMPARE(out.read("free/event000000014-tracks.csv"), out.read("given/event000000014-tracks.csv"));
    }

    void optionsWinOverTheFileAndThatOverTheMeasurement() {
        const ScratchFolder folder;
        const fs::path events = EventCopy(hardCase("beam-off-centre/e")).write(folder);
        folder.write("events/conditions.toml", "version = 1\nbeam_spot_cm = [0.1, 0, 0]\n");
        const QJsonObject stated = reportOf("conditions", events);
        QCOMPARE(sourceOf(stated["used"].toObject(), "beam_spot"), "file");
        QCOMPARE(findingKinds(stated), "beam-spot");

        const QJsonObject given = reportOf("conditions", events, {"--beam-spot", "0", "0", "0"});
        QCOMPARE(distance(given["used"]["beam_spot"]["cm"], 0, 0), 0);
        QCOMPARE(sourceOf(given["used"].toObject(), "beam_spot"), "given");
        QCOMPARE(findingKinds(given), "beam-spot");
        QCOMPARE_LT(distance(given["beam_spot_cm"], 0.105, 0.169), 0.002);
        QCOMPARE(findingKinds(reportOf("conditions", events, {"--beam-spot", "0.105", "0.169", "0"})), "");
    }

    void tooFewTracksAreSaidToBe() {
        const QJsonObject report = reportOf("conditions", hardCase("acts-new-spacepoints"));
        QVERIFY(report["beam_spot_cm"].isNull() && report["beam_spot_error_cm"].isNull());
        const ScratchFolder folder;
        const fs::path hits = folder.write("e-hits.csv", "x,y,z,layer\n30,0,1,0\n68,1,2,1\n109,3,3,2\n160,7,4,3\n");
        VERIFY_CONTAINS(reconstruct(hits, folder.path("out")).errors, "could not be measured");
    }

    void eachFolderHasItsOwn() {
        const ScratchFolder out;
        QCOMPARE(runCli({"reconstruct", sampleFolder(), hardCase("beam-off-centre"), "--out", out.path()}).status, 0);
        QCOMPARE(CsvTable(out.path("e-tracks.csv")).size(), 40);
        const QJsonArray samples = parseJson(out.read("run.json")).value("samples").toArray();
        QCOMPARE(sourceOf(samples[0].toObject(), "beam_spot"), "assumed");
        QCOMPARE(sourceOf(samples[1].toObject(), "beam_spot"), "measured");
    }

    void generatedBeamsAreFound_data() {
        QTest::addColumn<QString>("detector");
        QTest::addColumn<QString>("pileUp");
        QTest::addColumn<double>("x");
        QTest::addColumn<double>("y");
        QTest::newRow("one collision") << "cms-phase1" << "0" << -0.5 << 0.3;
        QTest::newRow("just off") << "cms-phase1" << "30" << 0.004 << -0.004;
        QTest::newRow("far off") << "cms-phase1" << "30" << 0.0 << -0.8;
        QTest::newRow("odd") << "odd" << "10" << -0.3 << -0.4;
        QTest::newRow("trackml") << "trackml" << "10" << 0.2 << 0.0;
    }

    /// The modules stay where they are, so the hits are not those of a shifted event.
    void generatedBeamsAreFound() {
        QFETCH(const QString, detector);
        QFETCH(const QString, pileUp);
        QFETCH(const double, x);
        QFETCH(const double, y);
        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path(), "--detector", detector.toStdString(), "--events", "3", "--pileup",
                pileUp.toStdString(), "--beam-spot", std::to_string(x), std::to_string(y), "0"});
        QCOMPARE(findingKinds(reportOf("conditions", folder.path())), "");
        fs::remove(folder.path("conditions.toml"));
        const QJsonObject report = reportOf("conditions", folder.path());
        // Without pile-up there are three collisions, which themselves scatter by 14 µm.
        QCOMPARE_LT(distance(report["used"]["beam_spot"]["cm"], x, y), pileUp == "0" ? 0.004 : 0.002);
        QCOMPARE(findingKinds(report), "");
    }

    void movedEventsKeepTheirEfficiency() {
        REQUIRE_SHARED_DATA();
        const fs::path sample = sharedPath("data/cms-phase1/ttbar-pu50");
        std::vector<EventCopy> events;
        for (const char* number : {"01", "02", "03"})
            events.emplace_back(sample / (std::string("event0000000") + number));
        std::optional<double> unmoved;
        for (const double mm : {0., 0.5, 1., 2., 5.}) {
            const ScratchFolder folder;
            for (std::size_t index = 0; index < events.size(); ++index) {
                EventCopy event = events[index];
                event.hits.transform({"x", "y"}, [&](double value) { return value + mm; });
                event.particles.transform({"vx", "vy"}, [&](double value) { return value + mm; });
                event.write(folder, std::to_string(index));
            }
            const QJsonObject report = reportOf("conditions", folder.path());
            QCOMPARE_LT(distance(report["used"]["beam_spot"]["cm"], mm / 10, mm / 10), 0.002);
            QCOMPARE(findingKinds(report), "");
            const double efficiency = figure(reportOf("validate", folder.path()), "efficiency");
            unmoved = unmoved.value_or(efficiency);
            QCOMPARE_LT(std::fabs(efficiency - *unmoved), 0.005);
        }
    }

    void realCollisionsAgreeWithCms() {
        REQUIRE_SHARED_DATA();
        const ScratchFolder out;
        QCOMPARE(reconstruct(sharedPath("data/cms-phase0"), out.path(), {"--field", "3.8"}).status, 0);
        QCOMPARE_LT(distance(parseJson(out.read("run.json")).value("beam_spot")["cm"], 0.07, 0.06), 0.02);
        CsvTable cms(sharedPath("reference/cms-phase0/vertices.csv"));
        QSet<QString> seen;
        for (qsizetype row = 0; row < cms.size(); ++row) {
            const QString event = cms.field(row, "event");
            if (seen.contains(event))
                continue;
            seen << event;
            const CsvTable ours(out.path("event" + event.toStdString() + "-vertices.csv"));
            QCOMPARE_LT(std::fabs(ours.number(0, "z_cm") - cms.number(row, "z_cm")), 0.1);
        }
        QCOMPARE(seen.size(), 3);
    }
};

QTEST_GUILESS_MAIN(BeamSpotTest)
#include "BeamSpotTest.moc"
