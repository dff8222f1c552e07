// tests/fixtures holds a file of each format version, as the TrackLens of its day wrote it. Never edit one.
// A file opens whole if saving it again gives back all that it said; later versions may say more.

#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/tuning/SearchFile.h"
#include "tests/gui/TestWindow.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

using namespace tracklens;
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

/// The place of the first value in `old` that `now` lacks or has changed; empty if there is none.
QString firstLoss(const QJsonValue& old, const QJsonValue& now, const QString& place) {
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
    void tomlFilesOpenWhole_data() { listFixtures({"preset-v*", "detector-v*", "search-v*"}); }

    void tomlFilesOpenWhole() {
        QFETCH(const QString, name);
        const std::string file = fixtures().filePath(name).toStdString();
        const Detector& cms = *loadDetector("cms-phase1");
        const std::string again = name.startsWith("preset")     ? formatPreset(loadPreset(file, cms), cms)
                                  : name.startsWith("detector") ? formatDetector(*loadDetector(file))
                                                                : formatSearch(loadSearch(file, cms), cms);
        const QStringList now = statementsOf(toQString(again));
        for (const QString& statement : statementsOf(contentOf(toQString(file))).mid(1))
            QVERIFY2(now.contains(statement), qPrintable(statement));
        QVERIFY(now.front().startsWith("version = "));
        QVERIFY(hasFixture(name, now.front().section(u' ', -1).toInt()));
    }

    void sessionsOpenWhole_data() { listFixtures({"session-v*"}); }

    void sessionsOpenWhole() {
        QFETCH(const QString, name);
        TestWindow window({});
        window.files().open({toPath(fixtures().filePath(name))});
        window.settle();
        QCOMPARE(window.message(), "");
        QCOMPARE(window.state().activity(), Activity::Current);
        QVERIFY(!window.state().selection().objects.empty());

        saveSession(toPath(window.path("again")), window.files().currentSession());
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
