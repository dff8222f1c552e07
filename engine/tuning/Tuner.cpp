#include "engine/tuning/Tuner.h"

#include "engine/io/text/Strings.h"
#include "engine/tuning/NsgaOperators.h"
#include "engine/tuning/Pareto.h"

#include <algorithm>
#include <chrono>

namespace tracklens {
namespace {

/// A longer front is thinned where it is densest.
constexpr std::size_t maxFrontSize = 200;

} // namespace

Tuner::Tuner(Testbed testbed, Search search, const std::stop_token& stop) : m_search(std::move(search)) {
    const SearchPlan& plan = m_search.plan;
    validate(plan);
    const EventList events = std::move(testbed.events);
    validate(events);
    testbed.events = {};
    testbed.settings.parameters = plan.start;
    testbed.selection = plan.selection;

    Testbed heldOut = testbed;
    std::vector<std::string> names;
    const std::size_t held = heldOutCount(plan, events.size());
    for (std::size_t k = 0; k < events.size(); ++k) {
        (isHeldOut(k, held, events.size()) ? heldOut : testbed).events.push_back(events[k]);
        names.push_back(events[k]->name);
    }
    // A saved search holds its names as printable() leaves them.
    if (m_search.generations > 0 && !std::ranges::equal(names, m_search.eventNames, {}, printable, printable))
        throw Error(concat("the search was begun on other events: ", m_search.eventNames.size(), " of them, ",
                           excerpt(joined(m_search.eventNames))));
    m_search.eventNames = std::move(names);
    m_tunedOn.emplace(std::move(testbed), plan.cuts);
    if (held > 0)
        m_heldOut.emplace(std::move(heldOut), plan.cuts);
    measureStart(stop);
}

void Tuner::measureStart(const std::stop_token& stop) {
    Trial start;
    start.tuned = m_tunedOn->measure({&start.values, 1}, stop).front();
    if (start.tuned.failed())
        throw Error("the starting cuts cannot be run. " + start.tuned.failure);
    if (start.tuned.score.particles == 0)
        throw Error("no particle of these events passes the truth selection, so there is no efficiency to tune");
    measureHeldOut({&start, 1}, stop);
    const Trial& before = m_search.start;
    const auto differs = [&](std::uint64_t Score::* count) {
        return start.tuned.score.*count != before.tuned.score.*count ||
               start.heldOut.score.*count != before.heldOut.score.*count;
    };
    if (m_search.generations > 0 && std::ranges::any_of(scoreCounts, differs))
        throw Error("the starting cuts no longer give the figures they gave when the search began: the events, the "
                    "detector, the field, the beam spot or the version of TrackLens have changed");
    m_search.start = std::move(start);
}

void Tuner::measureHeldOut(std::span<Trial> trials, const std::stop_token& stop) {
    std::vector<Trial*> unmeasured;
    std::vector<CutValues> values;
    for (Trial& trial : trials) {
        if (m_heldOut && trial.heldOut.score.events == 0 && !trial.heldOut.failed()) {
            unmeasured.push_back(&trial);
            values.push_back(trial.values);
        }
    }
    if (unmeasured.empty())
        return;
    const std::vector<Measurement> measurements = m_heldOut->measure(values, stop);
    for (std::size_t k = 0; k < unmeasured.size(); ++k)
        unmeasured[k]->heldOut = measurements[k];
}

std::vector<Trial> Tuner::survivors(std::vector<Trial> known, const std::vector<Trial>& fresh, std::size_t count,
                                    bool frontOnly) const {
    known.insert(known.end(), fresh.begin(), fresh.end());
    std::vector<Fitness> fitness(known.size());
    for (std::size_t k = 0; k < known.size(); ++k) {
        for (const Objective objective : m_search.plan.objectives)
            fitness[k].costs.push_back(costOf(known[k].tuned, objective));
        fitness[k].violation = m_search.violationOf(known[k].tuned);
    }
    std::vector<Trial> best;
    for (const std::vector<std::size_t>& layer : paretoLayers(fitness)) {
        for (const std::size_t k : layer) {
            if (best.size() < count && !(frontOnly && known[k].tuned.failed()))
                best.push_back(std::move(known[k]));
        }
        if (frontOnly)
            break;
    }
    return best;
}

void Tuner::advance(const std::stop_token& stop) {
    const auto began = std::chrono::steady_clock::now();
    const SearchPlan& plan = m_search.plan;
    std::vector<CutValues> parents;
    parents.reserve(plan.population);
    for (const Trial& trial : m_search.population)
        parents.push_back(trial.values);
    NsgaOperators operators(plan.cuts, plan.seed, m_search.generations);
    const std::vector<CutValues> values = parents.empty() ? operators.founders(plan.start, plan.population)
                                                          : operators.children(parents, plan.population);

    const std::vector<Measurement> measurements = m_tunedOn->measure(values, stop);
    std::vector<Trial> fresh;
    fresh.reserve(values.size());
    for (std::size_t k = 0; k < values.size(); ++k)
        fresh.push_back({m_search.trialCount() + k + 1, values[k], measurements[k], {}});
    std::vector<Trial> front = survivors(m_search.front, fresh, maxFrontSize, true);
    std::ranges::stable_sort(front, std::greater{},
                             [&](const Trial& trial) { return costOf(trial.tuned, plan.objectives.front()); });
    measureHeldOut(front, stop);

    m_search.population = survivors(m_search.population, fresh, plan.population, false);
    m_search.front = std::move(front);
    ++m_search.generations;
    m_trialsRun += fresh.size();
    m_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

} // namespace tracklens
