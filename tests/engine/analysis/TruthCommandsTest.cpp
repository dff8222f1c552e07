#include "engine/analysis/explain/Recovery.h"
#include "engine/io/EventReader.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace tracklens;
using namespace tracklens::test;

namespace {

QJsonDocument jsonOf(const Outcome& outcome) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(outcome.out));
}

Arguments followedBy(Arguments first, const Arguments& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

Settings recovering(const QJsonObject& particle, Settings settings) {
    const QJsonObject recover = particle["recover"].toObject();
    for (const QString& key : recover.keys())
        applyAssignment(settings.parameters, (key + "=" + recover[key].toVariant().toString()).toStdString());
    return settings;
}

bool isFoundWith(const QJsonObject& particle, const PreparedTruth& truth, const Settings& start, Trials& trials) {
    const Settings settings = recovering(particle, start);
    const std::vector<Particle>& particles = truth.event()->truth.particles;
    const auto place = std::ranges::find(particles, particle["particle_id"].toString().toULongLong(), &Particle::id);
    return truth.match(*trials.run(truth.event(), settings)).trackOfParticle.at(place - particles.begin()) != noIndex;
}

} // namespace

class TruthCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void validateEqualsTheIndependentScorer_data() {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<Arguments>("forUs");
        QTest::addColumn<Arguments>("forScorer");
        const Arguments none;
        QTest::newRow("pu0") << "cms-phase1/ttbar-pu0" << none << none;
        QTest::newRow("pu50") << "cms-phase1/ttbar-pu50" << none << none;
        QTest::newRow("pu200") << "cms-phase1/ttbar-pu200" << none << none;
        QTest::newRow("plain") << "plain" << none << none;
        QTest::newRow("trackml") << "trackml/event21000" << none << none;
        QTest::newRow("trackml with strips") << "trackml/thinned" << none << Arguments{"--volumes", "7,8,9"};
        QTest::newRow("counting strips") << "trackml/thinned" << Arguments{"--all-layers"} << none;
        const Arguments selection{"--min-pt", "0.5", "--min-layers", "4"};
        QTest::newRow("selection") << "plain" << selection << selection;
    }

    void validateEqualsTheIndependentScorer() {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, folder);
        QFETCH(Arguments, forUs);
        QFETCH(Arguments, forScorer);
        const ScratchFolder results;
        const std::string events = sharedPath("data/" + folder.toStdString());
        QCOMPARE(runCli({"reconstruct", events, "--out", results.path()}).status, 0);
        const Outcome theirs = runProgram(
            "python3",
            followedBy({sharedPath("tools/score.py"), events, results.path(), "--json", "--by-tracks"}, forScorer));
        QVERIFY2(theirs.status == 0, theirs.errors.c_str());
        const QJsonObject expected = jsonOf(theirs).object();
        const QJsonObject ours =
            jsonOf(runCli(followedBy({"validate", events, "--json", "--by-tracks"}, forUs))).object();
        QCOMPARE(expected.size(), 17);
        QCOMPARE(ours.keys(), expected.keys());
        for (const QString& key : expected.keys())
            QVERIFY2(std::abs(ours[key].toDouble() - expected[key].toDouble()) < 0.001, qPrintable(key));
    }

    void everyLossHasAReasonAndRecoveriesWork_data() {
        QTest::addColumn<QString>("preset");
        QTest::newRow("best") << "cms-best";
        QTest::newRow("triplets") << "cms-triplets";
        QTest::newRow("quadruplets") << "cms-quadruplets";
    }

    void everyLossHasAReasonAndRecoveriesWork() {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, preset);
        const QStringList thresholds{"cell", "link", "fishbone", "quality"};
        const QStringList others{"too few layers", "no layer pair", "no starting pair", "wrong hit", "fit", "cleaning"};
        const EventReader reader;
        Trials trials({.threads = 1});
        const std::string folder = sharedPath("data/cms-phase1/ttbar-pu50");
        const QJsonArray all = jsonOf(runCli({"explain", folder, "--preset", preset.toStdString(), "--json"})).array();
        qsizetype next = 0;
        int lost = 0;
        int offered = 0;
        int recovered = 0;
        for (const EventSource& source : findEvents({folder})) {
            const PreparedTruth truth(reader.read(source), {});
            const Settings settings = presetSettings(preset.toStdString());
            const Score score = truth.score(*trials.run(truth.event(), settings));
            std::uint64_t found = 0;
            for (std::uint64_t k = 0; k < score.particles; ++k) {
                const QJsonObject particle = all[next++].toObject();
                QCOMPARE(particle["event"].toString().toStdString(), source.name);
                const QByteArray text = QJsonDocument(particle).toJson();
                const QString stage = particle["stage"].toString();
                if (particle["found"].toBool()) {
                    ++found;
                    QVERIFY2(particle["recover"].isNull(), text);
                    continue;
                }
                ++lost;
                QVERIFY2(!particle["reason"].toString().isEmpty() && (thresholds + others).contains(stage), text);
                QVERIFY2(particle["recover"].isObject() || !thresholds.contains(stage), text);
                if (particle["recover"].isNull())
                    continue;
                const bool isBack = isFoundWith(particle, truth, settings, trials);
                QVERIFY2(isBack == particle["recover_confirmed"].toBool(), text);
                ++offered;
                recovered += isBack;
            }
            QCOMPARE(found, score.particlesFound);
        }
        QCOMPARE(next, all.size());
        qInfo("%d lost, %d recoveries offered, %d work", lost, offered, recovered);
        QVERIFY(offered > 50);
        QVERIFY(recovered >= 0.95 * offered);
    }

    /// There the search runs in sectors, yet what it reports must hold for the whole event.
    void inACrowdedEventRecoveriesWorkAndCostWhatTheySay() {
        REQUIRE_SHARED_DATA();
        const std::string file = sharedPath("data/cms-phase1/ttbar-pu200/event000000202-hits.csv.gz");
        const PreparedTruth truth(readEvent(file), {}, {.minPt = 2});
        const Settings settings = presetSettings("cms-best");
        Trials trials({.threads = 1});
        const Score before = truth.score(*trials.run(truth.event(), settings));
        std::uint64_t lost = 0;
        int recovered = 0;
        for (const QJsonValueConstRef value : jsonOf(runCli({"explain", file, "--min-pt", "2", "--json"})).array()) {
            const QJsonObject particle = value.toObject();
            lost += !particle["found"].toBool();
            if (particle["recover"].isNull())
                continue;
            QCOMPARE(isFoundWith(particle, truth, settings, trials), particle["recover_confirmed"].toBool());
            recovered += particle["recover_confirmed"].toBool();
            const Score after = truth.score(*trials.run(truth.event(), recovering(particle, settings)));
            QCOMPARE(before.fakes + particle["recover_cost"]["fakes"].toInt(), after.fakes);
            QCOMPARE(before.particlesFound + particle["recover_cost"]["particles"].toInt(), after.particlesFound);
        }
        QCOMPARE(lost, before.particles - before.particlesFound);
        QCOMPARE_GE(recovered, 5);
    }

    void withoutRecoveryTheReasonsAreTheSame() {
        const Arguments explain{
            "explain", sourcePath("resources/samples"), "--preset", "cms-quadruplets", "--min-pt", "3", "--json"};
        const QJsonArray full = jsonOf(runCli(explain)).array();
        const QJsonArray quick = jsonOf(runCli(followedBy(explain, {"--no-recovery"}))).array();
        QCOMPARE(quick.size(), full.size());
        int offered = 0;
        for (qsizetype k = 0; k < full.size(); ++k) {
            QCOMPARE(quick[k]["particle_id"], full[k]["particle_id"]);
            QCOMPARE(quick[k]["reason"], full[k]["reason"]);
            QVERIFY(quick[k]["recover"].isNull());
            offered += full[k]["recover"].isObject();
        }
        QCOMPARE_GT(offered, 0);
    }

    void explainsOneParticle() {
        const QJsonArray all = jsonOf(runCli({"explain", quietEvent(), "--json"})).array();
        QVERIFY(all.size() > 1);
        const std::string id = all.last()["particle_id"].toString().toStdString();
        QCOMPARE(jsonOf(runCli({"explain", quietEvent(), "--particle", id, "--json"})).array(), QJsonArray{all.last()});
        VERIFY_CONTAINS(runCli({"explain", quietEvent(), "--particle", id}).out, "Particle " + id);
    }

    void badRequestsNameTheirCause_data() {
        QTest::addColumn<Arguments>("arguments");
        QTest::addColumn<QByteArray>("cause");
        const auto row = [](const Arguments& arguments, const QByteArray& cause) {
            QTest::newRow(cause) << arguments << cause;
        };
        row({"explain", quietEvent(), "--particle", "7"}, "no particle has the id 7");
        row({"explain", quietEvent(), "--particle", "pion"}, "a whole number");
        row({"validate", quietEvent(), "--match-fraction", "0.2"}, "match fraction");
        row({"validate", quietEvent(), "--min-pt", "1e6"}, "no particle passes");
        row({"validate", quietEvent(), "--min-pt", "-1"}, "least pT");
    }

    void badRequestsNameTheirCause() {
        QFETCH(Arguments, arguments);
        QFETCH(QByteArray, cause);
        const Outcome output = runCli(arguments);
        QCOMPARE(output.status, 1);
        VERIFY_CONTAINS(output.errors, cause.toStdString());
    }

    void anEventWithoutTruthIsRefused() {
        const ScratchFolder folder;
        std::filesystem::copy_file(quietEvent(), folder.path("alone-hits.csv.gz"));
        for (const char* command : {"validate", "explain"}) {
            const Outcome output = runCli({command, folder.path()});
            QCOMPARE(output.status, 1);
            VERIFY_CONTAINS(output.errors, "has no truth");
        }
    }
};

QTEST_GUILESS_MAIN(TruthCommandsTest)
#include "TruthCommandsTest.moc"
