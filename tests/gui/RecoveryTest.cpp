#include "gui/features/files/CrashRecovery.h"
#include "tests/gui/TestWindow.h"

#include <QDialog>
#include <QProcess>
#include <QTabWidget>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

qsizetype draftsIn(const QString& folder) {
    return QDir(folder).entryList({"*.tracklens"}).size();
}

/// A window in a process of its own, with z0Cut changed and not saved. It waits to be killed.
int holdUnsavedCuts(const QString& folder, const QString& event, const QString& value) {
    TestWindow window(toPath(event));
    const CrashRecovery recovery(window.model(), window.shell(), window.files(), folder);
    window.type("z0Cut value", value);
    waitUntil([] { return false; });
    return 1;
}

} // namespace

class RecoveryTest : public QObject {
    Q_OBJECT

    static bool startVictim(QProcess& victim, const QString& folder, const QString& value,
                            const std::filesystem::path& event = quietEvent()) {
        const qsizetype before = draftsIn(folder);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TMPDIR", folder);
        victim.setProcessEnvironment(environment);
        victim.start(QApplication::applicationFilePath(), {"--victim", folder, toQString(event.string()), value});
        return waitUntil([&] { return draftsIn(folder) > before; });
    }

    static void crash(QProcess& victim) {
        victim.kill();
        victim.waitForFinished(-1);
    }

    /// Answers the questions in turn, and fails on any further one.
    static void offer(TestWindow& window, CrashRecovery& recovery, const QStringList& answers) {
        for (const QString& answer : answers)
            window.onQuestion(answer);
        recovery.offerLostCuts();
        window.settle();
        QVERIFY(window.allDialogsCame());
    }

private slots:
    void cutsComeBackAfterAKill() {
        const QTemporaryDir folder;
        QProcess victim;
        QVERIFY(startVictim(victim, folder.path(), "9"));
        TestWindow window({});
        {
            CrashRecovery recovery(window.model(), window.shell(), window.files(), folder.path());
            offer(window, recovery, {}); // its window still runs
            crash(victim);
            offer(window, recovery, {"Ask next time"});
            QCOMPARE(window.state().activity(), Activity::Empty);

            offer(window, recovery, {"Restore"});
            QCOMPARE(window.parameter("z0Cut"), 9.0);
            QCOMPARE(window.state().snapshot().event->name, "event000000301");
            QVERIFY(window.state().snapshot().settings == window.state().settings());
            QVERIFY(window.model().session.wouldLose(workParts({WorkPart::Cuts})).any());
            QCOMPARE(draftsIn(folder.path()), 1); // now this window's own
            offer(window, recovery, {});
        }
        QCOMPARE(draftsIn(folder.path()), 0);
    }

    void twoWindowsKeepTheirOwnCuts() {
        const QTemporaryDir folder;
        QProcess dies;
        QProcess lives;
        QVERIFY(startVictim(dies, folder.path(), "7"));
        QVERIFY(startVictim(lives, folder.path(), "8"));
        crash(dies);

        TestWindow window;
        CrashRecovery recovery(window.model(), window.shell(), window.files(), folder.path());
        // While one window asks, another that starts is not asked about the same cuts.
        window.onDialog([&](QDialog& question) {
            CrashRecovery(window.model(), window.shell(), window.files(), folder.path()).offerLostCuts();
            question.reject();
        });
        recovery.offerLostCuts();
        offer(window, recovery, {"Restore"});
        QCOMPARE(window.parameter("z0Cut"), 7.0);
        QCOMPARE(draftsIn(folder.path()), 2);

        crash(lives);
        offer(window, recovery, {"Discard"});
        QCOMPARE(window.parameter("z0Cut"), 7.0);
        QCOMPARE(draftsIn(folder.path()), 1);
    }

    void cutsOutliveTheirEvent() {
        const QTemporaryDir folder;
        const std::filesystem::path event = toPath(folder.filePath("gone-hits.csv.gz"));
        std::filesystem::copy_file(quietEvent(), event);
        QProcess victim;
        QVERIFY(startVictim(victim, folder.path(), "6", event));
        crash(victim);
        std::filesystem::remove(event);
        TestWindow window;
        CrashRecovery recovery(window.model(), window.shell(), window.files(), folder.path());
        offer(window, recovery, {"Restore"});
        QCOMPARE(window.parameter("z0Cut"), 6.0);
        QVERIFY2(window.message().contains("gone-hits.csv.gz"), qPrintable(window.message()));
    }

    void otherWorkComesBackToo() {
        TestWindow window;
        const QString drafts = window.path("drafts");
        const QString left = window.path("left");
        const CrashRecovery recovery(window.model(), window.shell(), window.files(), drafts);
        window.type("beam spot x", "0.01");
        window.showTab("scan");
        window.type("scan steps", "2");
        window.click("scan Start");
        const auto draft = [&] { return QDir(drafts).entryInfoList({"*.tracklens"}).value(0).filePath(); };
        QVERIFY(waitUntil([&] { return draftsIn(drafts) == 1 && contentOf(draft()).contains("particlesFound"); }));
        QVERIFY(QDir().mkpath(left) && QFile::copy(draft(), left + "/crashed.tracklens"));

        TestWindow next({});
        CrashRecovery nextRecovery(next.model(), next.shell(), next.files(), left);
        offer(next, nextRecovery, {"Restore"});
        QCOMPARE(next.state().settings().beamSpot.x, 0.01F);
        QCOMPARE(next.model().session.capture().trials, window.model().session.capture().trials);
        QCOMPARE(next.questionOnClosing(), "Not saved: the beam spot and the scan.");
    }

    void savedCutsNeedNoDraftAndMishapsAreTold() {
        TestWindow window;
        const QString folder = window.path("drafts");
        CrashRecovery recovery(window.model(), window.shell(), window.files(), folder);
        window.type("z0Cut value", "9");
        QVERIFY(waitUntil([&] { return draftsIn(folder) == 1; }));
        window.state().cuts().savePresetAs(window.path("cuts.toml"));
        QVERIFY(waitUntil([&] { return draftsIn(folder) == 0; }));

        writeFile(folder + "/damaged.tracklens", "{");
        offer(window, recovery, {"Restore"});
        QVERIFY2(window.message().contains("damaged"), qPrintable(window.message()));
        QCOMPARE(draftsIn(folder), 1);

        const CrashRecovery blocked(window.model(), window.shell(), window.files(), window.path("cuts.toml/drafts"));
        window.type("z0Cut value", "10");
        QVERIFY(waitUntil([&] { return window.message().contains("would not survive a crash"); }));
    }
};

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (const QStringList words = QApplication::arguments(); words.value(1) == "--victim")
        return holdUnsavedCuts(words[2], words[3], words[4]);
    RecoveryTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "RecoveryTest.moc"
