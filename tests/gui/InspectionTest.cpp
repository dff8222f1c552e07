#include "gui/features/inspector/Descriptions.h"
#include "gui/widgets/TablePanel.h"
#include "render/SeedShapes.h"
#include "render/Shapes.h"
#include "tests/gui/TestWindow.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QTabWidget>
#include <QTableView>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class InspectionTest : public QObject {
    Q_OBJECT

    static QTableView& openTable(TestWindow& window, const char* name) {
        const QString id = name;
        window.showTab(id);
        window.settle();
        return window.find<QTableView>(id + " table");
    }

    static void clickRow(QTableView& table, int row, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(table.viewport(), Qt::LeftButton, modifiers,
                          table.visualRect(table.model()->index(row, 0)).center());
    }

    static double number(const QTableView& table, int row, int column) {
        return table.model()->index(row, column).data().toString().replace(u'−', u'-').toDouble();
    }

private slots:
    void linksLeadFromVertexToHitAndBack() {
        TestWindow window;
        const Snapshot& snapshot = window.state().snapshot();
        const ObjectRef vertex{ObjectKind::Vertex, 0};
        const ObjectRef track{ObjectKind::Track, tracksOf(snapshot, vertex).front()};
        const std::vector<Index> cells = cellsOf(snapshot, track);
        const ObjectRef first{ObjectKind::Cell, cells[0]};
        const ObjectRef neighbour{ObjectKind::Cell, cells[1]};
        const ObjectRef hit{ObjectKind::Hit, snapshot.graph().cells[cells[1]].outer};
        for (const ObjectRef& next : {vertex, track, first, neighbour, hit, neighbour, track, vertex}) {
            window.clickLink(nameOf(snapshot, next));
            QVERIFY(window.state().selection().objects() == std::vector{next});
            QVERIFY(window.inspectorText().startsWith(nameOf(snapshot, next)));
        }
        window.click("inspector back");
        QVERIFY(window.state().selection().objects() == std::vector{track});
        window.clickLink("chi2Scale");
        QVERIFY(!window.find("chi2Scale slider").visibleRegion().isEmpty());
    }

    void aTrackShowsBothFitsAndItsResiduals() {
        TestWindow window;
        const ObjectRef track =
            window.trackWhere([](const Track& each) { return each.quality == Quality::HighPurity; });
        window.state().selection().set({track});
        const std::vector<Index> hits = hitsOf(window.state().snapshot(), track);
        const QString text = window.inspectorText();
        const TrackFit own = window.result().tracks[track.index].fit;
        const TrackFit riemann = window.state().run().inspector().fit(hits, true);
        const auto zip = [](const TrackFit& fit) {
            return measuredText(fit.helix.zip, std::sqrt(fit.covariance.zip)).remove(u' ');
        };
        QVERIFY(text.contains("Broken Line\nRiemann"));
        QVERIFY(text.contains(zip(own) + '\n' + zip(riemann)));
        for (const Index hit : hits) {
            const Residual residual = residualOf(window.state().snapshot(), own.helix, hit);
            QVERIFY(text.contains(fixedText(1e4 * residual.across, 0) + '\n' + fixedText(1e4 * residual.alongZ, 0)));
        }
    }

    void aTrackAndALinkShowTheirSeed() {
        TestWindow window;
        const ObjectRef track =
            window.trackWhere([](const Track& each) { return each.quality == Quality::HighPurity; });
        for (const ObjectRef object : {track, ObjectRef{ObjectKind::Link, 0}}) {
            window.state().selection().set({object});
            const Snapshot& snapshot = window.state().snapshot();
            const Seed seed = seedOf(snapshot, window.state().run().inspector(), object);
            QVERIFY(seed.position == snapshot.hitPosition(hitsOf(snapshot, object).front()));
            QVERIFY(window.inspectorText().contains(
                measuredText(seed.parameters[Seed::Theta], std::sqrt(seed.variances[Seed::Theta]))));
            const Collection* drawn = window.scene().highlight().find("seed helices");
            QVERIFY(drawn);
            QCOMPARE_LT(std::abs(drawn->corners.front().z - seed.position.z), 1e-3);
        }
    }

    void aBeatenTrackNamesTheWinner() {
        TestWindow window(busyEvent());
        for (const Verdict verdict : {Verdict::ShorterOnCell, Verdict::DuplicateOnCell, Verdict::TripletOnHit}) {
            const ObjectRef loser = window.trackWhere([&](const Track& track) { return track.verdict == verdict; });
            const ObjectRef winner{ObjectKind::Track, window.result().tracks[loser.index].rival};
            window.state().selection().set({loser});
            window.clickLink(nameOf(window.state().snapshot(), winner));
            QVERIFY(window.state().selection().objects() == std::vector{winner});
        }
    }

    void tablesAndViewsShareOneSelection() {
        TestWindow window;
        QTableView& table = openTable(window, "tracks");
        clickRow(table, 0);
        clickRow(table, 1, Qt::ControlModifier);
        const std::vector<ObjectRef> two = window.state().selection().objects();
        QCOMPARE(two.size(), 2U);
        QCOMPARE(two[1].index, number(table, 1, 0));
        QCOMPARE(window.scene().highlight().countObjects(ObjectKind::Track), 2U);
        const TrackSum sum = sumOfTracks(window.state().snapshot(), two, 0.13957);
        QCOMPARE_LT(std::abs(sum.sumPt - number(table, 0, 4) - number(table, 1, 4)), 0.002);
        QVERIFY(window.inspectorText().contains(fixedText(sum.sumPt, 3) + " GeV"));
        QVERIFY(window.inspectorText().contains(fixedText(sum.mass, 3) + " GeV"));

        QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
        const QStringList lines = QApplication::clipboard()->text().split(u'\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 3);
        QVERIFY(lines[0].startsWith("track\tvertex\tquality"));
        QVERIFY(lines[2].startsWith(QString::number(two[1].index) + '\t'));

        QTableView& hits = openTable(window, "hits");
        window.state().selection().set({{ObjectKind::Hit, 300}});
        QCOMPARE(hits.selectionModel()->selectedRows().size(), 1);
        QCOMPARE(hits.selectionModel()->selectedRows()[0].row(), 300);
        QVERIFY(hits.viewport()->rect().contains(hits.visualRect(hits.currentIndex())));
        QVERIFY(!openTable(window, "tracks").selectionModel()->hasSelection());
    }

    void tablesAreSortedAndFiltered() {
        TestWindow window(busyEvent());
        QTableView& table = openTable(window, "tracks");
        QCOMPARE(table.model()->rowCount(), window.result().stage(Stage::Quality).count);
        clickRow(table, 1);
        const ObjectRef selected = window.state().selection().objects().at(0);
        QHeaderView* header = table.horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(4) + 20, 8});
        for (int row = 1; row < table.model()->rowCount(); ++row)
            QCOMPARE_LE(number(table, row, 4), number(table, row - 1, 4));
        QCOMPARE(number(table, table.selectionModel()->selectedRows().at(0).row(), 0), selected.index);

        window.type("tracks filter", "pt > 2 |eta|<=1 quality >= tight");
        const auto expected = std::ranges::count_if(window.result().tracks, [](const Track& track) {
            return track.quality >= Quality::Tight && track.fit.helix.pt() > 2 && std::abs(track.fit.helix.eta()) <= 1;
        });
        QCOMPARE(table.model()->rowCount(), expected);
        window.type("tracks filter", "mass > 2");
        QVERIFY(window.find<QLabel>("tracks count").text().contains("no column mass"));

        const QTableView& vertices = openTable(window, "vertices");
        QCOMPARE(vertices.model()->rowCount(), std::ssize(window.result().vertices));
        QCOMPARE_GT(number(vertices, 0, 1), number(vertices, 1, 1));
        const QTableView& hits = openTable(window, "hits");
        window.type("hits filter", "bpix2");
        QCOMPARE(hits.model()->rowCount(), std::ranges::count(window.state().snapshot().event->hits, 1, &Hit::layer));
        const QTableView& counters = openTable(window, "counters");
        window.type("counters filter", "nCells");
        QCOMPARE(number(counters, 0, 1), window.result().counters.nCells);
    }

    void modelsPassTheTester() {
        TestWindow window;
        for (const std::string_view name : tableNames) {
            const QString id = toQString(name);
            QTableView& table = openTable(window, qPrintable(id));
            QAbstractItemModel* model = table.model();
            const QAbstractItemModelTester tester(model);
            QCOMPARE_GT(model->rowCount(), 0);
            for (int column = 0; column < model->columnCount(); column += 3)
                table.horizontalHeader()->setSortIndicator(column,
                                                           column % 2 ? Qt::AscendingOrder : Qt::DescendingOrder);
            window.type(id + " filter", "zz");
            QCOMPARE(model->rowCount(), 0);
            window.type(id + " filter", "");
            window.click("doPtCut value");
        }
    }

    void aLargeEventOfAnotherDetectorIsShownWhole() {
        REQUIRE_SHARED_DATA();
        TestWindow window;
        window.files().open({sharedPath("data/trackml/event21000")});
        window.scene().setOptions(showingAll());
        window.settle();
        const Event& event = *window.state().snapshot().event;
        QCOMPARE(window.drawn(ObjectKind::Hit), 125'576U);
        const auto others = std::ranges::count(event.hits, noLayer, &Hit::layer);
        QCOMPARE(window.view().frame().scene.find("hits not reconstructed")->count(), others);
        QVERIFY(window.inspectorText().contains(countText(others)));
        for (const std::string& note : event.notes)
            QVERIFY(window.inspectorText().contains(toQString(note).simplified()));
        QTableView& table = openTable(window, "hits");
        QCOMPARE(table.model()->rowCount(), 125'576);
        table.selectAll();
        QCOMPARE(window.state().selection().objects().size(), 125'576U);
    }
};

QTEST_MAIN(InspectionTest)
#include "InspectionTest.moc"
