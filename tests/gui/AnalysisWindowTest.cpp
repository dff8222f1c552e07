#include "gui/features/analysis/PickedBins.h"
#include "gui/widgets/PlotWidget.h"
#include "tests/gui/TestWindow.h"
#include "tests/support/Commands.h"
#include "tests/support/CsvTable.h"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTextBrowser>
#include <QToolButton>
#include <QTreeWidget>
#include <QWheelEvent>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

/// Each function that a test calls on it is one action of the user, by mouse or keys.
class Analyst : public TestWindow {
public:
    using TestWindow::TestWindow;

    void rest() {
        if (!waitUntil([this] { return isSettled(Need::Figures) && !model().sample.isBusy(); }))
            throw Error("the analysis did not settle");
        QApplication::processEvents();
    }

    void key(const QKeySequence& keys) {
        press(keys);
        rest();
    }

    void pickFrom(const QString& comboBox, const QString& item) {
        choose(comboBox, item);
        rest();
    }

    PlotWidget& plot(int place) { return find<PlotWidget>(QString("plot %1").arg(place)); }

    QPoint pointIn(int place, QPointF value) {
        plot(place).grab();
        const PlotAxis& y = plot(place).yAxis();
        return QPointF(plot(place).xAxis().pixelOf(value.x()),
                       plot(place).picture().plot.map ? y.pixelOf(value.y()) : (y.from + y.to) / 2)
            .toPoint();
    }

    void drag(int place, QPointF from, QPointF to) {
        const QPoint end = pointIn(place, to);
        QTest::mousePress(&plot(place), Qt::LeftButton, {}, pointIn(place, from));
        QTest::mouseMove(&plot(place), end);
        QTest::mouseRelease(&plot(place), Qt::LeftButton, {}, end);
        rest();
    }

    void clickBin(int place, double x) { drag(place, {x, 0}, {x, 0}); }

    void clickHeading(const QString& table, const QString& title) {
        QHeaderView& header = *find<QTableView>(table + " table").horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                          {header.sectionViewportPosition(columnOf(table, title)) + 15, 8});
        rest();
    }

    void clickFirstRow(const QString& table) {
        auto& view = find<QTableView>(table + " table");
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(0, 0)).center());
        rest();
    }

    /// The one that follows this text in the comparison.
    void clickLinkAfter(const QString& text) {
        auto& browser = find<QTextBrowser>("comparison");
        QTextCursor cursor = browser.document()->find(text);
        cursor.setPosition(cursor.selectionEnd() + 1);
        browser.setTextCursor(cursor);
        QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, browser.cursorRect(cursor).center());
        rest();
    }

    QAbstractItemModel& rows(const QString& table) { return *find<QTableView>(table + " table").model(); }

    int columnOf(const QString& table, const QString& title) {
        for (int column = 0; column < rows(table).columnCount(); ++column) {
            if (rows(table).headerData(column, Qt::Horizontal).toString().startsWith(title))
                return column;
        }
        throw Error("there is no column " + title.toStdString());
    }

    void chooseInMenu(int place, const QString& entry) {
        plot(place).findChild<QAction*>(entry)->trigger();
        rest();
    }
};

std::filesystem::path sixteenEvents() {
    return sharedPath("data/cms-phase1/ttbar-pu50");
}

qsizetype pagesOf(const QString& file) {
    return contentOf(file).count("/Type /Page\n");
}

} // namespace

/// From a plot to its particles to a report.
class AnalysisWindowTest : public QObject {
    Q_OBJECT

private slots:
    void fromAnEfficiencyBinToItsCauses() {
        const std::filesystem::path events = quietEvent().parent_path();
        Analyst window(events);
        window.key({"F3"});
        window.drag(1, {-1.9, 0}, {0.2, 0});
        window.click("focus causes");
        window.rest();

        const std::string range = "eta >= -2 eta < 0.4";
        QCOMPARE(window.scene().options().filter, range);
        const auto& causes = window.find<QTreeWidget>("cut flow causes");
        QVERIFY(causes.isVisible() && causes.topLevelItemCount() > 0);
        std::size_t lost = 0;
        for (int stage = 0; stage < causes.topLevelItemCount(); ++stage) {
            const std::size_t count = causes.topLevelItem(stage)->text(1).toUInt();
            QCOMPARE(count, tableRows(events, "particles",
                                      range + " stage = \"" + causes.topLevelItem(stage)->text(0).toStdString() + '"'));
            QVERIFY(stage == 0 || count <= causes.topLevelItem(stage - 1)->text(1).toUInt());
            lost += count;
        }
        QCOMPARE(lost, tableRows(events, "particles", range + " found = no"));

        window.showTab("tracks");
        window.rest();
        QCOMPARE(window.rows("tracks").rowCount(), tableRows(events, "tracks", range));
        QCOMPARE_GT(window.drawn(ObjectKind::Track), 0U);
        for (const auto& collection : window.view().frame().scene.collections) {
            for (const ObjectRef& object : collection->objects)
                QVERIFY(object.kind != ObjectKind::Track ||
                        window.result().tracks[object.index].fit.helix.eta() < 0.4F);
        }
        window.click("focus clear");
        window.rest();
        QCOMPARE(window.rows("tracks").rowCount(), tableRows(events, "tracks", ""));
    }

    void toTheStiffestFakeOfSixteenEvents() {
        REQUIRE_SHARED_DATA();
        Analyst window(sixteenEvents());
        window.key({"F3"});
        window.type("tracks filter", "truth = fake");
        window.rest();
        window.clickHeading("tracks", "pT");
        window.clickFirstRow("tracks");

        const ScratchFolder folder;
        runOn("table", sixteenEvents(),
              {"--table", "tracks", "--filter", "truth = fake", "--out", folder.path("fakes.csv")});
        CsvTable fakes(folder.path("fakes.csv"));
        qsizetype stiffest = 0;
        for (qsizetype row = 0; row < fakes.size(); ++row)
            stiffest = fakes.number(row, "pt_gev") > fakes.number(stiffest, "pt_gev") ? row : stiffest;
        QCOMPARE(toQString(window.state().snapshot().event->name), fakes.field(stiffest, "event"));
        QVERIFY(window.state().events().index() > 0);
        const ObjectRef track{ObjectKind::Track, static_cast<Index>(fakes.number(stiffest, "track"))};
        QVERIFY(window.state().selection().objects() == std::vector{track});
        QCOMPARE(window.scene().highlight().countObjects(ObjectKind::Track), 1U);
        QVERIFY(window.inspectorText().contains("fake", Qt::CaseInsensitive));
    }

    void fromPatatracksTracksToAParticleThatOnlyItFound() {
        REQUIRE_SHARED_DATA();
        Analyst window(sixteenEvents());
        window.onFileDialog(
            toQString(sharedPath("reference/ttbar-pu50/triplets/event000000001-tracks.csv.gz").string()));
        window.key({"Ctrl+Shift+B"});
        window.clickLinkAfter("Particles lost, by pT: ");

        const ObjectRef particle = window.state().selection().objects().at(0);
        AnalysisState& analysis = window.model().analysis;
        QVERIFY(particle.kind == ObjectKind::Particle);
        QVERIFY(analysis.baseline()->matching().trackOfParticle[particle.index] != noIndex);
        QVERIFY(analysis.current().lossOf(particle.index) && window.inspectorText().contains("Lost"));
        QCOMPARE_LT(std::abs(window.model().sample.tally()->baseline->score.fakeRate().value() - 0.317), 0.001);
    }

    void anotherTrackersTracksAreDrawnListedAndKept() {
        const ScratchFolder folder;
        const std::string name = "<b>theirs & co";
        reconstruct(quietEvent().parent_path(), folder.path(name), {"--preset", "cms-triplets"});
        Analyst window(quietEvent().parent_path());
        window.model().analysis.openTracks(folder.path(name));
        window.key({"Shift+D"});
        QVERIFY(window.view().frame().scene.find("tracks of the baseline"));
        window.key({"F3"});
        QCOMPARE(window.plot(0).picture().plot.series.at(0).name, name);
        QVERIFY(window.find<QLabel>("plot legend").text().contains("&lt;b&gt;theirs &amp; co"));
        window.click("tracks of the baseline");
        window.rest();
        QCOMPARE(window.rows("tracks").rowCount(), window.model().sample.tally()->baseline->score.tracks);
        window.clickFirstRow("tracks");
        QVERIFY(window.state().selection().objects().size() >= 3 &&
                window.state().selection().objects()[0].kind == ObjectKind::Hit);

        saveSession(toPath(window.path("a.tracklens")), window.model().session.capture());
        QVERIFY(contentOf(window.path("a.tracklens")).contains("\"version\": 3"));
        Analyst other;
        other.files().open({toPath(window.path("a.tracklens"))});
        other.rest();
        QVERIFY(other.model().analysis.baseline()->matching().score ==
                window.model().analysis.baseline()->matching().score);
        other.files().open({quietEvent()});
        other.rest();
        QVERIFY(!other.model().analysis.baselineChoice());
    }

    void fromAChangedCutToAReport() {
        Analyst window(quietEvent().parent_path());
        const auto write = [&](const QString& file) {
            window.onFileDialog(window.path(file));
            window.key({"Ctrl+Shift+E"});
            return pagesOf(window.path(file));
        };
        const qsizetype plain = write("plain.pdf");
        window.type("z0Cut value", "5");
        QCOMPARE_GT(plain, 10);
        QCOMPARE_GT(write("changed.pdf"), plain);
        QVERIFY(!window.model().analysis.baselineChoice() && window.message().isEmpty());

        window.onFileDialog(window.path("cancelled.pdf"));
        window.onDialog([](QDialog& progress) { progress.findChild<QPushButton*>()->click(); });
        window.key({"Ctrl+Shift+E"});
        QVERIFY(window.allDialogsCame());
        QVERIFY(!QFile::exists(window.path("cancelled.pdf")) && !window.model().analysis.baselineChoice());
    }

    void aReportNeedsNoDisplayOrTruth() {
        const ScratchFolder folder;
        EventCopy event(quietEvent().parent_path() / "event000000301");
        event.truth = event.particles = {};
        const auto report = [&](Arguments arguments) {
            arguments.insert(arguments.begin(), {"-u", "DISPLAY", TRACKLENS_PROGRAM, event.write(folder), "--report",
                                                 folder.path("a.pdf")});
            return runProgram("env", arguments);
        };
        VERIFY_CONTAINS(report({"--baseline", "no-such"}).errors, "no-such");
        QVERIFY(!std::filesystem::exists(folder.path("a.pdf")));
        QCOMPARE(report({"--baseline", "cms-triplets"}).status, 0);
        QCOMPARE_GE(pagesOf(toQString(folder.path("a.pdf").string())), 8);
    }

    void aDisplacedLayerIsSeenAndShiftedBack_data() {
        QTest::addColumn<QString>("axis");
        QTest::newRow("x") << "x";
        QTest::newRow("z") << "z";
    }

    void aDisplacedLayerIsSeenAndShiftedBack() {
        REQUIRE_SHARED_DATA();
        QFETCH(const QString, axis);
        const ScratchFolder folder;
        for (const EventSource& source : findEvents({sixteenEvents()})) {
            EventCopy event(sixteenEvents() / source.name);
            event.shiftBarrelLayer(2, axis, 0.2);
            event.write(folder, "events/" + source.name);
        }
        std::filesystem::copy(sharedPath("data/cms-phase1/detectors.csv.gz"), folder.path());
        CommonOptions blind;
        blind.reading.withTruth = false;
        Analyst window(folder.path("events"), blind);
        QVERIFY(window.state().conditions().findings().at(0).seen.starts_with("The residuals of the layer BPix2"));
        window.key({"F3"});
        window.pickFrom("plot page", "Layers");
        const Plot byLayer = window.plot(2).picture().plot;
        const double worst = std::ranges::max(byLayer.series[0].points, {}, &PlotPoint::y).x;
        QCOMPARE(byLayer.xNames.at(std::lround(worst)), "BPix2");
        window.clickBin(2, worst);
        window.pickFrom("plot page", "Residuals of a layer");

        // As by eye: half the swing from φ = π/2 to −π/2, or the level.
        const std::vector<PlotPoint> points = window.plot(axis == "x" ? 0 : 2).picture().plot.series[0].points;
        const double read = (points.at(4).y + (axis == "x" ? -1 : 1) * points.at(13).y) / 2;
        qInfo("read off the plot: %.0f um", read);
        window.onDialog([&](QDialog& dialog) {
            window.find<QSpinBox>("shift " + axis).setValue(-qRound(read));
            dialog.accept();
        });
        window.click("plot shift");
        window.rest();
        const std::string shift = maskText(window.state().cuts().masks().at(0)).substr(6);
        const Vector3 beam = window.state().settings().beamSpot;
        const double restored =
            figure(reportOf("validate", folder.path("events"),
                            {"--shift", shift, "--beam-spot", std::to_string(beam.x), std::to_string(beam.y), "0"}),
                   "efficiency");
        qInfo("efficiency: %.4f", restored);
        window.find<QAction>("Undo").trigger();
        window.trigger("Redo");
        QVERIFY(window.state().settings().beamSpot == beam);
        QCOMPARE_GT(restored, figure(reportOf("validate", sixteenEvents()), "efficiency") - 0.01);
    }

    void aRangeOfTheMapIsMaskedAndThenPlainToSee() {
        Analyst window(busyEvent());
        window.key({"F3"});
        window.pickFrom("plot page", "Occupancy");
        window.pickFrom("plot layer", "BPix2");
        window.drag(0, {-8, 0.6}, {8, 1.5});
        const std::size_t chosen = window.drawn(ObjectKind::Hit);
        window.click("plot mask");
        window.rest();
        QCOMPARE_GT(chosen, 50U);
        QCOMPARE_LE(hitsUnder(window.state().cuts().masks().at(0), *window.state().currentEvent()).size() - chosen, 2U);
        const QPoint inside = window.pointIn(0, {1, 1});
        QVERIFY2(window.plot(0).textAt(inside).endsWith("hits: 0"), qPrintable(window.plot(0).textAt(inside)));

        window.drag(2, {10, 0}, {30, 0});
        window.click("plot mask");
        const Mask modules = window.state().cuts().masks().at(1);
        QVERIFY(modules.kind == MaskKind::Modules && std::abs(modules.id - 10) <= 1 &&
                std::abs(modules.lastId - 30) <= 1);
    }

    void pickedBinsMaskOnlyTheirOwnLayer() {
        PickedBins picked{};
        picked.spec.x.column = "module";
        picked.x = {9.5, 12.5};
        for (const char* among : {"layer = L10", "layer = L10 hole = yes"}) {
            picked.spec.among = among;
            QCOMPARE(maskText(maskOf(picked, "L10").value()), "modules:L10:10..12");
            QVERIFY(!maskOf(picked, "L1"));
        }
    }

    void aPlotIsReadZoomedRebinnedAndAdded() {
        Analyst window(busyEvent());
        window.key({"F3"});
        const PlotPoint point = window.plot(1).picture().plot.series[0].points.at(5);
        QVERIFY(window.plot(1)
                    .textAt(window.pointIn(1, {point.x, 0}))
                    .contains("cms-best: " + measuredText(point.y, (point.yHigh - point.yLow) / 2)));
        window.chooseInMenu(1, "Finer bins");
        QCOMPARE(window.plot(1).picture().plot.binCount, 40);
        const QPoint at = window.pointIn(1, {-1.4, 0});
        QWheelEvent wheel(at, window.plot(1).mapToGlobal(at), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&window.plot(1), &wheel);
        window.rest();
        const Plot zoomed = window.plot(1).picture().plot;
        QVERIFY(zoomed.xLow > -4 && zoomed.xHigh < 3 &&
                std::abs((zoomed.xHigh - zoomed.xLow) / zoomed.binCount - 0.2) < 1e-9);

        QMenu& menu = *window.find<QPushButton>("plot add").menu();
        emit menu.aboutToShow();
        QMenu& columns = *menu.actions().at(1)->menu();
        emit columns.aboutToShow();
        const QList<QAction*> offered = columns.actions();
        (*std::ranges::find(offered, "Layers", &QAction::text))->trigger();
        window.rest();
        QCOMPARE(window.plot(0).picture().plot.title, "Fake rate against Layers");
        QCOMPARE_GT(window.plot(0).picture().plot.series[0].points.at(0).y,
                    window.plot(0).picture().plot.series[0].points.at(1).y);
    }

    void aLongSampleCanBeStoppedAndKeepsToTheBudget() {
        const ScratchFolder folder;
        const EventCopy event(quietEvent().parent_path() / "event000000301");
        for (int copy = 100; copy < 200; ++copy)
            event.write(folder, "events/e" + std::to_string(copy));
        CommonOptions options;
        options.engine.memoryBudget = 64 << 20;
        Analyst window(folder.path("events"), options);
        window.trigger("Analysis");
        window.showTab("hits");
        const SampleState& sample = window.model().sample;
        bool hasStopped = false;
        connect(&sample, &SampleState::progressed, &window, [&] {
            if (sample.eventsDone() == 20 && !std::exchange(hasStopped, true))
                window.find<QToolButton>("hits stop").click();
        });
        window.rest();
        QVERIFY(window.find<QLabel>("hits count").text().endsWith("in 20 of 100 events"));
        QCOMPARE(window.rows("hits").rowCount(), 20 * event.hits.size());
        window.click("hits stop");
        window.rest();
        QCOMPARE(sample.tally()->current.score.events, 100U);
        QVERIFY2(window.find<QLabel>("hits count").text().endsWith("the memory budget holds no more"),
                 qPrintable(window.find<QLabel>("hits count").text()));
    }

    void theCutsCanKeepToCmssw() {
        Analyst window(busyEvent());
        QVERIFY(window.find<QLabel>("tripletMaxChi2 key").text().startsWith("†") &&
                !window.find<QLabel>("z0Cut key").text().startsWith("†"));
        window.click("keep to CMSSW");
        window.rest();
        QVERIFY(window.find("tripletMaxChi2 row").isHidden() && !window.find("tripletMaxTip row").isHidden());
        QCOMPARE_GT(window.model().analysis.current().matching().score.fakeRate().value(), 0.2);
        window.trigger("Undo");
        QVERIFY(!window.find("tripletMaxChi2 row").isHidden());
    }
};

QTEST_MAIN(AnalysisWindowTest)
#include "AnalysisWindowTest.moc"
