// tests/fixtures holds a file of each format version, as the TrackLens of its day wrote it. Never edit one.
// A file opens whole if saving it again gives back all that it said; later versions may say more.
// Lessons are written by hand and never saved, so the test states what theirs means.

#include "engine/io/ConditionsFile.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/tuning/SearchFile.h"
#include "gui/features/lessons/Lesson.h"
#include "gui/features/playback/FitPictures.h"
#include "tests/gui/TestWindow.h"
#include "tests/support/ScratchFolder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

QDir fixtures() {
    return toQString(sourcePath("tests/fixtures").string());
}

void listFixtures(const QStringList& patterns) {
    QTest::addColumn<QString>("name");
    for (const QString& pattern : patterns) {
        const QStringList names = fixtures().entryList({pattern});
        QVERIFY2(!names.isEmpty(), qPrintable(pattern));
        for (const QString& name : names)
            QTest::newRow(qPrintable(name)) << name;
    }
}

/// A new version of a format needs a fixture of its own.
bool hasFixture(const QString& name, int version) {
    return fixtures().exists(QString(name).replace(QRegularExpression("-v\\d+"), "-v" + QString::number(version)));
}

QStringList statementsOf(const QString& toml) {
    QStringList statements;
    for (const QString& line : toml.split(u'\n'))
        statements << line.section(u'#', 0, 0).trimmed();
    statements.removeAll({});
    return statements;
}

/// 0 unless the first statement gives it.
int versionOf(const QStringList& statements) {
    return statements.front().section("version = ", 1).toInt();
}

std::string savedAgain(const QString& name) {
    const std::string file = fixtures().filePath(name).toStdString();
    const Detector& cms = *loadDetector("cms-phase1");
    if (name.startsWith("preset"))
        return formatPreset(loadPreset(file, cms), cms);
    if (name.startsWith("detector"))
        return formatDetector(*loadDetector(file));
    if (name.startsWith("conditions")) {
        const ScratchFolder folder;
        std::vector<std::string> notes;
        saveConditions(folder.path(), loadConditions({file}, notes));
        return folder.read(conditionsFileName);
    }
    if (name.startsWith("search"))
        return formatSearch(loadSearch(file, cms), cms);
    return formatGeneratorSettings(loadGeneratorSettings(file));
}

/// The place of the first value in `old` that `now` lacks or has changed; empty if there is none.
QString firstLoss(const QJsonValue& old, const QJsonValue& now, const QString& place) {
    // The text of a preset or a search, which lists the later parameters too.
    if (place.endsWith("/baseline") || place.endsWith("/search")) {
        const QStringList kept = statementsOf(now.toString());
        for (const QString& statement : statementsOf(old.toString())) {
            if (!kept.contains(statement))
                return place + ": " + statement;
        }
        return {};
    }
    if (!old.isObject())
        return old == now ? QString() : place;
    for (const QString& key : old.toObject().keys()) {
        if (QString loss = firstLoss(old[key], now[key], place + "/" + key); !loss.isEmpty())
            return loss;
    }
    return {};
}

} // namespace

class CompatibilityTest : public QObject {
    Q_OBJECT

private slots:
    void tomlFilesOpenWhole_data() {
        listFixtures({"preset-v*", "detector-v*", "search-v*", "generator-v*", "conditions-v*"});
    }

    void tomlFilesOpenWhole() {
        QFETCH(const QString, name);
        const QStringList now = statementsOf(toQString(savedAgain(name)));
        for (const QString& statement : statementsOf(contentOf(fixtures().filePath(name))).mid(1))
            QVERIFY2(now.contains(statement), qPrintable(statement));
        QVERIFY(hasFixture(name, versionOf(now)));
    }

    void aLessonKeepsItsMeaning() {
        const QString name = "lesson-v1.toml";
        const QString bundled = contentOf(toQString(bundledLessons().front().file.string()));
        QVERIFY(hasFixture(name, versionOf(statementsOf(bundled))));
        TestWindow window({});
        const Lesson lesson = loadLesson(toPath(fixtures().filePath(name)), window.model(), window.shell());
        QCOMPARE(lesson.title, "Every key");
        QCOMPARE(lesson.detector->name, "cms-phase1");
        QCOMPARE(lesson.steps.size(), 2U);

        const LessonStep& first = lesson.steps.front();
        QCOMPARE(first.title, "Generated");
        QCOMPARE(first.text, "These {generator.count} muons give {tracks} tracks.");
        QCOMPARE(first.task, "Raise ptCut, and type how many are left.");
        QCOMPARE(first.done, "That took {cut.ptCut} GeV.");
        QCOMPARE(first.focus, "cut.ptCut");
        QCOMPARE(first.until.size(), 3U);
        QVERIFY(first.until[0].value == 5 && first.until[0].compare(4, 5) && !first.until[0].compare(5, 5));
        QVERIFY(first.selectsTrack && first.asksForNumber && !first.stage.event);

        const LessonStep& second = lesson.steps.back();
        QVERIFY(second.until.empty() && second.focus.isEmpty() && !second.selectsTrack);
        QVERIFY(second.stage.event && second.stage.event->name == "event000000301");

        Parameters cuts = loadPreset("cms-quadruplets", *lesson.detector);
        setParameter(cuts, "z0Cut", "5");
        setParameter(cuts, "doPtCut", "false");
        setParameter(cuts, "vertex.eps", "0.04");
        for (const LessonStep& step : lesson.steps) {
            const LessonStage& stage = step.stage;
            QVERIFY(
                stage.generator ==
                GeneratorSettings({.process = HardProcess::Gun, .count = 20, .pt = {0.5, 3}, .realModules = false}));
            QVERIFY(stage.cuts.settings.parameters == cuts && stage.cuts.settings.field == Field::alongZ(2));
            QCOMPARE(stage.views, bit(ViewKind::Space) | bit(ViewKind::BeamLine));
            QVERIFY(stage.camera == CameraPreset::Side && stage.zoom == 4 && stage.centre == Vector3({1, 2, 3}));
            QVERIFY(stage.scene.cells && stage.scene.cellStates == ~0U && stage.scene.links && stage.lostParticles);
            QVERIFY(!stage.scene.hits && !stage.scene.tracks && !stage.truth);
            QCOMPARE(stage.scene.colourMode, "charge");
            QCOMPARE(stage.panels, QStringList({"cuts", "inspector"}));
            QCOMPARE(stage.tab, "fits");
            QCOMPARE(static_cast<FitPage>(stage.fitPage), FitPage::BrokenLine);
        }
    }

    void aLessonOfVersion2KeepsItsMeaning() {
        TestWindow window({});
        const Lesson lesson = loadLesson(toPath(fixtures().filePath("lesson-v2.toml")), window.model(), window.shell());
        const std::optional<CutRange>& drawn = lesson.steps.at(0).drawn;
        QVERIFY(drawn && drawn->spec->key == "z0Cut" && drawn->low == 1 && drawn->high == 20);
        QVERIFY(!lesson.steps.at(1).drawn);
        QCOMPARE(lesson.steps.at(1).stage.scene.minPt, 1.5);
    }

    void releasedSessionsKeepTheirScene_data() { listFixtures({"session-v1*", "session-v2*"}); }

    void releasedSessionsKeepTheirScene() {
        QFETCH(const QString, name);
        TestWindow window(busyEvent());
        window.openFile(fixtures().filePath(name));
        const SceneOptions& scene = window.scene().options();
        QVERIFY(!scene.adaptive && scene.minPt == 0 && scene.cellStride == 1 && scene.filter.empty());
        QVERIFY(scene.detector.opacity < 1 && window.tabs().isVisible());
    }

    void sessionsOpenWhole_data() { listFixtures({"session-v*"}); }

    void sessionsOpenWhole() {
        QFETCH(const QString, name);
        TestWindow window({});
        window.openFile(fixtures().filePath(name));
        QCOMPARE(window.message(), "");
        QCOMPARE(window.state().activity(), Activity::Current);
        QVERIFY(!window.state().selection().objects().empty());

        saveSession(toPath(window.path("again")), window.model().session.capture());
        const QJsonObject now = QJsonDocument::fromJson(contentOf(window.path("again"))).object();
        QJsonObject old = QJsonDocument::fromJson(contentOf(fixtures().filePath(name))).object();
        QVERIFY(hasFixture(name, now["version"].toInt()));
        // These depend on where the file lies, and on the size of the window.
        old.remove("version");
        old.remove("inputs");
        old.remove("folder");
        QJsonObject layout = old["layout"].toObject();
        for (const QString& key : layout.keys()) {
            if (layout[key].toString().startsWith("AAAA")) // Qt's own states, in base 64
                layout.remove(key);
        }
        old["layout"] = layout;
        QCOMPARE(firstLoss(old, now, name), "");
    }
};

QTEST_MAIN(CompatibilityTest)
#include "CompatibilityTest.moc"
