#include "engine/analysis/plots/ValidationPlots.h"

#include "engine/analysis/plots/StandardPlots.h"

#include <algorithm>
#include <numeric>

namespace tracklens {
namespace {

/// The columns that a standard plot reads, from the samples.
std::shared_ptr<const DataTable> tableFor(const PlotSpec& spec, const Validation& validation) {
    auto table = std::make_shared<DataTable>();
    const auto setRows = [&](const auto& samples) {
        table->objects.resize(samples.size());
        std::iota(table->objects.begin(), table->objects.end(), 0);
    };
    const auto addKinematics = [&](const auto& samples, const std::string& prefix) {
        setRows(samples);
        table->addNumbers(prefix + "pt_gev", "pT (GeV)", 3, [&](Index i) { return samples[i].at.pt; });
        table->addNumbers(prefix + "eta", "η", 3, [&](Index i) { return samples[i].at.eta; });
        table->addNumbers(prefix + "phi", "φ", 3, [&](Index i) { return samples[i].at.phi; });
    };
    const auto always = [](Index) { return true; };
    if (spec.table == TableKind::Particles) {
        addKinematics(validation.particles, "");
        table->addFlags("findable", "", always);
        table->addFlags("selected", "", [&](Index i) { return validation.particles[i].selected; });
        table->addFlags("found", "", [&](Index i) { return validation.particles[i].found; });
    } else if (spec.table == TableKind::Collisions) {
        setRows(validation.collisions);
        table->addFlags("visible", "", always);
        table->addNumbers("z_cm", "z (cm)", 4, [&](Index i) { return validation.collisions[i].z; });
        table->addNumbers("particles", "", 0, [&](Index i) { return validation.collisions[i].visibleParticles; });
        table->addFlags("found", "", [&](Index i) { return validation.collisions[i].found; });
    } else if (spec.statistic == Statistic::Share) {
        addKinematics(validation.tracks, "");
        table->addFlags("counted", "", always);
        table->addNames("truth", "", ColumnType::Category, emptyTable(TableKind::Tracks)->column("truth").names,
                        [&](Index i) { return static_cast<int>(validation.tracks[i].kind); });
    } else {
        addKinematics(validation.fits, "true_");
        for (const FitQuantity& quantity : fitQuantities) {
            const auto k = static_cast<std::size_t>(quantity.parameter);
            table->addNumbers(quantity.residualKey(), "", 2,
                              [&](Index i) { return quantity.scale * validation.fits[i].residuals[k]; });
            table->addNumbers(quantity.pullKey(), "", 2, [&](Index i) { return validation.fits[i].pulls[k]; });
        }
    }
    return table;
}

} // namespace

std::vector<std::string> validationPlotTitles() {
    std::vector<std::string> titles;
    for (const char* figure : {"Efficiency", "Fake rate", "Duplicate rate"}) {
        for (const char* variable : {"pT", "η", "φ"})
            titles.push_back(std::string(figure) + " against " + variable);
    }
    for (const FitQuantity& quantity : fitQuantities) {
        for (const char* variable : {"pT", "η"})
            titles.push_back(std::string("Resolution of ") + quantity.name + " against " + variable);
    }
    for (const FitQuantity& quantity : fitQuantities)
        titles.push_back(std::string("Pull of ") + quantity.name);
    titles.insert(titles.end(), {"Vertex efficiency against particles", "Vertex efficiency against z"});
    return titles;
}

Plot validationPlot(std::size_t which, const Validation& current, const Validation* baseline) {
    std::vector<PlotSpec> specs;
    for (const PlotPage& page : standardPages({}))
        specs.insert(specs.end(), page.plots.begin(), page.plots.end());
    const PlotSpec& spec = *std::ranges::find(specs, validationPlotTitles().at(which), &PlotSpec::title);
    std::vector<PlotSource> sources;
    if (baseline)
        sources.push_back({"baseline", SeriesRole::Baseline, {tableFor(spec, *baseline)}});
    sources.push_back({"current", SeriesRole::Current, {tableFor(spec, current)}});
    return makePlot(spec, sources);
}

} // namespace tracklens
