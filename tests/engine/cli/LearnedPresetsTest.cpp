// The bundled selectors, and one that is trained here, on events that none of them has seen.

#include "tests/support/Commands.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestData.h"

using namespace tracklens::test;

class LearnedPresetsTest : public QObject {
    Q_OBJECT

private slots:
    void reachesItsFigures_data() {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("options");
        QTest::addColumn<double>("efficiency");
        QTest::addColumn<double>("fakes");
        const auto row = [](const char* folder, const char* options, double efficiency, double fakes) {
            QTest::newRow(folder) << folder << options << efficiency << fakes;
        };
        row("cms-phase1/ttbar-pu50", "--preset cms-learned", 0.97, 0.03);
        row("cms-phase1/ttbar-pu200", "--preset cms-learned --min-layers 4", 0.96, 0.06);
        row("cms-phase1/lead-lead", "--preset cms-heavy-ion --min-layers 4", 0.92, 0.08);
        row("cms-phase2/ttbar-pu200", "--min-layers 4", 0.955, 0.04);
        row("trackml/event21000", "--preset trackml-learned --min-pt 0.5", 0.95, 0.03);
    }

    void reachesItsFigures() {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, folder);
        QFETCH(QString, options);
        QFETCH(double, efficiency);
        QFETCH(double, fakes);
        Arguments arguments;
        for (const QString& word : options.split(' '))
            arguments.push_back(word.toStdString());
        const QJsonObject report = reportOf("validate", sharedPath("data") / folder.toStdString(), arguments);
        QCOMPARE_GE(figure(report, "efficiency"), efficiency);
        QCOMPARE_LE(figure(report, "fake_rate"), fakes);
        QCOMPARE_LE(figure(report, "duplicate_rate"), 0.015);
        QCOMPARE(figure(report, "leading_vertex_right"), 1.0);
        const Arguments preset = arguments[0] == "--preset" ? Arguments{arguments[0], arguments[1]} : Arguments{};
        QCOMPARE(findingKinds(reportOf("conditions", sharedPath("data") / folder.toStdString(), preset)), "");
    }

    void phase2PullsAreNearOne() {
        REQUIRE_SHARED_DATA();
        for (const char* preset : {"cms-phase2-trigger", "cms-phase2-best"}) {
            const QJsonObject report = reportOf("validate", sharedPath("data/cms-phase2/ttbar-pu200"),
                                                {"--preset", preset, "--set", "useLayerMaterial=true"});
            for (const char* key : {"pull_phi", "pull_tip", "pull_inv_pt", "pull_cot_theta", "pull_zip"})
                QVERIFY2(std::abs(figure(report, key) - 1) <= 0.15, key);
        }
    }

    void trainWritesAPresetThatOtherEventsOfADerivedDetectorTake() {
        const ScratchFolder folder;
        for (const char* seed : {"1", "2"})
            QCOMPARE(runCli({"simulate", "--pileup", "40", "--events", "4", "--seed", seed, "--out", folder.path(seed)})
                         .status,
                     0);
        const Arguments derived{"--detector", "derive", "--field", "3.8"};
        const auto with = [&](const char* option) {
            Arguments all = derived;
            all.insert(all.end(), {option, folder.path("mine.toml")});
            return all;
        };
        const Outcome outcome = runOn("train", folder.path("1"), with("--out"));
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.out, "starting cuts");
        QVERIFY(folder.read("mine.toml").find("\nphiCuts") == std::string::npos);
        const QJsonObject cuts = reportOf("validate", folder.path("2"), derived);
        const QJsonObject learned = reportOf("validate", folder.path("2"), with("--preset"));
        QCOMPARE_GT(figure(learned, "efficiency"), figure(cuts, "efficiency"));
        QCOMPARE_LT(figure(learned, "fake_rate"), figure(cuts, "fake_rate") / 2);

        const Outcome refused =
            runOn("train", folder.path("1"), {"--min-score", "10", "--out", folder.path("bad.toml")});
        QVERIFY(refused.status != 0 && !std::filesystem::exists(folder.path("bad.toml")));
        VERIFY_CONTAINS(refused.errors, "loses to the cuts");
        VERIFY_CONTAINS(refused.out, "new selector");
    }
};

QTEST_APPLESS_MAIN(LearnedPresetsTest)
#include "LearnedPresetsTest.moc"
