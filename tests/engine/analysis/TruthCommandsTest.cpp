#include "engine/analysis/explain/Recovery.h"
#include "engine/io/EventReader.h"
#include "engine/io/PresetFile.h"
#include "tests/support/EngineFixture.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

using namespace tracklens;
using namespace tracklens::test;

namespace {

struct Output {
    int status = 0;
    QByteArray out;
    QByteArray errors;

    QJsonDocument json() const { return QJsonDocument::fromJson(out); }
};

Output runProgram(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    const bool finished = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {finished ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Output cli(const QStringList& arguments) {
    return runProgram(QCoreApplication::applicationDirPath() + "/../bin/tracklens-cli", arguments);
}

QString shared(const QString& relative) {
    return QString::fromStdString(sharedPath(relative.toStdString()));
}

QString sample() {
    return QString::fromStdString(sourcePath("resources/samples/event000000301-hits.csv.gz"));
}

bool isFoundWith(const QJsonObject& particle, const PreparedTruth& truth, Settings settings, Trials& trials) {
    const QJsonObject recover = particle["recover"].toObject();
    for (const QString& key : recover.keys())
        applyAssignment(settings.parameters, (key + "=" + recover[key].toVariant().toString()).toStdString());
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
        QTest::addColumn<QStringList>("forUs");
        QTest::addColumn<QStringList>("forScorer");
        const QStringList none;
        QTest::newRow("pu0") << "cms-phase1/ttbar-pu0" << none << none;
        QTest::newRow("pu50") << "cms-phase1/ttbar-pu50" << none << none;
        QTest::newRow("pu200") << "cms-phase1/ttbar-pu200" << none << none;
        QTest::newRow("plain") << "plain" << none << none;
        QTest::newRow("trackml") << "trackml/event21000" << none << none;
        QTest::newRow("trackml with strips") << "trackml/thinned" << none << QStringList{"--volumes", "7,8,9"};
        QTest::newRow("counting strips") << "trackml/thinned" << QStringList{"--all-layers"} << none;
        const QStringList selection{"--min-pt", "0.5", "--min-layers", "4"};
        QTest::newRow("selection") << "plain" << selection << selection;
    }

    void validateEqualsTheIndependentScorer() {
        REQUIRE_SHARED_DATA();
        QFETCH(QString, folder);
        QFETCH(QStringList, forUs);
        QFETCH(QStringList, forScorer);
        const QTemporaryDir results;
        const QString events = shared("data/" + folder);
        QCOMPARE(cli({"reconstruct", events, "--out", results.path()}).status, 0);
        const Output theirs =
            runProgram("python3", QStringList{shared("tools/score.py"), events, results.path(), "--json"} + forScorer);
        QVERIFY2(theirs.status == 0, theirs.errors);
        const QJsonObject expected = theirs.json().object();
        const QJsonObject ours = cli(QStringList{"validate", events, "--json"} + forUs).json().object();
        QCOMPARE(expected.size(), 15);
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
        const QString folder = shared("data/cms-phase1/ttbar-pu50");
        const QJsonArray all = cli({"explain", folder, "--preset", preset, "--json"}).json().array();
        qsizetype next = 0;
        int lost = 0;
        int offered = 0;
        int recovered = 0;
        for (const EventSource& source : findEvents({folder.toStdString()})) {
            const PreparedTruth truth(reader.read(source), {});
            Settings settings = cmsSettings();
            settings.parameters = loadPreset(preset.toStdString(), *truth.event()->detector);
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

    void explainsOneParticle() {
        const QJsonArray all = cli({"explain", sample(), "--json"}).json().array();
        QVERIFY(all.size() > 1);
        const QString id = all.last()["particle_id"].toString();
        QCOMPARE(cli({"explain", sample(), "--particle", id, "--json"}).json().array(), QJsonArray{all.last()});
        QVERIFY(cli({"explain", sample(), "--particle", id}).out.contains("Particle " + id.toUtf8()));
    }

    void badRequestsNameTheirCause_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QByteArray>("cause");
        const auto row = [](const QStringList& arguments, const QByteArray& cause) {
            QTest::newRow(cause) << arguments << cause;
        };
        row({"explain", sample(), "--particle", "7"}, "no particle has the id 7");
        row({"explain", sample(), "--particle", "pion"}, "a whole number");
        row({"validate", sample(), "--match-fraction", "0.2"}, "match fraction");
        row({"validate", sample(), "--min-pt", "1e6"}, "no particle passes");
        row({"validate", sample(), "--min-pt", "-1"}, "least pT");
    }

    void badRequestsNameTheirCause() {
        QFETCH(QStringList, arguments);
        QFETCH(QByteArray, cause);
        const Output output = cli(arguments);
        QCOMPARE(output.status, 1);
        QVERIFY2(output.errors.contains(cause), output.errors);
    }

    void anEventWithoutTruthIsRefused() {
        const QTemporaryDir folder;
        QVERIFY(QFile::copy(sample(), folder.filePath("alone-hits.csv.gz")));
        for (const char* command : {"validate", "explain"}) {
            const Output output = cli({command, folder.path()});
            QCOMPARE(output.status, 1);
            QVERIFY2(output.errors.contains("has no truth"), output.errors);
        }
    }
};

QTEST_GUILESS_MAIN(TruthCommandsTest)
#include "TruthCommandsTest.moc"
