#include "engine/analysis/explain/Recoverer.h"

#include <algorithm>
#include <numbers>
#include <set>

namespace tracklens {
namespace {

/// With fewer cells, runs of the whole event are quick enough.
constexpr std::uint64_t crowdedCells = 500'000;
/// In radians: the half width of the widest sector that saves time, and of that in which remedies are weighed.
constexpr double widestSector = std::numbers::pi / 4;
constexpr double sampleSector = std::numbers::pi / 12;
/// The outcomes of a sector that are tried on the whole event.
constexpr std::size_t mostProposals = 3;
/// Each search after the first repeats most runs of the one before.
constexpr std::size_t mostSectorResults = 64;

std::string textOf(const std::vector<Change>& changes) {
    std::string text;
    for (const Change& change : changes)
        text += change.key() + '=' + change.valueText() + ' ';
    return text;
}

bool hasTrackOf(const Result& result, std::span<const Index> hits, const MatchRule& rule) {
    const auto isOwn = [&](Index hit) { return std::ranges::count(hits, hit) > 0; };
    return std::ranges::any_of(result.tracks, [&](const Track& track) {
        return track.quality >= rule.minQuality &&
               rule.accepts(std::ranges::count_if(result.hitsOf(track), isOwn), track.hitCount);
    });
}

} // namespace

Recoverer::Recoverer(const Explainer& explainer, Trials& trials, const PreparedTruth* truth, std::stop_token stop)
    : m_explainer(explainer), m_trials(trials), m_truth(truth), m_stop(std::move(stop)) {}

std::optional<Recovery> Recoverer::find(std::span<const Index> hits) {
    // A score draws on the tracks all round the beam.
    const bool usesSectors = !hits.empty() && m_explainer.result().stage(Stage::Cells).count > crowdedCells &&
                             !m_explainer.settings().parameters.selector.use;
    try {
        if (std::optional<Recovery> recovery; usesSectors && searchSector(hits, recovery))
            return recovery;
    } catch (const BudgetExceeded&) { // NOLINT(bugprone-empty-catch): the search below passes over such a remedy
    }
    return findRecovery(m_explainer, hits, m_trials, m_truth, m_stop);
}

bool Recoverer::searchSector(std::span<const Index> hits, std::optional<Recovery>& recovery) {
    const Sector::Range range = Sector::rangeAround(m_explainer, hits);
    if (range.halfWidth > widestSector)
        return false;
    const Sector sector(m_explainer, range, m_sectorPipeline);
    const Settings& start = m_explainer.settings();
    RecentResults results(mostSectorResults);
    std::set<std::string> refuted; // changes that bring the particle back in the sector alone
    const auto run = [&](const Settings& settings) -> std::shared_ptr<const Result> {
        if (refuted.contains(textOf(changesBetween(start.parameters, settings.parameters))))
            return nullptr;
        return results.get(settings, [&] { return sector.run(settings, {.withGraph = true, .stop = m_stop}); });
    };
    const Explainer local(sector.event(), start, run(start), m_explainer.rule());
    const std::vector<Index> own = sector.ownHits(hits);
    if (local.attempts(own).front().stage == LossStage::Found)
        return false;
    for (std::size_t proposal = 0; proposal < mostProposals; ++proposal) {
        recovery = findRecovery(local, own, run, [this](const Recovery& found) { return harmInSample(found.changes); });
        const bool isFoundInSector = recovery && recovery->confirmed;
        // A sector that has once been wrong cannot tell that nothing helps.
        if (!isFoundInSector && proposal > 0)
            return false;
        if (!recovery)
            return true;
        recovery->result = runWhole(recovery->changes);
        recovery->confirmed = hasTrackOf(*recovery->result, hits, m_explainer.rule());
        if (recovery->confirmed || !isFoundInSector)
            return true;
        refuted.insert(textOf(recovery->changes));
    }
    return false;
}

double Recoverer::harmInSample(const std::vector<Change>& changes) {
    const Quality minQuality = m_explainer.rule().minQuality;
    const RunOptions options{.minQuality = minQuality, .stop = m_stop};
    if (!m_sampleBefore) {
        m_sample.emplace(m_explainer, Sector::Range{0, sampleSector}, m_samplePipeline);
        if (m_truth && m_sample->event()->hasTruth())
            m_sampleTruth.emplace(m_sample->event(), m_truth->beamSpot(), m_truth->selection());
        m_sampleBefore = m_sample->run(m_explainer.settings(), options);
    }
    const std::string text = textOf(changes);
    if (!m_harms.contains(text)) {
        const std::shared_ptr<const Result> after = m_sample->run(settingsWith(changes), options);
        m_harms[text] = harmBetween(*m_sampleBefore, *after, m_sampleTruth ? &*m_sampleTruth : nullptr, minQuality);
    }
    return m_harms[text];
}

std::shared_ptr<const Result> Recoverer::runWhole(const std::vector<Change>& changes) {
    const Settings settings = settingsWith(changes);
    const RunOptions options{.minQuality = m_explainer.rule().minQuality, .stop = m_stop};
    const auto run = [&] {
        return std::make_shared<const Result>(m_trials.pipeline().run(m_explainer.event(), settings, options));
    };
    // Only single changes come up again.
    return changes.size() == 1 ? m_wholeResults.get(settings, run) : run();
}

Settings Recoverer::settingsWith(const std::vector<Change>& changes) const {
    Settings settings = m_explainer.settings();
    settings.parameters = withChanges(settings.parameters, changes);
    settings.parameters.quality.doStats = false;
    return settings;
}

} // namespace tracklens
