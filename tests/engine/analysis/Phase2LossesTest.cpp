#include "engine/analysis/explain/Recovery.h"
#include "engine/analysis/plots/CutHistograms.h"
#include "engine/io/EventReader.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/Phase2Event.h"

#include <set>

using namespace tracklens;
using namespace tracklens::test;

class Phase2LossesTest : public QObject {
    Q_OBJECT

    Trials m_trials;
    const TruthSelection m_selection{.minLayers = 4};

    void checkReasons(const std::shared_ptr<const Event>& event, const Settings& settings) {
        const Explainer explainer(event, settings, m_trials.run(event, settings));
        const PreparedTruth truth(event, {}, m_selection);
        const Matching matching = truth.match(explainer.result());
        QCOMPARE_LT(matching.score.particlesFound, matching.score.particles);
        for (const Index particle : truth.selected()) {
            const Explanation explanation = explainer.explain(truth.hitsOf(particle));
            QCOMPARE(explanation.found(), matching.trackOfParticle[particle] != noIndex);
            QVERIFY(!explanation.cause.empty() && explanation.cause != "cleaning" &&
                    explanation.cause != "quality cut");
            // These two are what remains when no path is understood.
            QVERIFY2(explanation.stage() != LossStage::Layers || explanation.attempt.path.size() < 4,
                     explanation.reason.c_str());
            QVERIFY2(explanation.stage() != LossStage::LayerPair ||
                         explanation.reason.find(": the pair") != std::string::npos,
                     explanation.reason.c_str());
        }
    }

private slots:
    void everyLostParticleHasAReason() {
        for (const char* preset : {"cms-phase2-trigger", "cms-phase2-pixels", "cms-phase2-best"})
            checkReasons(phase2Wedge(), phase2Settings({}, preset));
    }

    void alsoAtPileUp200() {
        REQUIRE_SHARED_DATA();
        const auto event = readEvent(sharedPath("data/cms-phase2/ttbar-pu200/event000000401-hits.csv.gz"));
        for (const char* preset : {"cms-phase2-trigger", "cms-phase2-best"})
            checkReasons(event, phase2Settings({}, preset));
    }

    void ruleIsNamedAndItsLossRecovered_data() {
        QTest::addColumn<QString>("assignment");
        QTest::addColumn<QString>("cause");
        for (const char* text :
             {"minInnerR=7", "maxInnerR=7", "minOuter=8", "maxOuter=8", "minDZ=9", "maxDZ=2", "floorDCurv=0.000001",
              "skipsLayers[2]=true", "sextupletMaxChi2=0.5", "quintupletMaxChi2=0.1", "minScore=4"})
            QTest::newRow(text) << text << QString(text).section('=', 0, 0).section('[', 0, 0);
        QTest::newRow("pairBuilt") << "pairBuilt[4]=false" << "no layer pair";
        QTest::newRow("pairStarts") << "pairStarts=false" << "no starting pair";
    }

    void ruleIsNamedAndItsLossRecovered() {
        QFETCH(QString, assignment);
        QFETCH(QString, cause);
        std::vector changes{assignment.toStdString()};
        if (cause == "floorDCurv")
            changes.emplace_back("maxDCurv=0.001");
        if (cause == "skipsLayers") // the pair that does not skip is now the marked one
            changes = {"skipsLayers=true", "skipsLayers[3]=false", "skipsLayers[5]=false", "ptCuts=0.3",
                       "doDCurvCut=false"};
        const Settings settings =
            phase2Settings(changes, cause == "minScore" ? "cms-phase2-best" : "cms-phase2-trigger");
        const Explainer explainer(phase2Wedge(), settings, m_trials.run(phase2Wedge(), settings));
        const PreparedTruth truth(phase2Wedge(), {}, m_selection);
        int tried = 0;
        for (const Index particle : truth.selected()) {
            std::vector hits(truth.hitsOf(particle).begin(), truth.hitsOf(particle).end());
            if (cause == "skipsLayers") // so that its path gives way to a hit that is not its own
                std::erase_if(hits, [](Index hit) { return phase2Wedge()->hits[hit].layer >= 4; });
            if (explainer.explain(hits).cause != cause.toStdString())
                continue;
            const std::optional<Recovery> recovery = findRecovery(explainer, hits, m_trials, &truth);
            if (recovery && recovery->confirmed)
                return;
            QCOMPARE_LT(++tried, 5);
        }
        QFAIL("no particle is lost to this rule and recovered");
    }

    void eachCutHasItsHistogram() {
        const Settings settings = phase2Settings({"quintupletMaxChi2=30", "sextupletMaxChi2=40"}, "cms-phase2-best");
        const InspectedRun run{phase2Wedge(), settings, m_trials.run(phase2Wedge(), settings),
                               std::make_shared<PreparedTruth>(phase2Wedge(), Vector3{})};
        std::set<std::string_view> keys;
        for (const Stage stage : {Stage::Cells, Stage::Links, Stage::Ntuplets, Stage::Quality}) {
            for (const CutHistogram& histogram : cutHistograms(run, stage))
                keys.insert(histogram.spec->key);
        }
        for (const char* key :
             {"minInnerR", "maxInnerR", "minOuter", "maxOuter", "minDZ", "maxDZ", "fishboneCuts", "floorDCurv",
              "earlyDuplicateDCurv", "quintupletMaxChi2", "sextupletMaxChi2", "minScore"})
            QVERIFY2(keys.contains(key), key);
    }
};

QTEST_APPLESS_MAIN(Phase2LossesTest)
#include "Phase2LossesTest.moc"
