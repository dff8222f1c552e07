#include "engine/analysis/plots/StandardPlots.h"

#include "engine/analysis/Validation.h"
#include "engine/analysis/tables/Filter.h"

#include <numbers>

namespace tracklens {
namespace {

constexpr auto countedTracks = "counted = yes";

Binning azimuthBins(int count) {
    return {-std::numbers::pi, std::numbers::pi, count};
}

PlotVariable usualAxis(const std::string& column) {
    if (column.ends_with("pt_gev"))
        return {column, Binning{0.1, 100, 24, true}};
    if (column.ends_with("eta") && !column.ends_with("theta"))
        return {column, Binning{-4, 4, 20}};
    if (column.starts_with("pull_"))
        return {column, Binning{-5, 5, 40}};
    if (column == "chi2_ndof")
        return {column, Binning{0.01, 100, 24, true}};
    return column == "phi" ? PlotVariable{column, azimuthBins(18), "φ (rad)"} : PlotVariable{column};
}

/// The column's title without its unit.
std::string shortTitle(TableKind table, const std::string& column) {
    const std::string& title = emptyTable(table)->column(column).title;
    return title.substr(0, title.ends_with(')') ? title.rfind(" (") : title.size());
}

PlotPage resolutionPage(const std::string& name, const std::string& column) {
    PlotPage page{"Resolution against " + name, {}, true};
    for (const FitQuantity& quantity : fitQuantities)
        page.plots.push_back({std::string("Resolution of ") + quantity.name + " against " + name, TableKind::Tracks, "",
                              usualAxis(column), "σ of " + quantity.residualTitle(), Statistic::Width,
                              quantity.residualKey()});
    return page;
}

PlotPage pullPage() {
    PlotPage page{"Pulls", {}, true};
    for (const FitQuantity& quantity : fitQuantities) {
        PlotVariable x = usualAxis(quantity.pullKey());
        x.label = std::string("(fitted − true ") + quantity.name + ") / error";
        page.plots.push_back({std::string("Pull of ") + quantity.name, TableKind::Tracks, "", x, "tracks"});
    }
    return page;
}

PlotPage vertexPage() {
    const auto efficiency = [](const std::string& name, const PlotVariable& x) {
        return PlotSpec{"Vertex efficiency against " + name,
                        TableKind::Collisions,
                        "visible = yes",
                        x,
                        "vertex efficiency",
                        Statistic::Share,
                        "found = yes"};
    };
    return {"Vertex finding",
            {efficiency("particles", {"particles", Binning{2.5, 160, 10, true}, "visible particles of the collision"}),
             efficiency("z", {"z_cm", Binning{-20, 20, 16}}),
             histogramOf(TableKind::Vertices, "residual_z_um"),
             {"Fake vertices against tracks",
              TableKind::Vertices,
              "truth != none",
              {"tracks", Binning{1.5, 96, 6, true}},
              "fake rate",
              Statistic::Share,
              "truth = fake"}},
            true};
}

PlotPage trackPage() {
    PlotPage page{"Track spectra", {}};
    for (const char* column : {"pt_gev", "eta", "phi", "chi2_ndof", "hits"})
        page.plots.push_back(histogramOf(TableKind::Tracks, column));
    page.plots.push_back({"TIP against φ", TableKind::Tracks, countedTracks, usualAxis("phi"), "median TIP (cm)",
                          Statistic::Median, "tip_cm"});
    return page;
}

PlotPage layerPage() {
    const PlotVariable layer{"layer"};
    return {"Layers",
            {{"Hits by layer", TableKind::Hits, "", layer, "hits"},
             {"Holes by layer", TableKind::Crossings, "", layer, "share of holes", Statistic::Share, "hole = yes"},
             {"Residuals by layer", TableKind::Crossings, "", layer, "median size of pull", Statistic::Median, "pull"},
             histogramOf(TableKind::Vertices, "z_cm")}};
}

/// Along a barrel, or across a disk.
PlotVariable lengthAxis(const Layer& layer, int count) {
    constexpr double room = 0.05; // cm
    return layer.kind == LayerKind::Barrel ? PlotVariable{"z_cm", Binning{layer.minZ - room, layer.maxZ + room, count}}
                                           : PlotVariable{"r_cm", Binning{layer.minR - room, layer.maxR + room, count}};
}

PlotPage occupancyPage(const Layer& layer) {
    const std::string on = "layer = " + filterOperand(layer.name);
    const PlotVariable length = lengthAxis(layer, 16);
    const PlotVariable phi{"phi", azimuthBins(36), "φ (rad)"};
    return {"Occupancy of a layer",
            {{"Hits on " + layer.name, TableKind::Hits, on, length, "hits", Statistic::Count, "", phi},
             {"Holes on " + layer.name, TableKind::Crossings, on, length, "share", Statistic::Share, "hole = yes", phi},
             {"Hits by module of " + layer.name, TableKind::Hits, on, {"module"}, "hits"},
             {"Holes by module of " + layer.name, TableKind::Crossings, on + " hole = yes", {"module"}, "holes"}},
            false,
            true};
}

PlotPage alignmentPage(const Layer& layer) {
    PlotPage page{"Residuals of a layer", {}, false, true};
    for (const auto& [name, column] : {std::pair("rφ", "residual_rphi_um"), {"z", "residual_z_um"}}) {
        for (const PlotVariable& x : {usualAxis("phi"), lengthAxis(layer, 12)})
            page.plots.push_back(
                {layer.name + ": residual in " + name + " against " + shortTitle(TableKind::Crossings, x.column),
                 TableKind::Crossings, "layer = " + filterOperand(layer.name), x, "median (µm)", Statistic::Median,
                 column});
    }
    return page;
}

} // namespace

PlotSpec histogramOf(TableKind table, const std::string& column) {
    const std::string name(tableName(table));
    const char* among = table == TableKind::Tracks      ? countedTracks
                        : table == TableKind::Particles ? "selected = yes"
                                                        : "";
    return {shortTitle(table, column) + " of the " + name, table, among, usualAxis(column), name};
}

PlotSpec efficiencyAgainst(const std::string& column) {
    // Against pT the plot also shows the particles below the selection's limit.
    return {"Efficiency against " + shortTitle(TableKind::Particles, column),
            TableKind::Particles,
            column == "pt_gev" ? "findable = yes" : "selected = yes",
            usualAxis(column),
            "efficiency",
            Statistic::Share,
            "found = yes"};
}

PlotSpec rateAgainst(TrackKind kind, const std::string& column) {
    const std::string name(trackKindName(kind));
    return {(kind == TrackKind::Fake ? "Fake" : "Duplicate") +
                (" rate against " + shortTitle(TableKind::Tracks, column)),
            TableKind::Tracks,
            std::string(countedTracks) + " truth != none",
            usualAxis(column),
            name + " rate",
            Statistic::Share,
            "truth = " + name};
}

std::vector<PlotPage> standardPages(const Layer& layer) {
    using enum TrackKind;
    return {
        {"Efficiency and fakes",
         {efficiencyAgainst("pt_gev"), efficiencyAgainst("eta"), rateAgainst(Fake, "pt_gev"), rateAgainst(Fake, "eta")},
         true},
        {"Azimuth and duplicates",
         {efficiencyAgainst("phi"), rateAgainst(Fake, "phi"), rateAgainst(Duplicate, "pt_gev"),
          rateAgainst(Duplicate, "eta"), rateAgainst(Duplicate, "phi")},
         true},
        resolutionPage("pT", "true_pt_gev"),
        resolutionPage("η", "true_eta"),
        pullPage(),
        vertexPage(),
        trackPage(),
        layerPage(),
        occupancyPage(layer),
        alignmentPage(layer)};
}

} // namespace tracklens
