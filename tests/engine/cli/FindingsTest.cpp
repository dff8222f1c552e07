#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/CsvTable.h"
#include "tests/support/TestData.h"

#include <QProcess>

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

using Spoil = std::function<void(EventCopy&)>;

const EventCopy& bundled() {
    static const EventCopy event(sampleFolder() / "event000000014");
    return event;
}

std::function<double(double)> times(double factor) {
    return [factor](double value) { return factor * value; };
}

Arguments words(const QString& line) {
    Arguments arguments;
    for (const QString& word : QProcess::splitCommand(QString(line).replace(u'\'', u'"')))
        arguments.push_back(word.toStdString());
    return arguments;
}

Arguments mendOf(const QJsonObject& report) {
    return words(report["findings"][0]["option"].toString());
}

std::string seenIn(const QJsonObject& report) {
    return report["findings"][0]["seen"].toString().toStdString();
}

} // namespace

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void aFaultIsNamedAndItsOptionMendsIt_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("named");
        QTest::addColumn<double>("loss"); // of efficiency, by doing without a column
        QTest::addColumn<Spoil>("spoil");
        const auto row = [](const char* name, const char* kind, const char* named, double loss, const Spoil& spoil) {
            QTest::newRow(name) << kind << named << loss << spoil;
        };
        row("mirrored", "field", "-3.", 0, [](EventCopy& e) {
            e.hits.transform({"x"}, times(-1));
            e.particles.transform({"vx", "px"}, times(-1));
        });
        row("MeV", "momentum-unit", "MeV", 0,
            [](EventCopy& e) { e.particles.transform({"px", "py", "pz"}, times(1000)); });
        row("vertices in cm", "vertex-unit", "in cm", 0, [](EventCopy& e) {
            e.hits.transform({"x", "y", "z", "sigma_u", "sigma_v"}, times(0.1));
            for (const QString axis : {"x", "y", "z"})
                e.hits.rename(axis, axis + "_cm");
            e.particles.transform({"vx", "vy", "vz"}, times(0.1));
        });
        row("errors in um", "hit-errors", "sigma_u", 0,
            [](EventCopy& e) { e.hits.transform({"sigma_u", "sigma_v"}, times(1000)); });
        row("errors in cm", "hit-errors", "sigma_v", 0,
            [](EventCopy& e) { e.hits.transform({"sigma_u", "sigma_v"}, times(0.1)); });
        row("no errors", "hit-errors", "sigma_u", 0.06,
            [](EventCopy& e) { e.hits.transform({"sigma_u", "sigma_v"}, times(0)); });
        row("eighths", "cluster-lengths", "size_v", 0, [](EventCopy& e) { e.hits.transform({"size_v"}, times(8)); });
        row("lengths of 1", "cluster-lengths", "size_v", 0.02,
            [](EventCopy& e) { e.hits.transform({"size_v"}, [](double) { return 1; }); });
        row("layers from 1", "detector", "cms-phase1", 0, [](EventCopy& e) {
            e.hits.add("layer", [&](qsizetype hit) {
                const double volume = e.hits.number(hit, "volume_id");
                return QString::number(e.hits.number(hit, "layer_id") + (volume == 1 ? 0 : 3 * volume - 2));
            });
            for (const char* title : {"volume_id", "layer_id", "module_id"})
                e.hits.remove(title);
        });
    }

    void aFaultIsNamedAndItsOptionMendsIt() {
        QFETCH(const QString, kind);
        QFETCH(const QString, named);
        QFETCH(const double, loss);
        QFETCH(const Spoil, spoil);
        static const QJsonObject clean = reportOf("validate", busyEvent());
        EventCopy event = bundled();
        spoil(event);
        const ScratchFolder folder;
        const fs::path input = event.write(folder);
        const QJsonObject report = reportOf("conditions", input);
        QVERIFY2(findingKinds(report).contains(kind), qPrintable(findingKinds(report)));
        const QJsonArray findings = report["findings"].toArray();
        const QJsonValue finding = findings[findingKinds(report).split(u' ').indexOf(kind)];
        VERIFY_CONTAINS(finding["seen"].toString().toStdString(), named.toStdString());

        const Arguments mend = words(finding["option"].toString());
        QCOMPARE(findingKinds(reportOf("conditions", input, mend)), "");
        const QJsonObject mended = reportOf("validate", input, mend);
        QCOMPARE_GT(figure(mended, "efficiency"), figure(clean, "efficiency") - loss - 0.01);
        QCOMPARE_GT(figure(mended, "vertex_efficiency"), 0.7);
    }

    void theTruthGivesTheField() {
        const QJsonObject report = reportOf("conditions", hardCase("odd-in-3-tesla"));
        QCOMPARE(findingKinds(report), "field");
        QCOMPARE_LT(std::fabs(figure(report, "field_t") - 3), 0.06);
        QCOMPARE(mendOf(report), (Arguments{"--field", "3"}));
        VERIFY_CONTAINS(runOn("validate", hardCase("odd-in-3-tesla")).errors,
                        "finding: The truth implies a field of about 3 T");
        VERIFY_CONTAINS(seenIn(reportOf("conditions", sampleFolder(), {"--field=-3.8"})), "reversed");
        QVERIFY(reportOf("conditions", hardCase("beam-off-centre")).value("field_t").isNull());
    }

    void momentaInMevAreNamed() { VERIFY_CONTAINS(runOn("validate", hardCase("momenta-in-mev")).errors, "in MeV"); }

    void straightTracksAreNamed() {
        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path(), "--field", "0", "--count", "40"});
        // Each of the three sources is enough: the file, the truth and the hits.
        for (const char* file : {"conditions.toml", "event000000001-particles.csv", "event000000001-truth.csv"}) {
            QCOMPARE(findingKinds(reportOf("conditions", folder.path())), "no-bending");
            QVERIFY(fs::remove(folder.path(file)) || fs::remove(folder.path(std::string(file) + ".gz")));
        }
        QCOMPARE(findingKinds(reportOf("conditions", folder.path())), "no-bending");
    }

    void aGeneratedFolderStatesItsField() {
        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path("events"), "--field", "2", "--count", "100"});
        QCOMPARE_LT(figure(reportOf("validate", folder.path("events")), "pt_resolution"), 0.1);
        reconstruct(folder.path("events"), folder.path("out"));
        QCOMPARE(parseJson(folder.read("out/run.json")).value("field"),
                 QJsonObject({{"tesla", 2}, {"source", "file"}}));
        QCOMPARE(findingKinds(reportOf("conditions", folder.path("events"), {"--field", "3.8"})), "field");
        VERIFY_CONTAINS(runCli({"simulate", "--out", folder.path("events"), "--first-event", "2"}).errors,
                        "another field");
    }

    void truthThatDoesNotLineUpIsNamed() {
        const ScratchFolder folder;
        EventCopy positive = bundled();
        positive.particles.transform({"q"}, [](double) { return 1; });
        QCOMPARE(findingKinds(reportOf("conditions", positive.write(folder))), "truth");
        EventCopy shifted = bundled();
        shifted.particles.transform({"vz"}, [](double z) { return z + 5; });
        QCOMPARE(findingKinds(reportOf("conditions", shifted.write(folder))), "truth");
        EventCopy beside = bundled();
        beside.particles.transform({"vx"}, [](double x) { return x + 2; });
        QCOMPARE(findingKinds(reportOf("conditions", beside.write(folder))), "truth");
    }

    void aWideBeamIsNoFaultOfTheTruth() {
        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path(), "--beam-sigma-xy", "0.05", "--pileup", "20"});
        const QString kinds = findingKinds(reportOf("conditions", folder.path()));
        QVERIFY2(kinds.isEmpty() || kinds == "beam-spot", qPrintable(kinds));
    }

    void aDisplacedLayerIsNamed() {
        for (const bool withTruth : {true, false}) {
            const ScratchFolder folder;
            EventCopy event = bundled();
            event.shiftBarrelLayer(2, "z", 0.5);
            if (!withTruth)
                event.truth = event.particles = {};
            const QJsonObject report = reportOf("conditions", event.write(folder));
            QCOMPARE(findingKinds(report), "layer");
            VERIFY_CONTAINS(seenIn(report), "BPix2");
        }
    }

    void anUnsuitablePresetIsNamed() {
        const QJsonObject other = reportOf("conditions", sampleFolder(), {"--preset", "trackml"});
        QCOMPARE(findingKinds(other), "preset");
        QCOMPARE(mendOf(other), (Arguments{"--preset", "cms-best"}));
        VERIFY_CONTAINS(
            seenIn(reportOf("conditions", hardCase("three-layers"), {"--field", "3.8", "--set", "vertex.minLayers=4"})),
            "no vertex");

        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path(), "--pileup", "200"});
        const QJsonObject dense = reportOf("conditions", folder.path());
        QCOMPARE(findingKinds(dense), "occupancy");
        QCOMPARE(findingKinds(reportOf("conditions", folder.path(), mendOf(dense))), "");
    }

    void explainNamesAFindingBeforeACut() {
        const fs::path event = quietEvent();
        const Arguments wrongBeam{"--beam-spot", "0.08", "0", "0"};
        const std::string text = runOn("explain", event, wrongBeam).out;
        QCOMPARE_LT(text.find("Mend it with --beam-spot"), text.find("Before you loosen a cut"));
        VERIFY_CONTAINS(text, "Before you loosen a cut");
        VERIFY_CONTAINS(runOn("explain", event, {"--beam-spot", "0.08", "0", "0", "--json"}).out, R"("beam-spot")");
    }

    void generatedEventsHaveNone_data() {
        QTest::addColumn<QString>("options");
        for (const char* options :
             {"", "--pileup 50", "--process zmumu --pileup 20 --noise 2000", "--resolution 0", "--resolution 10",
              "--count 1 --events 30", "--count 200 --pt 0.2:0.5", "--count 100 --pt 100",
              "--particle proton --count 50", "--count 50 --charge positive --phi 0:0.3",
              "--scattering 0 --energy-loss 0", "--cluster-size 0", "--process none --noise 5000",
              "--count 3000 --pt 100 --phi 1", "--field=-2 --pileup 5", "--detector odd --pileup 20",
              "--detector trackml --pileup 20"})
            QTest::newRow(options) << options;
    }

    void generatedEventsHaveNone() {
        QFETCH(const QString, options);
        const ScratchFolder folder;
        QCOMPARE(runCli(words("simulate --out '" + QString(folder.path().c_str()) + "' " + options)).status, 0);
        const QJsonObject report = reportOf("conditions", folder.path());
        QVERIFY2(findingKinds(report).isEmpty(), seenIn(report).c_str());
    }

    void cleanSamplesHaveNone() {
        REQUIRE_SHARED_DATA();
        for (const char* sample : {"cms-phase1/opendata", "cms-phase1/ttbar-pu0", "cms-phase1/ttbar-pu50",
                                   "trackml/event21000", "trackml/thinned", "acts/odd-muons", "acts/generic-ttbar"}) {
            const QJsonObject report = reportOf("conditions", sharedPath("data") / sample);
            QVERIFY2(findingKinds(report).isEmpty(), (sample + (": " + seenIn(report))).c_str());
            QCOMPARE(report["used"]["beam_spot"]["source"], "assumed");
        }
    }
};

QTEST_GUILESS_MAIN(FindingsTest)
#include "FindingsTest.moc"
