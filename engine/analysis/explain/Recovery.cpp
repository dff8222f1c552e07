#include "engine/analysis/explain/Recovery.h"

#include "engine/analysis/Comparison.h"
#include "engine/analysis/explain/Remedies.h"

#include <algorithm>
#include <format>
#include <utility>

namespace tracklens {
namespace {

/// The most rounds of changes on top of each other, and the most runs for one particle.
constexpr int maxRounds = 4;
constexpr int maxRuns = 32;
/// The runs that the rounds behind one remedy may take, so that the remedies after it are tried too.
constexpr int maxRunsBehindRemedy = 7;
/// In choosing between remedies, a lost particle weighs as much as this many fakes.
constexpr double fakesPerParticle = 30;

class RecoverySearch {
public:
    RecoverySearch(const Explainer& start, std::span<const Index> hits,
                   const std::function<std::shared_ptr<const Result>(const Settings&)>& run,
                   const std::function<double(const Recovery&)>& harmOf)
        : m_start(start), m_hits(hits), m_run(run), m_harmOf(harmOf) {}

    std::optional<Recovery> run() {
        std::optional<Recovery> recovery = improve(m_start, 1, maxRuns);
        return recovery ? recovery : m_firstLoosening;
    }

private:
    std::optional<Recovery> improve(const Explainer& state, int round, int lastRun) {
        const Remedies remedies = remediesFor(state, m_hits);
        for (const Remedy& remedy : remedies.loosening) {
            if (auto recovery = follow(state, remedy, round, lastRun, true))
                return recovery;
        }
        std::optional<Recovery> gentlest;
        std::optional<double> leastHarm; // measured only once there is a choice, as it may take a run
        for (const Remedy& remedy : remedies.others) {
            std::optional<Recovery> recovery = follow(state, remedy, round, gentlest ? m_runs + 1 : lastRun, false);
            if (!recovery)
                continue;
            if (gentlest) {
                if (!leastHarm)
                    leastHarm = m_harmOf(*gentlest);
                const double harm = m_harmOf(*recovery);
                if (harm >= *leastHarm)
                    continue;
                leastHarm = harm;
            }
            gentlest = std::move(recovery);
        }
        return gentlest;
    }

    std::optional<Recovery> follow(const Explainer& state, const Remedy& remedy, int round, int lastRun, bool loosens) {
        if (m_runs >= lastRun)
            return {};
        ++m_runs;
        Settings settings = state.settings();
        settings.parameters = withChanges(settings.parameters, remedy);
        Recovery recovery{changesBetween(m_start.settings().parameters, settings.parameters), false, m_run(settings)};
        if (loosens && !m_firstLoosening && round == 1 && !m_start.attempts(m_hits).front().failed.empty())
            m_firstLoosening = recovery;
        if (!recovery.result)
            return {};
        const Explainer next(m_start.event(), settings, recovery.result, m_start.rule());
        recovery.confirmed = next.attempts(m_hits).front().stage == LossStage::Found;
        if (recovery.confirmed)
            return recovery;
        if (round == maxRounds)
            return {};
        return improve(next, round + 1, std::min(lastRun, m_runs + maxRunsBehindRemedy));
    }

    const Explainer& m_start;
    std::span<const Index> m_hits;
    const std::function<std::shared_ptr<const Result>(const Settings&)>& m_run;
    const std::function<double(const Recovery&)>& m_harmOf;
    int m_runs = 0;
    std::optional<Recovery> m_firstLoosening;
};

std::string signedCount(std::uint64_t before, std::uint64_t after, std::string_view noun) {
    const std::uint64_t size = after > before ? after - before : before - after;
    return std::format("{}{} {}{}", after < before ? "−" : "+", size, noun, size == 1 ? "" : "s");
}

} // namespace

std::shared_ptr<const Result> Trials::run(const std::shared_ptr<const Event>& event, const Settings& settings,
                                          const std::stop_token& stop) {
    if (std::exchange(m_event, event) != event)
        m_recent.clear();
    return m_recent.get(settings, [&] {
        return std::make_shared<const Result>(m_pipeline->run(event, settings, {.withGraph = true, .stop = stop}));
    });
}

std::optional<Recovery> findRecovery(const Explainer& explainer, std::span<const Index> hits, Trials& trials,
                                     const PreparedTruth* truth, const std::stop_token& stop) {
    const auto run = [&](const Settings& settings) -> std::shared_ptr<const Result> {
        try {
            return trials.run(explainer.event(), settings, stop);
        } catch (const BudgetExceeded&) {
            return nullptr;
        }
    };
    return findRecovery(explainer, hits, run, [&](const Recovery& recovery) {
        return harmBetween(explainer.result(), *recovery.result, truth, explainer.rule().minQuality);
    });
}

std::optional<Recovery> findRecovery(const Explainer& explainer, std::span<const Index> hits,
                                     const std::function<std::shared_ptr<const Result>(const Settings&)>& run,
                                     const std::function<double(const Recovery&)>& harmOf) {
    return RecoverySearch(explainer, hits, run, harmOf).run();
}

double harmBetween(const Result& before, const Result& after, const PreparedTruth* truth, Quality minQuality) {
    if (truth) {
        const Score score = truth->score(after);
        return static_cast<double>(score.fakes + score.duplicates) -
               fakesPerParticle * static_cast<double>(score.particlesFound);
    }
    const TrackDifference difference = compareTracks(before, after, minQuality);
    return static_cast<double>(difference.gained.size() + difference.lost.size());
}

std::string costText(const Score& before, const Score& after) {
    std::string text = signedCount(before.particlesFound, after.particlesFound, "particle") + ", " +
                       signedCount(before.fakes, after.fakes, "fake");
    if (before.duplicates != after.duplicates)
        text += ", " + signedCount(before.duplicates, after.duplicates, "duplicate");
    return text;
}

} // namespace tracklens
