#include "engine/io/FieldFile.h"
#include "tests/gui/TestWindow.h"

#include <QAction>
#include <QLineEdit>
#include <QSplitter>
#include <QTabWidget>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class SessionFilesTest : public QObject {
    Q_OBJECT

private slots:
    void aSessionBringsEverythingBack() {
        TestWindow first(quietEvent().parent_path());
        first.trigger("Next event");
        first.choose("preset", "cms-quadruplets");
        first.type("z0Cut value", "9.1");
        first.click("vertex.useIterative value");
        first.type("beam spot y", "0.01");
        first.choose("colour mode", "pT");
        first.click("show Links");
        first.trigger("Beam line");
        first.type("tracks filter", "pt > 1");
        first.showTab("vertices");
        first.find<QSplitter>("views and tabs").setSizes({300, 300});
        first.state().selection().set({{ObjectKind::Hit, 5}, {ObjectKind::Cell, 9}, {ObjectKind::Track, 3}});
        first.trigger("Zoom to the selection");
        first.saveSessionAs(first.path("work"));
        QVERIFY(!first.isWindowModified());

        TestWindow second({});
        second.onFileDialog(first.path("work.tracklens"));
        second.trigger("Open");
        QCOMPARE(second.message(), "");
        QCOMPARE(second.state().events().index(), 1);
        QVERIFY(second.state().cuts().values() == first.state().cuts().values());
        QVERIFY(second.scene().options() == first.scene().options());
        QVERIFY(second.state().selection().objects() == first.state().selection().objects());
        QCOMPARE(second.tabs().currentWidget()->objectName(), "vertices");
        QCOMPARE(second.find<QLineEdit>("tracks filter").text(), "pt > 1");
        for (const ViewKind kind : allViews) {
            QCOMPARE(second.view(kind).isVisible(), kind != ViewKind::BeamLine);
            QVERIFY(second.view(kind).camera() == first.view(kind).camera());
            QVERIFY(kind == ViewKind::BeamLine || second.view(kind).size() == first.view(kind).size());
        }
    }

    void theSessionOfOtherEventsIsNotReplacedUnasked() {
        TestWindow window;
        window.saveSessionAs(window.path("first"));
        window.type("z0Cut value", "9");
        window.trigger("Save the session");
        QVERIFY(!window.isWindowModified());
        const QByteArray first = contentOf(window.path("first.tracklens"));

        window.state().open({{busyEvent()}});
        window.settle();
        window.onFileDialog(window.path("second"));
        window.trigger("Save the session");
        QVERIFY(window.allDialogsCame());
        QCOMPARE(contentOf(window.path("first.tracklens")), first);
    }

    void aSessionKeepsItsFieldMap() {
        REQUIRE_SHARED_DATA();
        CommonOptions options;
        options.field = loadField(sharedPath("data/fields/beast-rz.dat.gz").string(), 1.0, options.notes);
        TestWindow window(quietEvent(), options);
        window.saveSessionAs(window.path("map"));
        window.openFile(window.path("map.tracklens"));
        const Field& field = window.state().settings().field;
        QVERIFY(field.map && field.map != options.field->map);
        QVERIFY(field.at({30, 0, 90}) == options.field->at({30, 0, 90}));
    }

    void aSessionAsksForAnEventThatMoved() {
        TestWindow window({});
        std::filesystem::copy_file(quietEvent(), toPath(window.path("old-hits.csv.gz")));
        window.openFile(window.path("old-hits.csv.gz"));
        window.saveSessionAs(window.path("work"));
        QFile::rename(window.path("old-hits.csv.gz"), window.path("new-hits.csv.gz"));
        window.onQuestion("Cancel");
        window.openFile(window.path("work.tracklens"));
        QCOMPARE(window.state().snapshot().event->name, "old");
        window.onQuestion("Find the file");
        window.onFileDialog(window.path("new-hits.csv.gz"));
        window.openFile(window.path("work.tracklens"));
        QCOMPARE(window.state().snapshot().event->name, "new");
    }

    void inputsThatMovedAreFoundWithThoseThatStayed() {
        TestWindow window({});
        const auto in = [&](const char* name) { return toPath(window.path(name)); };
        std::vector inputs{in("a-hits.csv.gz"), in("old/b-hits.csv.gz"), in("old/c-hits.csv.gz")};
        std::filesystem::create_directory(in("old"));
        for (const std::filesystem::path& input : inputs)
            std::filesystem::copy_file(quietEvent(), input);
        window.open(inputs);
        window.saveSessionAs(window.path("work"));
        std::filesystem::rename(in("old"), in("new"));
        window.onQuestion("Find the folder");
        window.onFileDialog(window.path("new"));
        window.openFile(window.path("work.tracklens"));
        inputs = {inputs[0], in("new/b-hits.csv.gz"), in("new/c-hits.csv.gz")};
        QVERIFY(window.state().events().inputs() == inputs);
    }

    void aSessionThatIsSavedWhileItOpensStaysWhole() {
        TestWindow window(busyEvent());
        ViewState& views = window.model().views;
        views.setShownViews(1);
        window.saveSessionAs(window.path("work"));
        views.setShownViews(2);
        connect(&window.state().events(), &EventState::changed, &window.find<QAction>("Save the session"),
                &QAction::trigger, Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
        window.openFile(window.path("work.tracklens"));
        views.setShownViews(2);
        window.openFile(window.path("work.tracklens"));
        QCOMPARE(views.shownViews(), 1U);
    }

    void aNewerOrDamagedSessionIsRefused() {
        TestWindow window;
        window.saveSessionAs(window.path("good"));
        const auto result = window.state().snapshot().result;
        const std::array<std::array<const char*, 3>, 4> damages{
            {{"\"version\": 1", "\"version\": 7", "version 7"},
             {"\"z0Cut\": 12", "\"z0Cut\": 1200", "z0Cut"},
             {"\"fisheye\": 0", "\"fisheye\": -1", "fisheye"},
             {"\"hiddenPairs\": [", "\"hiddenPairs\": [true", "hiddenPairs"}}};
        for (const auto& [good, bad, named] : damages) {
            writeFile(window.path("bad.tracklens"), contentOf(window.path("good.tracklens")).replace(good, bad));
            window.openFile(window.path("bad.tracklens"));
            QVERIFY2(window.message().contains("bad.tracklens") && window.message().contains(named),
                     qPrintable(window.message()));
            QVERIFY(window.state().snapshot().result == result);
        }
    }

    void unsavedCutsAreNotLostWithoutAQuestion() {
        TestWindow window;
        window.saveSessionAs(window.path("plain"));
        window.type("z0Cut value", "3");
        window.onQuestion("Cancel");
        QVERIFY(!window.close());
        window.onQuestion("Cancel");
        window.choose("preset", "cms-quadruplets");
        window.onQuestion("Cancel");
        window.openFile(window.path("plain.tracklens"));
        QVERIFY(window.allDialogsCame());
        QCOMPARE(window.parameter("z0Cut"), 3.0);
        window.onQuestion("Save");
        window.onFileDialog(window.path("kept"));
        QVERIFY(window.close());
        QVERIFY(contentOf(window.path("kept.toml")).contains("z0Cut = 3"));
    }

    void allUnsavedWorkIsAskedAboutAndKept() {
        TestWindow window;
        AnalysisState& analysis = window.model().analysis;
        const std::pair<QString, std::function<void()>> changes[]{
            {"the beam spot", [&] { window.type("beam spot x", "0.01"); }},
            {"the field", [&] { window.type("field along z", "3.7"); }},
            {"the masks", [&] { window.state().cuts().changeMasks({parseMask("hit:5")}, "mask"); }},
            {"the truth selection", [&] { analysis.setSelection({.minPt = 2}); }},
            {"the baseline", [&] { window.trigger("Pin baseline"); }}};
        window.saveSessionAs(window.path("work"));
        for (const auto& [name, change] : changes) {
            QCOMPARE(window.questionOnClosing(), "");
            change();
            QVERIFY(window.isWindowModified());
            QCOMPARE(window.questionOnClosing(), "Not saved: " + name + ".");
            window.trigger("Save the session");
        }
        // A preset replaces none of that, and a session all of it.
        window.type("beam spot y", "0.02");
        window.choose("preset", "cms-quadruplets");
        window.onQuestion("Save the session");
        window.onFileDialog(window.path("later"));
        window.openFile(window.path("work.tracklens"));
        QVERIFY(window.allDialogsCame());
        QCOMPARE(window.state().settings().beamSpot.y, 0);
        QCOMPARE(window.questionOnClosing(), "");

        TestWindow second({});
        second.openFile(window.path("later.tracklens"));
        QVERIFY(second.state().settings().beamSpot == Vector3({0.01F, 0.02F, 0}));
        QVERIFY(second.state().settings().field == Field::alongZ(3.7));
        QCOMPARE(second.state().cuts().masks().size(), 1U);
        QCOMPARE(second.model().analysis.selection().minPt, 2);
        QVERIFY(second.model().analysis.baselineChoice());
        QCOMPARE(second.questionOnClosing(), "");
    }
};

QTEST_MAIN(SessionFilesTest)
#include "SessionFilesTest.moc"
