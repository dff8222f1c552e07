#include "engine/io/FieldFile.h"
#include "gui/shell/Export.h"
#include "tests/gui/TestWindow.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDropEvent>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QRegularExpression>
#include <QSpinBox>
#include <QSplitter>
#include <QTabWidget>
#include <QWindow>
#include <QXmlStreamReader>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class FilesTest : public QObject {
    Q_OBJECT

    static QString quiet() { return toQString(quietEvent().string()); }

    static void saveSession(TestWindow& window, const QString& file) {
        window.onFileDialog(file);
        window.trigger("Save the session as");
    }

    static QByteArray exportThroughDialog(TestWindow& window, const QString& extension, int view = 0) {
        window.onDialog([&](QDialog& dialog) {
            auto* format = dialog.findChild<QComboBox*>("export format");
            format->setCurrentIndex(format->findText(extension, Qt::MatchContains));
            dialog.findChild<QComboBox*>("export view")->setCurrentIndex(view);
            dialog.findChild<QSpinBox*>("export width")->setValue(900);
            dialog.findChild<QSpinBox*>("export height")->setValue(500);
            dialog.accept();
        });
        window.onFileDialog(window.path("out"));
        window.trigger("Export");
        return contentOf(window.path("out" + extension));
    }

    static int countElements(const QByteArray& xml, const QString& name) {
        QXmlStreamReader reader(xml);
        int count = 0;
        while (!reader.atEnd())
            count += reader.readNext() == QXmlStreamReader::StartElement && reader.name() == name ? 1 : 0;
        return reader.hasError() ? -1 : count;
    }

private slots:
    void eventsAreOpenedSteppedDroppedAndRemembered() {
        TestWindow window({});
        QCOMPARE(window.state().activity(), Activity::Empty);
        window.onFileDialog(toQString(quietEvent().parent_path().string()));
        window.trigger("Open a folder");
        QCOMPARE(window.find<QLabel>("event position").text(), "1 of 2");
        window.scene().setOptions(showingAll());
        window.settle();
        const std::size_t busy = window.drawn(ObjectKind::Hit);
        window.type("z0Cut value", "9");
        window.press({"Alt+Right"});
        QCOMPARE(window.find<QComboBox>("events").currentText(), "event000000301");
        QCOMPARE_LT(window.drawn(ObjectKind::Hit), busy);
        QCOMPARE(window.parameter("z0Cut"), 9.0);

        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(toQString(busyEvent().string()))});
        QDragEnterEvent enter(QPointF(400, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &drop);
        QVERIFY(waitUntil([&] { return window.state().events().sources().size() == 1 && window.isSettled(); }));
        QCOMPARE(window.drawn(ObjectKind::Hit), busy);

        auto& recent = window.find<QMenu>("recent files");
        emit recent.aboutToShow();
        QCOMPARE(recent.actions().size(), 2);
        recent.actions()[1]->trigger();
        window.settle();
        QCOMPARE(window.state().events().sources().size(), 2U);
    }

    void aBadFileLeavesTheWindowAsItWas() {
        TestWindow window;
        const auto result = window.state().snapshot().result;
        writeFile(window.path("empty-hits.csv"), "");
        writeFile(window.path("cut-hits.csv.gz"), contentOf(quiet()).left(2000));
        writeFile(window.path("word-hits.csv"), "x,y,z,layer\n30,1,2,0\n68,oops,4,1\n");
        writeFile(window.path("cut.tracklens"), "{\n\"format\": ");
        for (const QString name :
             {"missing-hits.csv", "empty-hits.csv", "cut-hits.csv.gz", "cut.tracklens", "word-hits.csv"}) {
            window.openFile(window.path(name));
            QVERIFY2(window.message().contains(name), qPrintable(window.message()));
            QVERIFY(window.view().frame().snapshot.result == result);
            QCOMPARE(window.state().activity(), Activity::Current);
        }
        QVERIFY(window.message().contains(QRegularExpression("(:|line )3\\b.*oops")));
        window.click("dismiss message");
        QCOMPARE(window.message(), "");
    }

    void steppingGetsPastABadEvent() {
        TestWindow window({});
        QFile::copy(quiet(), window.path("a-hits.csv.gz"));
        writeFile(window.path("b-hits.csv"), "");
        QFile::copy(quiet(), window.path("c-hits.csv.gz"));
        window.openFile(window.path(""));
        window.trigger("Next event");
        QVERIFY(window.message().contains("b-hits.csv"));
        QCOMPARE(window.find<QComboBox>("events").currentText(), "a");
        window.trigger("Next event");
        QCOMPARE(window.state().snapshot().event->name, "c");
    }

    void anEventWithoutHitsLeavesNothingOfTheLast() {
        CommonOptions options;
        options.reading.detector = "cms-phase1";
        TestWindow window(quietEvent(), options);
        window.state().selection().set({{ObjectKind::Track, 0}});
        writeFile(window.path("none-hits.csv"), "x,y,z,layer\n");
        window.openFile(window.path("none-hits.csv"));
        QCOMPARE(window.message(), "");
        for (const ObjectKind kind : {ObjectKind::Hit, ObjectKind::Cell, ObjectKind::Track, ObjectKind::Vertex})
            QCOMPARE(window.drawn(kind), 0U);
        QVERIFY(window.state().selection().objects().empty());
        window.click("show Detector");
        for (const ExportFormat& format : exportFormats)
            QVERIFY(!exportThroughDialog(window, format.extension).isEmpty());
    }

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
        saveSession(first, first.path("work"));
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
        saveSession(window, window.path("first"));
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
        saveSession(window, window.path("map"));
        window.openFile(window.path("map.tracklens"));
        const Field& field = window.state().settings().field;
        QVERIFY(field.map && field.map != options.field->map);
        QVERIFY(field.at({30, 0, 90}) == options.field->at({30, 0, 90}));
    }

    void aSessionAsksForAnEventThatMoved() {
        TestWindow window({});
        QFile::copy(quiet(), window.path("old-hits.csv.gz"));
        window.openFile(window.path("old-hits.csv.gz"));
        saveSession(window, window.path("work"));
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
        saveSession(window, window.path("work"));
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
        saveSession(window, window.path("work"));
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
        saveSession(window, window.path("good"));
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
        saveSession(window, window.path("plain"));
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
        saveSession(window, window.path("work"));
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

    void endingsAreToldInAnyLetterCase() {
        TestWindow window;
        window.type("z0Cut value", "9");
        saveSession(window, window.path("work.TRACKLENS"));
        window.type("z0Cut value", "8");
        window.state().cuts().savePresetAs(window.path("cuts.Toml"));
        QFile::copy(quiet(), window.path("LOUD-HITS.CSV.GZ"));
        window.openFile(window.path("work.TRACKLENS"));
        QCOMPARE(window.parameter("z0Cut"), 9.0);
        window.openFile(window.path("cuts.Toml"));
        QCOMPARE(window.parameter("z0Cut"), 8.0);
        QCOMPARE(window.message(), "");
        exportFile(window.model(), window.shell().panels(), {toPath(window.path("tracks.CSV"))});
        QCOMPARE(contentOf(window.path("tracks.CSV")).count('\n'), window.drawn(ObjectKind::Track) + 1);
        window.openFile(window.path("LOUD-HITS.CSV.GZ"));
        QCOMPARE(window.state().currentEvent()->name, "LOUD");
    }

    void theHelpSheetListsEveryShortcut() {
        TestWindow window({});
        QString sheet;
        window.onDialog([&](QDialog& dialog) {
            for (const QLabel* label : dialog.findChildren<QLabel*>())
                sheet += label->text();
            dialog.reject();
        });
        window.press({"F1"});
        QStringList seen;
        for (const QAction* action : window.findChildren<QAction*>()) {
            const QString keys = action->shortcut().toString(QKeySequence::NativeText);
            if (keys.isEmpty())
                continue;
            QVERIFY2(sheet.contains("<b>" + keys + "</b>") && !seen.contains(keys), qPrintable(keys));
            seen << keys;
        }
        QCOMPARE_GT(seen.size(), 20);
    }

    void everyFormatIsExported() {
        TestWindow window;
        const auto tracks = static_cast<int>(window.drawn(ObjectKind::Track));
        const QImage picture = QImage::fromData(exportThroughDialog(window, ".png"));
        QCOMPARE(picture.size(), QSize(900, 500));
        QVERIFY(!picture.hasAlphaChannel());
        QVERIFY(picture.pixel(450, 250) != picture.pixel(1, 1));
        const QByteArray svg = exportThroughDialog(window, ".svg", 1);
        QCOMPARE_GT(countElements(svg, "polyline"), tracks);
        QCOMPARE(countElements(svg, "image"), 0);
        const QByteArray pdf = exportThroughDialog(window, ".pdf", 2);
        QVERIFY(pdf.startsWith("%PDF") && pdf.contains(" 900.0") && !pdf.contains("/Subtype /Image"));
        QCOMPARE(exportThroughDialog(window, ".csv").count('\n'), tracks + 1);
        QCOMPARE(countElements(exportThroughDialog(window, ".vtp"), "Piece"), 1);
        QVERIFY(exportThroughDialog(window, ".gltf").contains("tracks of the leading vertex"));
        const QJsonDocument phoenix = QJsonDocument::fromJson(exportThroughDialog(window, ".json"));
        QCOMPARE(phoenix["event000000301"]["Tracks"]["PixelTracks"].toArray().size(), tracks);
    }

    void aDecimalCommaChangesNoFile() {
        const auto written = [] {
            TestWindow window;
            window.type("z0Cut value", "7.25");
            QByteArrayList files;
            for (const QString extension : {".csv", ".json", ".gltf", ".vtp", ".svg"})
                files << exportThroughDialog(window, extension);
            window.state().cuts().savePresetAs(window.path("cuts.toml"));
            return files << contentOf(window.path("cuts.toml"));
        };
        const QByteArrayList plain = written();
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::c()); });
        QLocale::setDefault(QLocale::German);
        const QByteArrayList german = written();
        for (int file = 0; file < plain.size(); ++file)
            QVERIFY2(german[file] == plain[file], plain[file].left(80).constData());
    }

    void aNameWithMarkupStaysText() {
        TestWindow window({});
        const QString name = "=<b>\"x\" &amp; [*] 'y'";
        QFile::copy(quiet(), window.path(name + "-hits.csv.gz"));
        window.openFile(window.path(name + "-hits.csv.gz"));
        QVERIFY(window.inspectorText().startsWith(name));
        QCOMPARE(window.find<QComboBox>("events").currentText(), name);
        QVERIFY(window.find("events").toolTip().contains(name.toHtmlEscaped()));
        QVERIFY(window.windowHandle()->title().startsWith(name));
        QVERIFY(QJsonDocument::fromJson(exportThroughDialog(window, ".json")).object().contains(name));
        QCOMPARE(countElements(exportThroughDialog(window, ".svg"), "b"), 0);
        window.openFile(window.path("<i>gone</i>"));
        QCOMPARE(window.find<QLabel>("message").textFormat(), Qt::PlainText);
        QVERIFY(window.message().contains("<i>gone"));
    }
};

QTEST_MAIN(FilesTest)
#include "FilesTest.moc"
