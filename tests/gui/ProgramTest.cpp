// The program tracklens as a process: its options, its messages, and displays that lack something.

#include "tests/gui/TestWindow.h"

#include <QImage>
#include <QProcess>
#include <QTest>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class ProgramTest : public QObject {
    Q_OBJECT

    struct Outcome {
        int status = 0;
        QString errors;
    };

    /// Runs the program with changes to the environment; an empty value removes a variable.
    static Outcome runProgram(const QStringList& arguments, const QMap<QString, QString>& changes = {}) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const auto& [name, value] : changes.asKeyValueRange())
            value.isEmpty() ? environment.remove(name) : environment.insert(name, value);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(TRACKLENS_PROGRAM, arguments);
        const bool exited = process.waitForFinished(240'000) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardError()};
    }

    static QString quiet() { return toQString(quietEvent().string()); }

private slots:
    void theProgramWritesFilesWithoutInteraction() {
        const QTemporaryDir folder;
        const Outcome outcome =
            runProgram({quiet(), "--screenshot", folder.filePath("window.png"), "--size", "1400x800", "--export",
                        folder.filePath("view.png"), "--view", "rz,3d", "--theme", "light", "--export",
                        folder.filePath("hits.csv"), "--table", "hits", "--filter", "hit <= 3"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QCOMPARE(QImage(folder.filePath("window.png")).size(), QSize(1400, 800));
        QCOMPARE(QImage(folder.filePath("view.png")).pixelColor(1, 1), QColor(Qt::white));
        QCOMPARE(contentOf(folder.filePath("hits.csv")).count('\n'), 4);

        const QString out = folder.filePath("never.csv");
        const std::pair<QStringList, QString> mistakes[]{
            {{folder.filePath("gone-hits.csv"), "--export", out}, "gone-hits.csv"},
            {{quiet(), "--export", folder.filePath("a.doc")}, ".gltf"},
            {{quiet(), "--export", out, "--size", "99999x5"}, "--size"},
            {{quiet(), "--export", out, "--filter", "mass>1"}, "no column mass"},
            {{quiet(), "--export", out, "--set", "z0Cat=1"}, "z0Cut"},
            {{quiet(), "--export", out, "--set", "maxNumberOfDoublets=5"}, "maxNumberOfDoublets"}};
        for (const auto& [arguments, named] : mistakes) {
            const Outcome failure = runProgram(arguments);
            QVERIFY2(failure.status == 1 && failure.errors.contains(named), qPrintable(failure.errors));
            QVERIFY(!QFile::exists(out));
        }
    }

    void anExportOfOneEventAmongSeveralSaysSo() {
        const QTemporaryDir folder;
        const QString samples = toQString(quietEvent().parent_path().string());
        const QString out = folder.filePath("all.csv");
        for (const QStringList& output : {QStringList{"--export", out}, {"--screenshot", folder.filePath("a.png")}}) {
            const Outcome outcome = runProgram(QStringList{samples} + output);
            QVERIFY2(outcome.status == 0 && outcome.errors.contains("only event000000014 is written, one of 2") &&
                         outcome.errors.contains("tracklens-cli reconstruct"),
                     qPrintable(outcome.errors));
        }
        QCOMPARE(runProgram({samples, "--event", "event000000301", "--export", out}).errors, "");
        const QByteArray chosen = contentOf(out);
        QCOMPARE(runProgram({quiet(), "--export", out}).errors, "");
        QCOMPARE(contentOf(out), chosen);
        for (const QString& input : {samples, quiet()})
            QCOMPARE(runProgram({input, "--event", "nobody", "--export", out}).status, 1);
    }

    void optionsWinOverASession() {
        TestWindow window;
        const QString session = window.path("work.tracklens");
        saveSession(toPath(session), window.model().session.capture());
        const auto tracksOf = [&](const QStringList& arguments) {
            const Outcome outcome = runProgram(arguments + QStringList{"--export", window.path("tracks.csv")});
            require(outcome.status == 0, outcome.errors);
            return contentOf(window.path("tracks.csv"));
        };
        const QStringList options{"--preset", "cms-triplets", "--set",      "ptCut=1", "--field",
                                  "3",        "--mask",       "layer:BPix2"};
        const QByteArray changed = tracksOf(QStringList{session} + options);
        QCOMPARE(changed, tracksOf(QStringList{quiet()} + options));
        QVERIFY(changed != tracksOf({session}));
        QCOMPARE(runProgram({session, "--set", "z0Cat=1", "--export", window.path("never.csv")}).status, 1);
        QVERIFY(runProgram({session, "--only", "pt > 2", "--export", window.path("few.csv")})
                    .errors.contains("filter too: pt > 2"));
    }

    void conditionsAndFindingsAreToldWithAnExport() {
        const QTemporaryDir folder;
        const QString out = folder.filePath("tracks.csv");
        const QString offCentre = toQString(hardCase("beam-off-centre").string());
        const Outcome measured = runProgram({offCentre, "--export", out});
        QVERIFY2(measured.errors.contains("note:") && measured.errors.contains("beam"), qPrintable(measured.errors));
        QCOMPARE(contentOf(out).count('\n'), 41);
        const Outcome reversed = runProgram({quiet(), "--field=-3.8", "--export", out});
        QVERIFY2(reversed.status == 0 && reversed.errors.contains("finding:"), qPrintable(reversed.errors));
    }

    void noDisplayOrOpenGlGivesAdvice() {
        const QTemporaryDir folder;
        QMap<QString, QString> bare{{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, {"QT_QPA_PLATFORM", ""}};
        for (const char* platform : {"", "xcb"}) {
            bare["QT_QPA_PLATFORM"] = platform;
            const Outcome outcome = runProgram({quiet()}, bare);
            QVERIFY2(outcome.status == 1 && outcome.errors.contains("Set DISPLAY"), qPrintable(outcome.errors));
        }
        bare["QT_QPA_PLATFORM"] = "";
        bare["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkXOpenGLRenderWindow"; // which cannot work without a display
        const Outcome picture = runProgram({quiet(), "--screenshot", folder.filePath("a.png")}, bare);
        QVERIFY2(picture.status == 1 && picture.errors.contains("Install your graphics driver"),
                 qPrintable(picture.errors));
        QCOMPARE(runProgram({quiet(), "--export", folder.filePath("a.svg")}, bare).status, 0);

        const Outcome old = runProgram({quiet(), "--export", folder.filePath("a.png")},
                                       {{"__GLX_VENDOR_LIBRARY_NAME", "mesa"}, {"MESA_GL_VERSION_OVERRIDE", "2.1"}});
        QVERIFY2(old.status == 1 && old.errors.contains("OpenGL 3.2"), qPrintable(old.errors));
    }

    void aRemoteDisplayGetsThePicture_data() {
        QTest::addColumn<QString>("indirectGlx");
        QTest::newRow("refused") << "-iglx";
        QTest::newRow("allowed") << "+iglx";
    }

    void aRemoteDisplayGetsThePicture() {
        QFETCH(const QString, indirectGlx);
        QProcess server;
        server.start("Xvfb", {"-displayfd", "1", "-nolisten", "tcp", indirectGlx});
        if (!server.waitForStarted())
            QSKIP("Xvfb is not installed");
        const auto stop = qScopeGuard([&] {
            server.terminate();
            server.waitForFinished();
        });
        QVERIFY(server.waitForReadyRead(120'000));
        QMap<QString, QString> display{{"DISPLAY", ":" + server.readLine().trimmed()}, {"QT_QPA_PLATFORM", "xcb"}};
        const QTemporaryDir folder;
        QList<QImage> pictures;
        for (const char* isIndirect : {"", "1"}) {
            display["LIBGL_ALWAYS_INDIRECT"] = isIndirect;
            const Outcome outcome = runProgram(
                {quiet(), "--screenshot", folder.filePath("window.png"), "--export", folder.filePath("view.png")},
                display);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            pictures << QImage(folder.filePath("view.png"));
        }
        QSet<QRgb> colours;
        for (int x = 0; x < pictures[1].width(); ++x)
            colours << pictures[1].pixel(x, pictures[1].height() / 2);
        QVERIFY(colours.size() > 20 && pictures[0] == pictures[1]);
    }
};

QTEST_MAIN(ProgramTest)
#include "ProgramTest.moc"
