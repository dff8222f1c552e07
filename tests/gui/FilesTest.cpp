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
#include <QMenu>
#include <QMimeData>
#include <QRegularExpression>
#include <QSpinBox>
#include <QWindow>
#include <QXmlStreamReader>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class FilesTest : public QObject {
    Q_OBJECT

    static QString quiet() { return toQString(quietEvent().string()); }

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

    void endingsAreToldInAnyLetterCase() {
        TestWindow window;
        window.type("z0Cut value", "9");
        window.saveSessionAs(window.path("work.TRACKLENS"));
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
