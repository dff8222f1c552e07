#include "engine/tuning/Review.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/text/Strings.h"

#include <algorithm>
#include <format>

namespace tracklens {
namespace {

constexpr double softPtShare = 1.0 / 3;

/// False if its elements start with different values, to which one value cannot go back.
bool startsAtOneValue(const VariedCut& cut, const Parameters& start) {
    return std::ranges::all_of(cut.elements,
                               [&](Index element) { return cut.spec->get(start)[element] == cut.valueIn(start); });
}

Review reviewOne(TrialRunner& runner, const SearchPlan& plan, const CutValues& values, Score& score,
                 const std::stop_token& stop) {
    const auto without = [&](CutValues others, std::size_t cut) {
        others[cut] = plan.cuts[cut].valueIn(plan.start);
        return others;
    };
    std::vector<std::size_t> changed;
    std::vector<CutValues> variants{values};
    for (std::size_t cut = 0; cut < plan.cuts.size(); ++cut) {
        if (startsAtOneValue(plan.cuts[cut], plan.start) && without(values, cut) != values) {
            changed.push_back(cut);
            variants.push_back(without(values, cut));
        }
    }
    const std::vector<Measurement> measured = runner.measure(variants, stop);
    score = measured[0].score;
    const auto isSame = [&](const CutValues& other) { return runner.measure({&other, 1}, stop)[0].score == score; };
    // A change that alters no count may still save time.
    const bool isForTime = std::ranges::count(plan.objectives, Objective::Time) > 0;
    CutValues lean = values;
    for (std::size_t k = 0; k < changed.size(); ++k)
        lean = !isForTime && measured[k + 1].score == score ? without(lean, changed[k]) : lean;
    // Two changes may each make the other needless; then they are taken back one by one.
    const bool allGo = lean == values || isSame(lean);
    Review review{allGo ? lean : values, {}, {}, {}};
    for (std::size_t k = 0; k < changed.size(); ++k) {
        const Measurement& other = measured[k + 1];
        if (!isForTime && other.score == score && (allGo || isSame(without(review.values, changed[k]))))
            review.values = without(review.values, changed[k]);
        else if (!other.failed())
            review.contributions.push_back({changed[k], score.efficiency().value() - other.score.efficiency().value(),
                                            measured[0].badTrackRate().value() - other.badTrackRate().value()});
    }
    std::ranges::stable_sort(review.contributions, std::greater{},
                             [](const Contribution& each) { return std::abs(each.efficiency) + std::abs(each.fakes); });
    return review;
}

} // namespace

std::string Review::warning(const SearchPlan& plan) const {
    if (soft.whole == 0 || soft.value() > softAtStart.value() - 0.01)
        return {};
    return std::format(
        "The efficiency from {:.2g} to {:.3g} GeV, which the search does not score, falls from {:.1f} to {:.1f} %.",
        softPtShare * plan.selection.minPt, plan.selection.minPt, 100 * softAtStart.value(), 100 * soft.value());
}

std::vector<Review> reviewTrials(Testbed testbed, const SearchPlan& plan, std::span<const Trial> trials,
                                 const std::stop_token& stop) {
    testbed.settings.parameters = plan.start;
    testbed.selection = plan.selection;
    std::vector<Review> reviews;
    std::vector<CutValues> values(1); // the start comes first
    std::vector<Score> scores;
    {
        TrialRunner runner(testbed, plan.cuts);
        scores.push_back(runner.measure(values, stop)[0].score);
        for (const Trial& trial : trials) {
            reviews.push_back(reviewOne(runner, plan, trial.values, scores.emplace_back(), stop));
            values.push_back(reviews.back().values);
        }
    }
    testbed.selection.minPt *= softPtShare;
    const std::vector<Measurement> wider = TrialRunner(testbed, plan.cuts).measure(values, stop);
    const auto softOf = [&](std::size_t k) {
        return wider[k].failed() ? Share()
                                 : Share{wider[k].score.particlesFound - scores[k].particlesFound,
                                         wider[k].score.particles - scores[k].particles};
    };
    for (std::size_t k = 0; k < reviews.size(); ++k) {
        reviews[k].softAtStart = softOf(0);
        reviews[k].soft = softOf(k + 1);
    }
    return reviews;
}

std::vector<std::string> contributionLines(const SearchPlan& plan, const Review& review) {
    std::vector<std::string> lines;
    for (const auto& [index, efficiency, fakes] : review.contributions) {
        const VariedCut& cut = plan.cuts[index];
        lines.push_back(std::format("{} {} → {}: efficiency {:+.2f} %, fakes {:+.2f} %", cut.name(),
                                    cut.formatted(cut.valueIn(plan.start)), cut.formatted(review.values[index]),
                                    100 * efficiency, 100 * fakes));
    }
    return lines;
}

std::vector<std::string> dropSwitchedOffCuts(SearchPlan& plan) {
    std::vector<std::string> lines;
    const std::vector<VariedCut> all = plan.cuts;
    std::erase_if(plan.cuts, [&](const VariedCut& cut) {
        const ParameterSpec* against = switchAgainst(*cut.spec, plan.start);
        if (!against || std::ranges::count(all, against, &VariedCut::spec) > 0)
            return false;
        lines.push_back(concat(cut.name(), " is left alone, as ", against->key, " switches it off"));
        return true;
    });
    if (plan.cuts.empty() && !lines.empty())
        throw Error("no cut is left to be varied: " + joined(lines, "; "));
    return lines;
}

} // namespace tracklens
