#include "engine/tuning/Search.h"

#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens {

void validate(const SearchPlan& plan) {
    validate(plan.cuts);
    validate(plan.selection);
    if (plan.cuts.size() > maxTunedCuts)
        throw Error(concat("a search varies at most ", maxTunedCuts, " numbers, not ", plan.cuts.size()));
    if (plan.objectives.empty())
        throw Error("a search needs an objective");
    for (const Objective objective : plan.objectives) {
        if (std::ranges::count(plan.objectives, objective) > 1)
            throw Error(concat("the objective ", objectiveName(objective), " is named twice"));
    }
    if (plan.population < minPopulation || plan.population > maxPopulation)
        throw Error(concat("the population must be from ", minPopulation, " to ", maxPopulation));
    if (!(plan.holdOut >= 0 && plan.holdOut < 1))
        throw Error(concat("the share of held-out events must be from 0 to below 1, not ", plan.holdOut));
    if (!(plan.minEfficiency >= 0 && plan.minEfficiency <= 1 && plan.maxFakes >= 0 && plan.maxFakes <= 1))
        throw Error("the bounds on efficiency and fakes must be from 0 to 1");
}

double Search::violationOf(const Measurement& measurement) const {
    if (measurement.failed())
        return HUGE_VAL;
    return std::max(plan.minEfficiency - measurement.score.efficiency().value(), 0.0) +
           std::max(costOf(measurement, Objective::Fakes) - plan.maxFakes, 0.0);
}

std::size_t heldOutCount(const SearchPlan& plan, std::size_t eventCount) {
    if (plan.holdOut <= 0 || eventCount < 2)
        return 0;
    return std::clamp<std::size_t>(std::lround(plan.holdOut * eventCount), 1, eventCount - 1);
}

std::string formatFrontCsv(const Search& search) {
    const std::vector<VariedCut>& cuts = search.plan.cuts;
    std::vector<std::string> fields;
    fields.reserve(cuts.size());
    for (const VariedCut& cut : cuts)
        fields.push_back(cut.name());
    std::string text = csvLine({{"trial"}, measurementColumns(), measurementColumns("held_out_"), fields});
    for (const Trial& trial : search.front) {
        for (std::size_t k = 0; k < cuts.size(); ++k)
            fields[k] = cuts[k].formatted(trial.values[k]);
        text += csvLine(
            {{std::to_string(trial.number)}, measurementFields(trial.tuned), measurementFields(trial.heldOut), fields});
    }
    return text;
}

} // namespace tracklens
