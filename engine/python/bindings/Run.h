#pragma once

#include "engine/analysis/explain/Explainer.h"
#include "engine/analysis/tables/DataTable.h"
#include "engine/analysis/tables/TableKind.h"
#include "engine/python/bindings/Events.h"

namespace tracklens::python {

/// One event under one set of settings, with its result once it has one. All functions throw Error or Cancelled.
struct Run {
    /// `assignments` are KEY=VALUE, applied after the options' own.
    Run(std::shared_ptr<const OpenEvent> openEvent, std::shared_ptr<const Options> usedOptions,
        const std::vector<std::string>& assignments, const std::stop_token& stop);

    std::shared_ptr<const PreparedTruth> truth() const { return open->truth(settings.beamSpot, options->selection()); }

    /// Particles are explained by another run on `pipeline`, with the cells. `filter` is a text of Filter.h.
    std::pair<DataTable, std::vector<char>> table(TableKind kind, bool withAll, const std::string& filter,
                                                  Pipeline& pipeline, const std::stop_token& stop) const;

    /// A JSON array as of `explain --json`: of one particle, or of those that are selected.
    std::string explain(std::optional<std::uint64_t> id, bool withRecovery, Pipeline& pipeline,
                        const std::stop_token& stop) const;

    std::shared_ptr<const OpenEvent> open;
    std::shared_ptr<const Options> options;
    std::shared_ptr<const Sample> sample;
    Settings settings;
    Result result;

private:
    Explainer explainer(Pipeline& pipeline, const std::stop_token& stop) const;
};

} // namespace tracklens::python
