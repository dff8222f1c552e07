// The matrix of layer pairs, the r–z view of a long detector, and the selector.

#include "engine/io/DetectorFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/PresetFile.h"
#include "engine/simulation/Generator.h"
#include "gui/features/files/CrashRecovery.h"
#include "gui/features/pairs/LayerMatrix.h"
#include "gui/widgets/PlotWidget.h"
#include "tests/gui/TestWindow.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class ManyCutsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    std::filesystem::path generated(const char* detector, const GeneratorSettings& settings, int count) const {
        const std::filesystem::path folder = toPath(m_folder.filePath(detector));
        const Generator generator(loadDetector(detector), settings);
        if (std::filesystem::create_directory(folder)) { // else an earlier test has written them
            for (int number = 1; number <= count; ++number)
                writeEvent(folder, *generator.generate(number));
        }
        return folder;
    }

    std::filesystem::path phase2Muons() const {
        return generated("cms-phase2", {.process = HardProcess::Gun, .count = 300, .eta = {-4, 4}}, 2);
    }

    static LayerMatrix& matrixOf(const TestWindow& window) {
        return static_cast<LayerMatrix&>(window.find("layer matrix"));
    }

    static LayerMatrix::Tile tileOf(const TestWindow& window, const QString& name) {
        for (const LayerMatrix::Tile& tile : matrixOf(window).tiles()) {
            if (tile.name == name)
                return tile;
        }
        throw Error("there is no tile " + name.toStdString());
    }

    static void clickTile(TestWindow& window, const QString& name) {
        LayerMatrix& matrix = matrixOf(window);
        QTest::mouseClick(&matrix, Qt::LeftButton, {}, matrix.rectOf(tileOf(window, name)).center());
        window.settleFigures();
    }

private slots:
    void aPairIsChosenInTheMatrixAndChangesWithItsMirror() {
        TestWindow window(phase2Muons());
        window.choose("preset", "cms-phase2-trigger");
        window.trigger("Matrix of layer pairs");
        window.settleFigures();
        QCOMPARE(std::ranges::count(matrixOf(window).tiles(), ParameterShape::PerLayer, &LayerMatrix::Tile::shape), 19);
        const QString name = "TFPX7+ → TFPX8+ and TFPX7- → TFPX8-";
        const Index pair = tileOf(window, name).element;
        const Index mirror = mirrorPair(*window.state().currentEvent()->detector, pair);
        clickTile(window, name);
        QCOMPARE(window.find<QComboBox>("chosen pair").currentText(), "TFPX7+ → TFPX8+");
        QVERIFY(window.scene().highlight().find("true cells of the pair"));
        const auto& histogram = window.find<PlotWidget>("phiCuts histogram");
        QVERIFY(histogram.isVisible() && histogram.picture().threshold);
        QCOMPARE(histogram.picture().plot.title, keyOf("phiCuts", pair));

        const CellParameters& cuts = window.state().settings().parameters.cells;
        const int steps = window.state().cuts().undoStack().count();
        window.type("minDZ value", "6,5");
        QCOMPARE(cuts.minDZ[pair], 6.5);
        QCOMPARE(cuts.maxDZ[mirror], -6.5);
        QCOMPARE(window.state().cuts().undoStack().count(), steps + 1);
        window.click("minDZ reset");
        QVERIFY(window.state().settings().parameters == window.state().cuts().values().preset);

        // What the pair loses shows in the matrix, in the views and at the top of the cut flow.
        const std::size_t before = matrixOf(window).lossOf(tileOf(window, name));
        window.type("phiCuts value", "0");
        window.settleFigures();
        const std::size_t lost = matrixOf(window).lossOf(tileOf(window, name));
        QCOMPARE_GT(lost, before);
        QVERIFY(window.scene().highlight().find("lost at the pair"));
        window.click("layer pairs tied");
        const std::size_t plus = matrixOf(window).lossOf(tileOf(window, "TFPX7+ → TFPX8+"));
        window.choose("layer pairs side", "−z");
        QCOMPARE(plus + matrixOf(window).lossOf(tileOf(window, "TFPX7- → TFPX8-")), lost);
        clickTile(window, "TFPX7- → TFPX8-");
        window.type("phiCuts value", "300");
        QVERIFY(cuts.phiCuts[mirror] == 300 && cuts.phiCuts[pair] == 0);
        window.showTab("cut flow");
        window.choose("cut flow ranking", "By pair");
        window.settleFigures();
        const QList<QTreeWidgetItem*> rows =
            window.find<QTreeWidget>("cut flow causes").findItems("TFPX7+ → TFPX8+", {});
        QCOMPARE(rows.size(), 1);
        QCOMPARE(rows.front()->text(1), countText(plus));

        emit window.state().parameterWanted("caDCACuts[28]");
        QCOMPARE(window.find<QComboBox>("chosen layer").currentText(), "TBPS1");
        QCOMPARE(window.find<QLineEdit>("caDCACuts value").text(), "0.5");
    }

    void theWindowsAreFittedInOneStepOfUndo() {
        TestWindow window(phase2Muons());
        const Parameters before = window.state().settings().parameters;
        window.trigger("Pin baseline");
        window.trigger("Matrix of layer pairs");
        window.type("fit windows share", "95");
        window.click("fit windows");
        window.settleFigures();
        const QString outcome = window.find<QLabel>("fit windows outcome").text();
        QVERIFY2(outcome.contains("of 2 events") && outcome.contains("Left as they were"), qPrintable(outcome));
        QVERIFY(window.state().settings().parameters.cells.phiCuts != before.cells.phiCuts);
        window.showTab("compare");
        window.settleFigures();
        QVERIFY(window.find<QTextBrowser>("comparison").toPlainText().contains("of 73 layer pairs"));
        window.trigger("Undo");
        QVERIFY(window.state().settings().parameters == before);
    }

    void aBaselineIsNotComparedWithTheDetectorBefore() {
        TestWindow window;
        QString comparison;
        const auto pinAndCompare = [&] {
            window.find<QAction>("Pin baseline").trigger();
            window.showTab("compare");
            comparison = window.find<QTextBrowser>("comparison").toPlainText();
        };
        connect(&window.state().events(), &EventState::changed, &window, pinAndCompare, Qt::SingleShotConnection);
        window.state().open({{phase2Muons()}});
        window.settle();
        QVERIFY2(comparison.contains("Cuts that differ") && !comparison.contains("phiCuts"), qPrintable(comparison));
    }

    /// Leaving a lesson brings back the user's detector and baseline, of which no snapshot is ever shown here.
    void aBaselineEndsWithItsDetector() {
        TestWindow window(phase2Muons());
        window.trigger("Pin baseline");
        window.trigger("Lesson 1");
        window.settle();
        const auto phase1 = window.state().currentEvent()->detector;
        QString comparison;
        connect(&window.state().events(), &EventState::changed, &window, [&] {
            if (window.state().currentEvent()->detector != phase1)
                return;
            window.showTab("compare");
            comparison = window.find<QTextBrowser>("comparison").toPlainText();
        });
        window.files().setInteractive(false);
        window.open({quietEvent()});
        QVERIFY2(comparison.startsWith("Pin the current cuts"), qPrintable(comparison));
    }

    void aLayerOfTheDetectorBeforeIsNotMasked() {
        TestWindow window;
        auto& layers = window.find<QMenu>("masked layers");
        emit layers.aboutToShow();
        window.state().open({{phase2Muons()}});
        window.settle();
        layers.actions().front()->trigger();
        QVERIFY(window.state().cuts().masks().empty());
        QVERIFY2(window.message().contains("BPix1"), qPrintable(window.message()));
    }

    void phase2CutsGoToCmsswAndBack() {
        TestWindow window;
        window.open({phase2Muons()});
        QCOMPARE(window.state().cuts().cmsswRelease(), cmsswReleases.back());
        QVERIFY(window.find("keep to CMSSW").isVisible());
        QVERIFY(window.find<QLabel>("minScore key").text().startsWith("†") &&
                !window.find<QLabel>("minDZ key").text().startsWith("†"));
        window.choose("preset", "cms-phase2-trigger");
        window.type("phiCuts value", "300");
        const Parameters exported = window.state().settings().parameters;
        window.onFileDialog(window.path("cuts_cfi.py"));
        window.onDialog([](QDialog& figures) { figures.reject(); });
        window.trigger("Export the cuts");
        QVERIFY(contentOf(window.path("cuts_cfi.py")).contains("CAHitNtupletAlpakaPhase2OT"));

        window.trigger("Undo");
        window.onFileDialog(window.path("cuts_cfi.py"));
        window.trigger("Import cuts");
        QVERIFY(window.state().settings().parameters == exported);
    }

    void aLongDetectorIsStretchedOneClickFromTrueScale() {
        TestWindow window(phase2Muons());
        EventView& view = window.view(ViewKind::RZ);
        QCOMPARE(view.width(), window.views().width());
        window.model().views.setShownViews(bit(ViewKind::RZ));
        window.settle();
        QCOMPARE_GE(view.frame().viewport().stretch(), 2);
        QVERIFY(std::ranges::count(view.annotations().labels, "η = 2") == 1);
        const ObjectRef hit{ObjectKind::Hit, window.result().hitsOf(window.result().tracks.front()).back()};
        window.scene().change([](SceneOptions& options) { options = showingAll(options); });
        window.settle();
        QCOMPARE(view.objectAt(window.screenPoint(window.state().snapshot().hitPosition(hit.index), ViewKind::RZ)).kind,
                 ObjectKind::Hit);
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.annotations().stretch.center().toPoint());
        window.settle();
        QCOMPARE(view.frame().viewport().stretch(), 1.0);

        window.files().open({quietEvent()});
        window.model().views.setShownViews(everyView);
        window.settle();
        QVERIFY(view.isVisible() && view.width() < window.views().width() && !view.camera().stretched);
    }

    void aSelectorIsTrainedExplainedAndKept() {
        TestWindow window(generated("cms-phase1", {.pileUp = 25}, 4));
        window.choose("preset", "cms-triplets");
        const Parameters before = window.state().settings().parameters;
        window.click("useSelector value");
        QVERIFY(window.state().settings().parameters == before);
        QVERIFY(window.shell().panels().isTabShown("selector"));

        const auto& verdict = window.find<QLabel>("selector verdict");
        auto& train = window.find<QPushButton>("selector train");
        train.click();
        train.click();
        QVERIFY(verdict.text().startsWith("Stopped"));
        train.click();
        QVERIFY(waitUntil([&] { return train.text() != "Stop"; }));
        window.settleFigures();
        QVERIFY2(verdict.text().contains("is in use"), qPrintable(verdict.text()));
        QVERIFY(window.find<QLabel>("selector figures").text().contains("starting cuts"));
        const Parameters trained = window.state().settings().parameters;
        QVERIFY(trained.selector.use && window.find<PlotWidget>("minScore histogram").picture().threshold);
        QVERIFY(cutsName(window.state().cuts().values()).endsWith("with its own selector"));
        window.trigger("Undo");
        QVERIFY(window.state().settings().parameters == before);
        window.trigger("Redo");

        window.state().selection().set({window.trackWhere([](const Track& each) { return each.score > 0; })});
        QVERIFY(window.inspectorText().contains("all other features"));
        window.type("minScore value", "10");
        const std::vector<Fate>& losses = window.model().analysis.current().losses();
        const auto fate =
            std::ranges::find(losses, "minScore", [](const Fate& each) { return each.explanation.cause; });
        QVERIFY(fate != losses.end());
        window.state().selection().set({{ObjectKind::Particle, fate->particle}});
        QVERIFY(window.inspectorText().contains("Score of its track"));
        window.trigger("Undo");

        // A draft for crash recovery is a session.
        const CrashRecovery recovery(window.model(), window.shell(), window.files(), window.path("drafts"));
        emit window.state().unsaved().changed();
        const auto drafts = [&] { return QDir(window.path("drafts"), "*.tracklens").entryInfoList(); };
        QVERIFY(waitUntil([&] { return !drafts().isEmpty(); }));
        TestWindow second({});
        second.openFile(drafts().front().filePath());
        QVERIFY(second.state().snapshot().settings.parameters == trained);
        second.showTab("selector");
        second.onFileDialog(second.path("mine"));
        second.click("selector save");
        QVERIFY(loadPreset(second.path("mine.toml").toStdString(), *second.state().currentEvent()->detector) ==
                trained);
    }
};

QTEST_MAIN(ManyCutsTest)
#include "ManyCutsTest.moc"
