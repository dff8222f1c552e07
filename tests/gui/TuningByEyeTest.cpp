#include "engine/io/DetectorFile.h"
#include "gui/widgets/PlotWidget.h"
#include "gui/widgets/TablePanel.h"
#include "tests/gui/TestWindow.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

CommonOptions withCuts(std::vector<std::string> assignments) {
    CommonOptions options;
    options.preset = "cms-quadruplets";
    options.assignments = std::move(assignments);
    return options;
}

class TruthWindow : public TestWindow {
public:
    using TestWindow::TestWindow;

    void openTab(const QString& name) {
        showTab(name);
        settleFigures();
    }

    void selectTruth(const QString& name, const QString& text) {
        QMenu* popup = find<QAction>("Truth selection").menu();
        popup->popup({});
        type("truth " + name, text);
        popup->close();
    }

    void clickItem(QAbstractItemView& view, const QModelIndex& index) {
        view.scrollTo(index);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
        settleFigures();
    }

    void dragInPlot(const QString& name, double from, double to, const std::function<void()>& halfway = [] {}) {
        auto& plot = find<PlotWidget>(name);
        plot.grab();
        const auto at = [&](double value) { return QPoint(qRound(plot.xAxis().pixelOf(value)), plot.height() / 3); };
        QTest::mousePress(&plot, Qt::LeftButton, {}, at(from));
        QTest::mouseMove(&plot, at((from + to) / 2));
        halfway();
        QTest::mouseMove(&plot, at(to));
        QTest::mouseRelease(&plot, Qt::LeftButton, {}, at(to));
        settleFigures();
    }

    QString textOf(const QString& label) const {
        QTextDocument document;
        document.setHtml(find<QLabel>(label).text());
        return document.toPlainText();
    }

    const Assessment& assessment() { return model().analysis.current(); }
    Score score() { return assessment().matching().score; }
    QString efficiencyText() { return "efficiency " + fixedText(100 * score().efficiency().value(), 1); }
};

} // namespace

class TuningByEyeTest : public QObject {
    Q_OBJECT

private slots:
    void aLostParticleIsExplainedRecoveredComparedAndLostAgain() {
        TruthWindow window(busyEvent(), withCuts({"z0Cut=5"}));
        window.settleFigures();
        const Score before = window.score();
        const QString efficiencyBefore = window.efficiencyText();
        QVERIFY(window.textOf("event figures").contains(efficiencyBefore));
        window.trigger("Pin baseline");
        window.clickLink("Show them");
        QCOMPARE(window.drawn(ObjectKind::Particle), before.particles - before.particlesFound);

        window.type("particles filter", "z0Cut");
        auto& table = window.find<QTableView>("particles table");
        window.clickItem(table, table.model()->index(0, 1));
        const std::vector<ObjectRef> selected = window.state().selection().objects();
        QCOMPARE(selected.size(), 1U);
        QVERIFY2(window.inspectorText().contains("Lost to a cell cut"), qPrintable(window.inspectorText()));
        QVERIFY(window.inspectorText().contains(QRegularExpression("fails z0Cut: z at the beam [0-9.]+ > 5 cm")));
        QVERIFY(window.scene().highlight().find("cut"));
        QVERIFY(window.textOf("remedy").contains(QRegularExpression("z0Cut 5 → [0-9.]+ cm")));

        const QString cost = window.textOf("remedy");
        window.click("apply remedy");
        window.settleFigures();
        QVERIFY(window.parameter("z0Cut") > 5);
        QVERIFY(window.assessment().matching().trackOfParticle[selected[0].index] != noIndex);
        QVERIFY(window.inspectorText().contains("Found as track"));
        QVERIFY(window.score().particlesFound > before.particlesFound);
        QVERIFY(cost.contains(QString("+%1 particle").arg(window.score().particlesFound - before.particlesFound)));
        QVERIFY(window.textOf("event figures")
                    .contains(QRegularExpression(window.efficiencyText() + " ± [0-9.]+ % \\(\\+")));

        window.openTab("compare");
        QVERIFY(window.find<QTextBrowser>("comparison").toPlainText().contains("z0Cut 5 → "));
        QVERIFY(window.view().frame().scene.find("true tracks gained"));
        window.openTab("plots");
        QCOMPARE(window.find<PlotWidget>("plot 0").picture().plot.series.size(), 2U);

        window.trigger("Undo");
        window.settleFigures();
        QCOMPARE(window.parameter("z0Cut"), 5);
        QVERIFY(window.score() == before);
        QVERIFY(window.textOf("event figures").contains(efficiencyBefore));
        QVERIFY(window.inspectorText().contains("Lost to a cell cut"));
        QVERIFY(!window.view().frame().scene.find("true tracks gained"));
    }

    void theRegionNarrowsWhatWasLost() {
        TruthWindow window(quietEvent(), withCuts({}));
        window.trigger("Pin baseline");
        window.trigger("Lost particles");
        window.type("z0Cut value", "0");
        const auto lines = [&](const char* name) {
            window.settleFigures();
            return window.view().frame().scene.find(name)->count();
        };
        const std::array all{lines("true tracks lost"), lines("lost particles")};
        SceneOptions options = window.scene().options();
        options.region = {true, -5, 5, 0, 3.2};
        window.scene().setOptions(options);
        QCOMPARE_LT(lines("true tracks lost"), all[0]);
        QCOMPARE_LT(lines("lost particles"), all[1]);
    }

    void aNarrowLogarithmicAxisHasATick() {
        QCOMPARE((PlotAxis{0.0275, 0.6, true, 0, 75}.ticks(60)), std::vector{0.1});
    }

    void anAxisWithoutARangeHasNoTicks() {
        QVERIFY((PlotAxis{2, 2, false, 0, 300}.ticks(60).empty()));
        QVERIFY((PlotAxis{1, INFINITY, true, 0, 300}.ticks(60).empty()));
    }

    void aLostParticleCanBeClickedInAView() {
        TruthWindow window(quietEvent(), withCuts({"z0Cut=0"}));
        window.trigger("Lost particles");
        const Index particle = window.assessment().truth()->selected().front();
        const std::vector<Vector3> path = particlePath(window.state().snapshot(), particle);
        const auto isPicked = [&](const Vector3& point) {
            QTest::mouseClick(&window.view(ViewKind::RPhi), Qt::LeftButton, {},
                              window.screenPoint(point, ViewKind::RPhi));
            return window.state().selection().objects() == std::vector<ObjectRef>{{ObjectKind::Particle, particle}};
        };
        QVERIFY(std::ranges::any_of(path, isPicked));
        QVERIFY(window.inspectorText().contains("Lost"));
    }

    void chosenHitsAreExplainedWithoutTruth() {
        CommonOptions options = withCuts({});
        options.reading.withTruth = false;
        TruthWindow window(quietEvent(), options);
        const ObjectRef track = window.trackWhere(
            [](const Track& t) { return t.quality == Quality::HighPurity && t.hitCount == 4 && t.fit.helix.pt() < 4; });
        std::vector<ObjectRef> hits;
        for (const Index hit : hitsOf(window.state().snapshot(), track))
            hits.push_back({ObjectKind::Hit, hit});
        window.type("quadrupletMinPt value", "5");
        window.state().selection().set(hits);
        window.settleFigures();
        QVERIFY(window.inspectorText().contains("fails quadrupletMinPt"));
        window.click("apply remedy");
        QVERIFY(window.inspectorText().contains("Found as track"));

        QVERIFY(!window.find<QAction>("Lost particles").isEnabled());
        QVERIFY(window.find<QAction>("Lost particles").toolTip().contains("no truth"));
        window.openTab("plots");
        QCOMPARE(window.find<PlotWidget>("plot 0").picture().plot.title, "pT of the tracks");
        window.choose("plot page", "Efficiency");
        QVERIFY(window.find<PlotWidget>("plot 0").message().contains("no truth"));
        QCOMPARE(window.find<PlotWidget>("z0Cut histogram").picture().plot.series.back().name, "passing");
    }

    void aFakeShowsItsPartsAndCanBeRemoved() {
        TruthWindow window(busyEvent(), withCuts({}));
        window.scene().change([](SceneOptions& options) { options.colourMode = "truth"; });
        const std::vector<TrackTruth> tracks = window.assessment().matching().tracks;
        const auto fake =
            std::ranges::find_if(tracks, [](const TrackTruth& t) { return t.counted && t.kind == TrackKind::Fake; });
        QVERIFY(fake != tracks.end());
        const ObjectRef track{ObjectKind::Track, static_cast<Index>(fake - tracks.begin())};
        const std::vector<Index> hits = hitsOf(window.state().snapshot(), track);
        window.state().selection().set({track});
        window.settleFigures();
        QCOMPARE(window.view().frame().scene.legends.front().title, "Truth");
        QVERIFY(window.inspectorText().contains("A fake, made of"));
        QVERIFY(window.inspectorText().contains("Closest to failing"));
        window.click("apply remedy");
        for (const Track& each : window.result().tracks)
            QVERIFY(each.quality != Quality::HighPurity || !std::ranges::equal(window.result().hitsOf(each), hits));
    }

    void aHistogramMovesItsCutAndHighlightsARange() {
        TruthWindow window(busyEvent(), withCuts({"z0Cut=12"}));
        window.settleFigures();
        window.dragInPlot("z0Cut histogram", 12, 6);
        QVERIFY(std::abs(window.parameter("z0Cut") - 6) < 0.2);
        QVERIFY(window.find("z0Cut histogram")
                    .toolTip()
                    .contains(countText(window.result().stage(Stage::Cells).count) + " pass"));
        window.dragInPlot("z0Cut histogram", 16, 17);
        const Collection* lines = window.scene().highlight().find("in the range");
        QVERIFY(lines && lines->count() > 100);
        QCOMPARE(std::size_t(std::ranges::count(lines->colours, window.scene().palette().vermilion)), lines->count());
        window.trigger("Undo");
        QCOMPARE(window.parameter("z0Cut"), 12);
        window.state().selection().set({});
        QVERIFY(!window.scene().highlight().find("in the range"));
    }

    void aDragInAHistogramEndsWithItsSample() {
        TruthWindow window(quietEvent(), withCuts({"z0Cut=12"}));
        window.settleFigures();
        window.dragInPlot("z0Cut histogram", 12, 6, [&] { window.open({busyEvent()}); });
        QCOMPARE_GT(window.parameter("z0Cut"), 8);
    }

    void allEventsAreScoredAndTheCutFlowLeadsToTheirParticles() {
        TruthWindow window(quietEvent().parent_path(), withCuts({"z0Cut=0.01"}));
        window.selectTruth("minPt", "2");
        window.settleFigures();
        Score sum;
        for (const EventSource& source : window.state().events().sources()) {
            const PreparedTruth truth(window.state().events().reader()->read(source), {}, {.minPt = 2});
            sum += truth.score(Pipeline().run(truth.event(), window.state().settings()));
        }
        QVERIFY(window.model().sample.tally()->current.score == sum);
        QVERIFY(window.textOf("sample figures").contains("All 2 events"));

        window.openTab("cut flow");
        window.choose("cut flow scope", "All events");
        window.settleFigures();
        auto& causes = window.find<QTreeWidget>("cut flow causes");
        auto& particles = window.find<QTreeWidget>("cut flow particles");
        QCOMPARE(causes.topLevelItem(0)->child(0)->text(0), "z0Cut");
        const int count = causes.topLevelItem(0)->child(0)->text(1).toInt();
        window.clickItem(causes, causes.indexFromItem(causes.topLevelItem(0)->child(0)));
        QCOMPARE(particles.topLevelItemCount(), count);
        window.clickItem(particles, particles.model()->index(count - 1, 1));
        QCOMPARE(window.state().events().index(), 1);
        QVERIFY(window.inspectorText().contains("fails z0Cut"));
    }

    void hiddenTruthHidesTheFiguresOfAllEvents() {
        TruthWindow window(quietEvent().parent_path(), withCuts({}));
        for (const bool isHidden : {false, true, false}) {
            window.state().setTruthHidden(isHidden);
            window.settleFigures();
            QCOMPARE(window.textOf("sample figures").contains("efficiency"), !isHidden);
        }
    }

    void choosingAnotherPlotEndsADrag() {
        TruthWindow window(quietEvent(), withCuts({"z0Cut=12"}));
        QTest::mouseDClick(&window.find("z0Cut histogram"), Qt::LeftButton);
        auto& plot = window.find<PlotWidget>("plot 0");
        auto& list = window.find<QComboBox>("plot page");
        for (const double from : {12, 4}) { // on the threshold, and beside it
            window.choose("plot page", "A cut");
            window.settleFigures();
            plot.grab();
            QVERIFY(plot.picture().threshold);
            const QPoint start(qRound(plot.xAxis().pixelOf(from)), plot.height() / 3);
            QTest::mousePress(&plot, Qt::LeftButton, {}, start);
            QTest::keyClick(&list, Qt::Key_Home);
            QTest::mouseMove(&plot, start + QPoint(40, 0));
            QTest::mouseRelease(&plot, Qt::LeftButton, {}, start + QPoint(40, 0));
            QVERIFY(!plot.picture().threshold);
            QCOMPARE(window.parameter("z0Cut"), 12);
        }
    }

    void everyPlotIsDrawnAndCanBeExported() {
        TruthWindow window(busyEvent(), withCuts({}));
        QTest::mouseDClick(&window.find("z0Cut histogram"), Qt::LeftButton);
        window.settleFigures();
        auto& plot = window.find<PlotWidget>("plot 0");
        QCOMPARE(plot.picture().plot.title, "z0Cut");
        auto& pages = window.find<QComboBox>("plot page");
        for (int page = pages.count() - 3; page >= 0; --page) {
            window.choose("plot page", pages.itemText(page));
            window.settleFigures();
            for (PlotWidget* tile : window.find("plots").findChildren<PlotWidget*>()) {
                const Plot& shown = tile->picture().plot;
                // The bundled event comes without the frames that would tell a hole's module.
                if (!tile->isVisible() || shown.map || tile->message().startsWith("Holes by module"))
                    continue;
                QVERIFY2(!shown.series.empty() && !shown.series.back().points.empty(),
                         qPrintable(pages.currentText() + tile->objectName()));
                tile->findChild<QAction*>("Logarithmic y")->trigger();
                window.settleFigures();
                QVERIFY(shown.logY);
                tile->repaint();
            }
        }
        for (const auto& [name, start] : {std::pair{"a.pdf", "%PDF"}, {"a.png", "\x89PNG"}, {"a.csv", "series,x,"}}) {
            window.onFileDialog(window.path(name));
            plot.findChild<QAction*>("Export the plot")->trigger();
            QVERIFY2(contentOf(window.path(name)).startsWith(start), name);
        }
        window.onFileDialog(window.path("a.gif"));
        plot.findChild<QAction*>("Export the plot")->trigger();
        QVERIFY(window.message().contains(".pdf, .png or .csv"));
    }

    void aSessionKeepsTheSelectionAndTheBaseline() {
        TruthWindow first(quietEvent(), withCuts({"z0Cut=7"}));
        first.selectTruth("fraction", "0,6");
        first.selectTruth("fraction", "0.1");
        QVERIFY(first.find<QLabel>("truth refusal").text().contains("at least 0.5"));
        first.trigger("Pin baseline");
        TruthWindow second(quietEvent(), withCuts({}));
        saveSession(toPath(first.path("a.tracklens")), first.model().session.capture());
        second.files().open({toPath(first.path("a.tracklens"))});
        second.settleFigures();
        QCOMPARE(second.model().analysis.selection().match.fraction, 0.6);
        QCOMPARE(second.model().analysis.baseline()->snapshot().settings.parameters.cells.z0Cut, 7);
    }

    void aSessionLeavesOutTheBaselineOfAnotherDetector() {
        TruthWindow window;
        window.trigger("Pin baseline");
        QVERIFY(window.model().session.capture().layout.value("analysis").toObject().contains("baseline"));
        window.onQuestion("Discard");
        const auto other = std::make_shared<Event>();
        other->detector = loadDetector("odd");
        window.state().show(Loaded::of(other, window.state().events().sources().front()));
        QVERIFY(!window.model().session.capture().layout.value("analysis").toObject().contains("baseline"));
    }
};

QTEST_MAIN(TuningByEyeTest)
#include "TuningByEyeTest.moc"
