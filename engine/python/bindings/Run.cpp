#include "engine/python/bindings/Run.h"

#include "engine/analysis/explain/Recoverer.h"
#include "engine/analysis/tables/Filter.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "engine/cli/ParticleReport.h"
#include "engine/config/ParameterAccess.h"

namespace tracklens::python {

Run::Run(std::shared_ptr<const OpenEvent> openEvent, std::shared_ptr<const Options> usedOptions,
         const std::vector<std::string>& assignments, const std::stop_token& stop)
    : open(std::move(openEvent)), options(std::move(usedOptions)), sample(open->sample(*options, stop)),
      settings(sample->settings) {
    for (const std::string& assignment : assignments)
        applyAssignment(settings.parameters, assignment);
}

Explainer Run::explainer(Pipeline& pipeline, const std::stop_token& stop) const {
    const auto whole =
        std::make_shared<Result>(pipeline.run(open->event(), settings, {.withGraph = true, .stop = stop}));
    return {open->event(), settings, whole, options->selection().match};
}

std::pair<DataTable, std::vector<char>> Run::table(TableKind kind, bool withAll, const std::string& filter,
                                                   Pipeline& pipeline, const std::stop_token& stop) const {
    TableInput input{open->event().get(), &settings, &result, options->selection().match.minQuality};
    std::shared_ptr<const PreparedTruth> prepared;
    Matching matching;
    std::vector<Fate> losses;
    if (open->event()->hasTruth() || kind == TableKind::Particles || kind == TableKind::Collisions) {
        input.truth = (prepared = truth()).get();
        input.matching = &(matching = prepared->match(result));
        if (kind == TableKind::Particles && !result.imported)
            input.losses = losses = explainLosses(explainer(pipeline, stop), *prepared, matching);
    }
    DataTable made = makeTable(kind, input, withAll ? TableRows::All : TableRows::Selected);
    std::vector<char> passes = Filter(filter).rowsOf(made);
    return {std::move(made), std::move(passes)};
}

std::string Run::explain(std::optional<std::uint64_t> id, bool withRecovery, Pipeline& pipeline,
                         const std::stop_token& stop) const {
    if (result.imported)
        throw Error("only our own reconstruction can be explained, not another tracker's tracks");
    const std::shared_ptr<const PreparedTruth> prepared = truth();
    const Explainer reasons = explainer(pipeline, stop);
    const Score score = prepared->score(reasons.result());
    const std::vector<Particle>& particles = open->event()->truth.particles;
    Trials trials(pipeline);
    Recoverer recoverer(reasons, trials, prepared.get(), stop);
    Json objects = Json::array();
    for (Index particle = 0; particle < particles.size(); ++particle) {
        if (id ? particles[particle].id != *id : !prepared->facts(particle).selected)
            continue;
        if (stop.stop_requested())
            throw Cancelled();
        const std::span<const Index> hits = prepared->hitsOf(particle);
        ParticleReport report{*prepared, particle, reasons.explain(hits), {}, score, sample->findings};
        if (withRecovery && !report.explanation.found())
            report.recovery = recoverer.find(hits);
        objects.push_back(toJson(report));
    }
    return jsonText(objects);
}

} // namespace tracklens::python
