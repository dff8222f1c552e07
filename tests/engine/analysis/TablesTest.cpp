#include "engine/analysis/plots/TablePlots.h"
#include "engine/analysis/tables/Filter.h"
#include "engine/model/Mask.h"
#include "tests/support/ScratchFolder.h"

using namespace tracklens;
using namespace tracklens::test;

/// The filter language, sorting, CSV and plots, on a table that is small enough to check by eye.
class TablesTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<const DataTable> smallTable() {
        auto table = std::make_shared<DataTable>(DataTable{{0, 1, 2, 3, 4}});
        const std::array pts{0.5, 2.0, 7.25, double{NAN}, 2.0004};
        const std::array causes{"", "masked hit", "=1+1", "say \"a,b\"", "z0Cut"};
        table->addIds("particle_id", "Particle",
                      [](Index row) { return std::optional((std::uint64_t{1} << 63) + 4 - row); });
        table->addNumbers("pt_gev", "pT (GeV)", 3, [&](Index row) { return pts[row]; });
        table->addNumbers("eta", "η", 3, [](Index row) { return row - 2.0; });
        table->addNames("quality", "Quality", ColumnType::Category, {"loose", "tight", "highPurity"},
                        [](Index row) { return row % 3; });
        table->addFlags("found", "Found", [](Index row) { return row < 2; });
        table->addTexts("cause", "Cause", [&](Index row) { return std::string(causes[row]); });
        table->addTexts("event", "Event", [](Index) { return std::string("e1"); });
        return table;
    }

    static QString textOf(const std::vector<RowRef>& rows) {
        QString text;
        for (const RowRef at : rows)
            text += QString::number(at.row);
        return text;
    }

    static QString passing(const std::string& filter) {
        return textOf(rowsPassing({smallTable()}, std::array{Filter(filter)}));
    }

private slots:
    void filtersChooseRows() {
        for (const auto& [filter, rows] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"", "01234"},
                 {"pt > 2", "24"},
                 {"PT>=2 |eta|<=1", "12"},
                 {"pt > 0,6, and η < −0.5", "1"},
                 {"pt = 2", "14"},
                 {"pt != 2", "02"},
                 {"pt = none", "3"},
                 {"cause != none found = false", "234"},
                 {"quality >= tight", "124"},
                 {"cause = \"Masked hit\" or eta > 1.5 || pt < 1", "014"},
                 {"cause != z0Cut", "0123"},
                 {"z0", "4"},
                 {"particle_id = 9223372036854775809", "3"},
                 {"event = e2", ""}})
            QVERIFY2(passing(filter) == rows, qPrintable(filter + (" gives " + passing(filter))));
    }

    void wrongFiltersAreRefused() {
        for (const auto& [filter, cause] :
             std::initializer_list<std::pair<const char*, const char*>>{{"mass > 1", "no column mass"},
                                                                        {"pt >", "needs a value"},
                                                                        {"> 1", "needs a column"},
                                                                        {"pt => 1", "=> is not one of"},
                                                                        {"pt > high", "not a number"},
                                                                        {"quality = best", "loose, tight, highPurity"},
                                                                        {"cause = \"open", "not closed"},
                                                                        {"pt > 1 or", "each side"},
                                                                        {"pt > 2 GeV", "Leave out GeV"},
                                                                        {"not z0Cut", "not known"},
                                                                        {"event > 1", "is text"}})
            VERIFY_CONTAINS(errorOf([&] { passing(filter); }), cause);
    }

    void rowsAreSortedWithEmptyCellsLast() {
        const TableParts parts{smallTable()};
        for (const auto& [column, descending, order] :
             {std::tuple(0, false, "43210"), {1, false, "01423"}, {1, true, "24103"}, {5, false, "21340"}}) {
            std::vector<RowRef> rows = rowsPassing(parts, {});
            sortRows(parts, column, descending, rows);
            QCOMPARE(textOf(rows), order);
        }
    }

    void textIsNeverTakenForAFormula() {
        const auto table = smallTable();
        const std::vector<std::size_t> columns = columnOrder(*table, true);
        QCOMPARE(formatKeys(*table, columns), "event,particle_id,pt_gev,eta,quality,found,cause\n");
        QCOMPARE(formatRow(*table, 2, columns), "e1,9223372036854775810,7.25,0,highPurity,no,'=1+1\n");
        QCOMPARE(formatRow(*table, 3, columns), "e1,9223372036854775809,,1,loose,no,\"say \"\"a,b\"\"\"\n");
        const Plot plot{
            .title = {}, .xLabel = {}, .yLabel = {}, .series = {{"=a\"b", {}, {}, {PlotPoint::exact(1, 2)}}}};
        VERIFY_CONTAINS(formatPlotCsv(plot), "\n\"'=a\"\"b\",1,1,1,2,2,2\n");
    }

    void theFilterOfABinPassesItsRows() {
        const std::array sources{PlotSource{"ours", SeriesRole::Current, {smallTable(), smallTable()}}};
        for (const PlotVariable& x : {PlotVariable{"eta", Binning{-2, 2, 2}}, PlotVariable{"pt_gev"},
                                      PlotVariable{"cause"}, PlotVariable{"quality"}}) {
            const PlotSpec spec{"", TableKind::Particles, "", x, "", Statistic::Share, "found = yes"};
            const Plot plot = makePlot(spec, sources);
            QVERIFY(plot.series[0].points.size() >= 2);
            for (const PlotPoint& point : plot.series[0].points) {
                const int bin = plot.xBins().binOf(point.x);
                const std::string filter = filterOfBins(spec, plot, {bin, bin});
                QCOMPARE(2 * passing(filter).size(), point.entries);
                QCOMPARE(point.y, 1.0 * passing(filter + " found = yes").size() / passing(filter).size());
            }
        }
    }

    void rowsBeyondTheAxisAreCounted() {
        const std::array sources{PlotSource{"a", SeriesRole::Baseline, {smallTable()}},
                                 PlotSource{"b", SeriesRole::Current, {smallTable(), smallTable()}}};
        const Plot plot = makePlot({"", TableKind::Particles, "", {"pt_gev", Binning{1, 3, 1}}, ""}, sources);
        QCOMPARE(plot.series[1].points.at(0).y, 4.0);
        QCOMPARE(plot.beyond, 4U);
        QCOMPARE(ratioPlot(plot).series[0].points.at(0).y, 2.0);
    }

    void anInfiniteValueIsBeyondAnyAxis() {
        const auto table = std::make_shared<DataTable>(*smallTable());
        table->columns[1].values[0] = INFINITY;
        const std::array sources{PlotSource{"a", SeriesRole::Current, {table}}};
        QCOMPARE(makePlot({"", TableKind::Particles, "", {"pt_gev"}, ""}, sources).beyond, 1U);
    }

    void masksAndShiftsReadBack() {
        for (const std::string text : {"modules:B:1:3..40", "region:BPix2:phi=3..-3,z=-10..5.5", "region:D:r=4..9",
                                       "shift:BPix2:x=0.02,z=-0.001"})
            QCOMPARE(maskText(parseMask(text)), text);
        for (const char* text : {"modules:B:9..3", "region:B:", "region:B:z=5..1", "region:B:phi=0..90",
                                 "region:B:x=1..2", "shift:B:x=200", "shift:x=1", "shift:B:x=nan"})
            VERIFY_CONTAINS(errorOf([&] { parseMask(text); }), "' is not ");
    }
};

QTEST_GUILESS_MAIN(TablesTest)
#include "TablesTest.moc"
