#include "engine/io/DetectorFile.h"
#include "engine/io/InputFile.h"
#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestData.h"

#include <QScopeGuard>

#include <sched.h>

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

/// The figures of the independent scorer, for `input` reconstructed with `options`.
QJsonObject score(const fs::path& input, const fs::path& truth, const Arguments& options, Arguments scoring = {}) {
    const ScratchFolder out;
    const Outcome run = reconstruct(input, out.path(), options);
    scoring.insert(scoring.begin(), {sharedPath("tools/score.py"), truth, out.path(), "--json"});
    const Outcome scored = runProgram("python3", scoring);
    qInfo("%s%s%s", run.status == 0 ? "" : run.errors.c_str(), scored.out.c_str(), scored.errors.c_str());
    return parseJson(scored.out);
}

/// The rows below the header.
QList<QStringList> rowsOf(const std::string& csv) {
    QList<QStringList> rows;
    for (const QString& line : QString::fromStdString(csv).split('\n', Qt::SkipEmptyParts).mid(1))
        rows << line.split(',');
    return rows;
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size())));
}

} // namespace

class ReconstructTest : public QObject {
    Q_OBJECT

private slots:
    void writesTheResultFiles() {
        const ScratchFolder out;
        const Outcome run = reconstruct(quietEvent(), out.path("a"));
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.out, "events/s from disk");
        const std::string tracks = out.read("a/event000000301-tracks.csv");
        QVERIFY(tracks.starts_with("hit_ids,quality,charge,pt_gev,eta,phi,tip_cm,zip_cm,chi2_ndof,sigma_phi,"
                                   "sigma_tip_cm,sigma_inv_pt,sigma_cot_theta,sigma_zip_cm,vertex"));
        const std::string vertices = out.read("a/event000000301-vertices.csv");
        QVERIFY(vertices.starts_with("vertex,z_cm,sigma_z_cm,chi2,ndof,sum_pt2"));
        QVERIFY(std::fabs(rowsOf(vertices).at(0).at(1).toDouble() + 0.0726) < 0.01); // the true vertex
        QCOMPARE(figure(parseJson(out.read("a/counters.json")), "nHits"), 1377);

        QCOMPARE(reconstruct(quietEvent(), out.path("b"), {"--min-quality", "bad"}).status, 0);
        const QList<QStringList> all = rowsOf(out.read("b/event000000301-tracks.csv"));
        QCOMPARE(all.size(), figure(parseJson(out.read("b/counters.json")), "nTuples"));
        QVERIFY(std::ranges::all_of(all, [&](const QStringList& row) { return row.size() == all[0].size(); }));
        QCOMPARE(std::ranges::count(all, "highPurity", [](const QStringList& row) { return row[1]; }),
                 rowsOf(tracks).size());
    }

    void threadsChangeNothing() {
        const ScratchFolder out;
        for (const char* threads : {"1", "4"})
            QCOMPARE(reconstruct(sampleFolder(), out.path(threads), {"--threads", threads}).status, 0);
        for (const std::string file : {"event000000014-tracks.csv", "event000000301-vertices.csv", "counters.json"}) {
            QVERIFY(!out.read("1/" + file).empty());
            QCOMPARE(out.read("4/" + file), out.read("1/" + file));
        }
    }

    void reversedFieldReversesCharges() {
        const ScratchFolder out;
        const fs::path map = out.write("map.txt", "0 -1000 0 -3.8\n0 1000 0 -3.8\n500 -1000 0 -3.8\n500 1000 0 -3.8\n");
        const auto charges = [&](const std::string& field, int sign) {
            reconstruct(quietEvent(), out.path(), {"--field", field, "--beam-spot", "0", "-0.001", "0"});
            QMap<QString, int> byHits;
            for (const QStringList& row : rowsOf(out.read("event000000301-tracks.csv")))
                byHits[row[0]] = sign * row[2].toInt();
            fs::remove(out.path("event000000301-tracks.csv"));
            return byHits;
        };
        const QMap<QString, int> forward = charges("3.8", 1);
        QVERIFY(forward.size() > 50);
        QCOMPARE(charges("-3.8", -1), forward);
        QCOMPARE(charges(map, -1), forward);
    }

    void oneBadEventLeavesTheOthers() {
        const ScratchFolder folder;
        const std::string hits = readText({quietEvent()});
        folder.write("in/a-hits.csv", hits.substr(0, 100));
        folder.write("in/b-hits.csv", hits);
        folder.write("in/c-hits.csv", hits.substr(0, hits.find('\n') + 1));
        const Outcome run = reconstruct(folder.path("in"), folder.path("out"));
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, "a-hits.csv, line 2: the row has");
        VERIFY_CONTAINS(run.errors, "1 of 3 events were not reconstructed");
        QVERIFY(!fs::exists(folder.path("out/a-tracks.csv")));
        QVERIFY(!rowsOf(folder.read("out/b-tracks.csv")).empty());
        QVERIFY(fs::exists(folder.path("out/c-tracks.csv")) && rowsOf(folder.read("out/c-tracks.csv")).empty());
        QCOMPARE(figure(parseJson(folder.read("out/counters.json")), "nEvents"), 2);
    }

    void mistakesAreNamed() {
        const ScratchFolder folder;
        const std::pair<Arguments, std::string> cases[] = {
            {{"--set", "z0Cot=1"}, "the nearest is 'z0Cut'"},
            {{"--preset", "cms"}, "the bundled ones are"},
            {{"--backend", "gpu"}, "is not one of auto, cpu, cuda"},
            {{"--threads", "-1"}, "--threads: '-1' is not a number from 0"},
            {{"--beam-spot", "0", "nan", "0"}, "--beam-spot: 'nan' is not a number"},
            {{"--min-quality", "best"}, "--min-quality"},
            {{"--set", "maxNumberOfDoublets=10"}, "maxNumberOfDoublets"},
            {{folder.write("event000000301-hits.csv", "")}, "would both be written to event000000301-tracks.csv"},
        };
        for (const auto& [options, message] : cases) {
            const Outcome run = reconstruct(sampleFolder(), folder.path("out"), options);
            QVERIFY2(run.status > 0, message.c_str());
            VERIFY_CONTAINS(run.errors, message);
            QVERIFY(!fs::exists(folder.path("out/counters.json")));
        }
        VERIFY_CONTAINS(reconstruct(quietEvent(), folder.write("file", "")).errors, "cannot make the output folder");
        VERIFY_CONTAINS(runCli({"--version"}).out, "TrackLens ");
        VERIFY_CONTAINS(runCli({"reconstruct", "--help"}).out, "Examples:");
        QCOMPARE(runCli({}).status, 2);
    }

    void lostOutputIsAnError() {
        const Outcome run = runProgram("sh", {"-c", "exec \"$0\" parameters >/dev/full", cliPath()});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, "cannot write to standard output");
    }

    void onlyADerivedDetectorIsSaved() {
        const ScratchFolder folder;
        const fs::path hits = folder.write("in/a-hits.csv", readText({quietEvent()}));
        Detector own = *loadDetector("cms-phase1");
        own.name = "mine";
        saveDetector(folder.path("in/detector.toml"), own);
        QCOMPARE(reconstruct(hits, folder.path("out")).status, 0);
        QVERIFY(!fs::exists(folder.path("out/mine.toml")));
        QCOMPARE(reconstruct(hits, folder.path("out"), {"--detector", "derive"}).status, 0);
        QVERIFY(fs::exists(folder.path("out/a-detector.toml")));
    }

    void cmsPhysics_data() {
        QTest::addColumn<bool>("quadruplets");
        QTest::addColumn<bool>("riemann");
        QTest::newRow("triplets, Broken Line") << false << false;
        QTest::newRow("triplets, Riemann") << false << true;
        QTest::newRow("quadruplets, Broken Line") << true << false;
        QTest::newRow("quadruplets, Riemann") << true << true;
    }

    void cmsPhysics() {
        REQUIRE_SHARED_DATA();
        QFETCH(bool, quadruplets);
        QFETCH(bool, riemann);
        Arguments options{"--preset", quadruplets ? "cms-quadruplets" : "cms-triplets"};
        if (riemann)
            options.insert(options.end(), {"--set", "useRiemannFit=true", "--set", "chi2Scale=45"});
        const fs::path events = sharedPath("data/cms-phase1/ttbar-pu50");
        const QJsonObject figures = score(events, events, options);
        QCOMPARE_GE(figure(figures, "efficiency"), quadruplets ? 0.75 : 0.94);
        QCOMPARE_LE(figure(figures, "fake_rate"), quadruplets ? 0.045 : 0.35);
        if (quadruplets) {
            QCOMPARE_LE(figure(figures, "pt_resolution"), 0.043);
            QCOMPARE_GE(figure(figures, "vertex_efficiency"), 0.75);
        }
    }

    void cmsBestIsTheDefaultAndMeetsItsFigures() {
        REQUIRE_SHARED_DATA();
        const fs::path events = sharedPath("data/cms-phase1/ttbar-pu50");
        const QJsonObject figures = score(events, events, {});
        QCOMPARE_GE(figure(figures, "efficiency"), 0.95);
        QCOMPARE_LE(figure(figures, "fake_rate"), 0.06);
        for (const char* pull : {"pull_phi", "pull_tip", "pull_inv_pt", "pull_cot_theta", "pull_zip"})
            QCOMPARE_LE(std::abs(figure(figures, pull) - 1), 0.15);
        QCOMPARE_GE(figure(figures, "vertex_efficiency"), 0.85);
        QCOMPARE_LE(figure(figures, "vertex_fake_rate"), 0.10);
        QCOMPARE_GE(figure(score(events, events, {}, {"--min-pt", "0.5"}), "efficiency"), 0.88);
    }

    void physicsFloorOnBundledAndGeneratedEvents() {
        const ScratchFolder generated;
        QCOMPARE(runCli({"simulate", "--pileup", "30", "--events", "4", "--out", generated.path()}).status, 0);
        for (const fs::path& events : {sourcePath("resources/samples"), generated.path()}) {
            const QJsonObject figures = reportOf("validate", events);
            QCOMPARE_GE(figure(figures, "efficiency"), 0.95);
            QCOMPARE_LE(figure(figures, "fake_rate"), 0.06);
            QCOMPARE_LE(figure(figures, "pt_resolution"), 0.05);
            for (const char* pull : {"pull_phi", "pull_tip", "pull_inv_pt", "pull_cot_theta", "pull_zip"})
                QCOMPARE_LE(std::abs(figure(figures, pull) - 1), 0.15);
            QCOMPARE_GE(figure(figures, "vertex_efficiency"), 0.85);
            QCOMPARE(figure(figures, "leading_vertex_right"), 1);
        }
    }

    void highPileUpPhysics() {
        REQUIRE_SHARED_DATA();
        const fs::path events = sharedPath("data/cms-phase1/ttbar-pu200");
        const QJsonObject figures = score(events, events, {"--preset", "cms-high-pileup"}, {"--min-layers", "4"});
        QCOMPARE_GE(figure(figures, "efficiency"), 0.88);
        QCOMPARE_LE(figure(figures, "fake_rate"), 0.15);
        // An overflowing store would lose whole regions of the event.
        QCOMPARE_GE(figure(score(events, events, {"--preset", "cms-triplets"}), "efficiency"), 0.85);
    }

    void seedsAreWrittenOnRequest() {
        const ScratchFolder out;
        QCOMPARE(reconstruct(quietEvent(), out.path(), {"--seeds"}).status, 0);
        const auto tracks = rowsOf(out.read("event000000301-tracks.csv"));
        const auto seeds = rowsOf(out.read("event000000301-seeds.csv"));
        QCOMPARE(seeds.size(), tracks.size());
        std::vector<double> misses;
        for (int row = 0; row < std::ssize(seeds); ++row) {
            QCOMPARE(seeds[row][1], tracks[row][0].section(' ', 0, 0));
            misses.push_back(std::abs(std::sin(seeds[row][5].toDouble()) / seeds[row][6].toDouble() /
                                          (tracks[row][2].toDouble() * tracks[row][3].toDouble()) -
                                      1));
        }
        QCOMPARE_LT(quantile(misses, 0.5), 0.05);
    }

    void benchReportsItsKeys() {
        const Outcome run = runCli({"bench", sourcePath("resources/samples"), "--json", "--seconds", "0", "--backend",
                                    "cpu", "--overlay", "2", "--mask", "hit:99999999"});
        VERIFY_CONTAINS(run.errors, "covers no hit");
        const QJsonObject report = parseJson(run.out);
        QCOMPARE(report["backend"].toString(), "cpu");
        QCOMPARE(figure(report, "events"), 1);
        for (const char* key : {"latency_ms", "events_per_second", "quality_rerun_ms", "peak_memory_mb"})
            QCOMPARE_GT(figure(report, key), 0);
    }

    void workersKeepToTheCoresOfTheProcess() {
        cpu_set_t all;
        QCOMPARE(sched_getaffinity(0, sizeof all, &all), 0);
        const auto restore = qScopeGuard([&] { sched_setaffinity(0, sizeof all, &all); });
        cpu_set_t one{};
        const int core = sched_getcpu();
        CPU_SET(core, &one);
        QCOMPARE(sched_setaffinity(0, sizeof one, &one), 0);
        const QJsonObject report = parseJson(
            runCli({"bench", sourcePath("resources/samples"), "--json", "--seconds", "0", "--backend", "cpu"}).out);
        const int threads = report["device"].toString().section(u' ', 0, 0).toInt(); // of "1 thread"
        QCOMPARE_GT(threads, 0);
        QCOMPARE(report["workers"].toInt(), threads);
    }

    void theManualListsTheParameters() {
        QCOMPARE(runCli({"parameters"}).out, readText({sourcePath("docs/parameters.md")}));
    }

    void trackmlPhysics() {
        REQUIRE_SHARED_DATA();
        const fs::path event = sharedPath("data/trackml/event21000");
        const QJsonObject figures = score(event, event, {}, {"--volumes", "7,8,9", "--min-layers", "4"});
        QCOMPARE_GE(figure(figures, "efficiency"), 0.92);
        QCOMPARE_LE(figure(figures, "fake_rate"), 0.08);
    }

    /// This event has no truth, so tracks and prompt particles above 0.9 GeV are compared as samples.
    void trackmlWithAShortBeamSpot() {
        REQUIRE_SHARED_DATA();
        const ScratchFolder out;
        QCOMPARE(reconstruct(sharedPath("data/trackml/kaggle"), out.path()).status, 0);
        struct Sample {
            std::vector<double> pt, z;

            void add(double ptGev, double zCm) {
                if (ptGev > 0.9) {
                    pt.push_back(ptGev);
                    z.push_back(zCm);
                }
            }
            double zWidth() const { return quantile(z, 0.8415) - quantile(z, 0.1585); }
        } tracks, particles;
        for (const QStringList& row : rowsOf(out.read("event000001001-tracks.csv")))
            tracks.add(row[3].toDouble(), row[7].toDouble());
        for (const QStringList& row :
             rowsOf(readText({sharedPath("data/trackml/kaggle/event000001001-particles.csv.gz")}))) {
            if (std::hypot(row[1].toDouble(), row[2].toDouble()) < 1)
                particles.add(std::hypot(row[4].toDouble(), row[5].toDouble()), row[3].toDouble() / 10);
        }
        const double number = 1. * tracks.pt.size() / particles.pt.size();
        const double width = tracks.zWidth() / particles.zWidth();
        const double median = quantile(tracks.pt, 0.5) / quantile(particles.pt, 0.5);
        qInfo("tracks / particles: number %.3f, z width %.3f, median pT %.3f", number, width, median);
        QCOMPARE_LE(std::fabs(number - 1), 0.2);
        QCOMPARE_LE(std::fabs(width - 1), 0.1);
        QCOMPARE_LE(std::fabs(median - 1), 0.1);
    }

    void oddMuonsAreFound() {
        REQUIRE_SHARED_DATA();
        const Outcome run = runCli({"validate", sharedPath("data/acts/odd-muons"), "--min-layers", "4", "--json"});
        QCOMPARE_GE(figure(parseJson(run.out), "efficiency"), 0.97);
    }

    void derivedDetectorPhysics() {
        REQUIRE_SHARED_DATA();
        const ScratchFolder folder;
        const fs::path hits = folder.write("event2-hits.csv", readText({sharedPath("data/plain/event2-hits.csv.gz")}));
        const Arguments derive{"--detector", "derive", "--field", "3.8"};
        const QJsonObject figures = score(hits, sharedPath("data/plain"), derive);
        QCOMPARE_GE(figure(figures, "efficiency"), 0.85);
        QCOMPARE_LE(figure(figures, "fake_rate"), 0.40);

        VERIFY_CONTAINS(reconstruct(hits, folder.path("a"), derive).errors, "Assumed: ");
        QCOMPARE(reconstruct(hits, folder.path("b"), {"--detector", folder.path("a/event2-detector.toml")}).status, 0);
        QCOMPARE(folder.read("b/event2-tracks.csv"), folder.read("a/event2-tracks.csv"));
    }

    void otherFormatsGiveTracks() {
        REQUIRE_SHARED_DATA();
        const std::pair<std::string, std::string> cases[] = {{"acts/generic-ttbar", "event000000000"},
                                                             {"acts/odd-muons", "event000000002"},
                                                             {"trackml/thinned", "event000000001"}};
        for (const auto& [folder, name] : cases) {
            const ScratchFolder out;
            QCOMPARE(reconstruct(sharedPath("data/" + folder), out.path()).status, 0);
            QCOMPARE_GE(rowsOf(out.read(name + "-tracks.csv")).size(), 50);
        }
    }
};

QTEST_APPLESS_MAIN(ReconstructTest)
#include "ReconstructTest.moc"
