#include "engine/analysis/explain/Remedies.h"

#include "engine/config/ParameterAccess.h"

#include <algorithm>

namespace tracklens {
namespace {

constexpr std::size_t maxLoosening = 4;
constexpr std::size_t maxTightening = 3;
constexpr std::size_t maxContests = 2;

double sizeOf(const Remedy& remedy) {
    double size = 0;
    for (const Change& change : remedy)
        size += change.size();
    return size;
}

/// Of two changes to one value, the larger covers both.
void merge(Remedy& remedy, const Change& change) {
    if (change.from == change.to)
        return;
    const auto same = std::ranges::find_if(
        remedy, [&](const Change& other) { return other.spec == change.spec && other.element == change.element; });
    if (same == remedy.end())
        remedy.push_back(change);
    else if (change.size() > same->size())
        *same = change;
}

void addOnce(std::vector<Remedy>& remedies, const Remedy& remedy) {
    if (!remedy.empty() && std::ranges::count(remedies, remedy) == 0)
        remedies.push_back(remedy);
}

class Adviser {
public:
    Adviser(const Explainer& explainer, std::span<const Index> hits)
        : m_explainer(explainer), m_parameters(explainer.settings().parameters), m_tracks(explainer.result().tracks),
          m_hits(hits) {}

    /// Empty if the path fails nothing, or something that no value can pass.
    Remedy loosening(const Attempt& attempt) const {
        Remedy remedy;
        if (attempt.stage <= LossStage::StartingPair && !admitPairs(attempt.path, remedy))
            return {};
        for (const PlacedCut& cut : attempt.failed) {
            const std::optional<Change> change = loosened(m_parameters, cut.check);
            if (!change)
                return {};
            merge(remedy, *change);
        }
        return remedy;
    }

    void addOthers(const Attempt& attempt, std::vector<Remedy>& remedies) const {
        const auto offer = [&](std::string_view key, double value) {
            if (const Change change = changeOf(m_parameters, key, value); change.from != change.to)
                addOnce(remedies, {change});
        };
        if (attempt.stage == LossStage::Fit)
            offer("useRiemannFit", !m_parameters.fit.useRiemannFit);
        if (attempt.stage == LossStage::Fishbone)
            offer(attempt.track == noIndex ? "earlyFishbone" : "lateFishbone", 0);
        if (attempt.rival == noIndex)
            return;
        if (attempt.stage == LossStage::WrongHit && partTwins(attempt.rival, remedies))
            return offer("earlyFishbone", 0);
        const Verdict verdict = attempt.track == noIndex ? Verdict::Kept : m_tracks[attempt.track].verdict;
        if (verdict == Verdict::DuplicateOnHit) {
            const CutCheck check =
                m_explainer.inspector().checkDuplicates(m_tracks[attempt.track].fit, m_tracks[attempt.rival].fit);
            if (const auto change = tightened(m_parameters, check))
                addOnce(remedies, {*change});
        }
        if (verdict == Verdict::ShorterOnCell)
            spareShorter(attempt, remedies);
        if (verdict == Verdict::HitsTaken &&
            m_parameters.selector.maxSharedHits < findParameter("maxSharedHits").range.max)
            offer("maxSharedHits", m_parameters.selector.maxSharedHits + 1);
        if (verdict == Verdict::TripletOnHit)
            offer("useSimpleTripletCleaner", 0);
        if (verdict == Verdict::DuplicateOnHit || verdict == Verdict::ShorterOnHit || verdict == Verdict::TripletOnHit)
            offer("doSharedHitCut", 0);
        // A rival that won before the fit must not be made at all; a later one may fail a quality cut.
        const bool rivalWasJudged = attempt.track != noIndex && verdict != Verdict::ShorterOnCell;
        separate(attempt, rivalWasJudged, remedies);
    }

private:
    /// Adds what makes the path long enough, its pairs built and its first pair a start. False if nothing does.
    bool admitPairs(const std::vector<Index>& path, Remedy& remedy) const {
        if (path.size() < 3)
            return false;
        const auto admit = [&](PairUse use) {
            if (use == PairUse::TripletMode || use == PairUse::JumpingForward)
                merge(remedy, changeOf(m_parameters, "minHitsPerNtuplet", 3));
            if (use == PairUse::JumpingForward)
                merge(remedy, changeOf(m_parameters, "includeJumpingForwardDoublets", 1));
        };
        if (std::ssize(path) < m_parameters.ntuplets.minHits)
            merge(remedy, changeOf(m_parameters, "minHitsPerNtuplet", static_cast<double>(path.size())));
        for (std::size_t k = 1; k < path.size(); ++k) {
            const Index id = m_explainer.anyPairOf(path[k - 1], path[k]);
            if (id == noIndex)
                return false;
            const LayerPair& pair = m_explainer.event()->detector->pairs[id];
            admit(pair.built);
            merge(remedy, changeOf(m_parameters, "pairBuilt", 1, id));
            if (k == 1) {
                admit(pair.starts);
                merge(remedy, changeOf(m_parameters, "pairStarts", 1, id));
            }
        }
        return true;
    }

    void spareShorter(const Attempt& attempt, std::vector<Remedy>& remedies) const {
        const std::vector<Index> longer = m_explainer.pathOf(attempt.rival);
        for (const CutCheck& check : m_explainer.inspector().checkEarlyDuplicate(std::span(attempt.path).last<3>(),
                                                                                 std::span(longer).last<3>())) {
            if (const auto change = tightened(m_parameters, check))
                addOnce(remedies, {*change});
        }
    }

    /// Keeps the fishbone from adding a wrong hit to the track. False if it added none.
    bool partTwins(Index track, std::vector<Remedy>& remedies) const {
        const std::span<const Index> hits = m_explainer.result().hitsOf(m_tracks[track]);
        const std::vector<Index> path = m_explainer.pathOf(track);
        bool found = false;
        // An added hit follows the inner hit of its cell.
        for (std::size_t k = 1; k + 1 < hits.size(); ++k) {
            if (std::ranges::count(path, hits[k]) > 0 || std::ranges::count(m_hits, hits[k]) > 0)
                continue;
            found = true;
            if (const auto change = loosened(m_parameters, m_explainer.twinCheck(hits[k - 1], hits[k], hits[k + 1])))
                addOnce(remedies, {*change});
        }
        return found;
    }

    void separate(const Attempt& attempt, bool rivalWasJudged, std::vector<Remedy>& remedies) const {
        const std::vector<PlacedCut> own = m_explainer.cutsAlong(attempt.path, attempt.track);
        const std::vector<Index> rivalPath = m_explainer.pathOf(attempt.rival);
        std::vector<Remedy> options;
        for (const PlacedCut& cut : m_explainer.cutsAlong(rivalPath, rivalWasJudged ? attempt.rival : noIndex)) {
            const std::optional<Change> change = cut.check.passed ? tightened(m_parameters, cut.check) : std::nullopt;
            const auto wouldFail = [&](const PlacedCut& mine) {
                const CutCheck& check = mine.check;
                return check.key == cut.check.key && check.element == cut.check.element &&
                       (check.isUpperLimit ? check.value > change->to : check.value < change->to);
            };
            if (change && std::ranges::none_of(own, wouldFail))
                addOnce(options, {*change});
        }
        std::ranges::stable_sort(options, {}, sizeOf);
        options.resize(std::min(options.size(), maxTightening));
        for (const Remedy& option : options)
            addOnce(remedies, option);
    }

    const Explainer& m_explainer;
    const Parameters& m_parameters;
    const std::vector<Track>& m_tracks;
    std::span<const Index> m_hits;
};

} // namespace

Remedies remediesFor(const Explainer& explainer, std::span<const Index> hits) {
    const std::vector<Attempt> attempts = explainer.attempts(hits);
    if (attempts.front().stage == LossStage::Found)
        return {};
    const Adviser adviser(explainer, hits);
    Remedies remedies;
    std::vector<Remedy> ofOtherPaths;
    std::size_t contests = 0;
    for (const Attempt& attempt : attempts) {
        if (Remedy remedy = adviser.loosening(attempt); !remedy.empty())
            (&attempt == &attempts.front() ? remedies.loosening : ofOtherPaths).push_back(std::move(remedy));
        const bool wasRemoved = attempt.stage >= LossStage::Fishbone && attempt.stage != LossStage::Quality;
        if (wasRemoved && !attempt.rivalIsOwn && contests++ < maxContests)
            adviser.addOthers(attempt, remedies.others);
    }
    std::ranges::stable_sort(ofOtherPaths, {}, sizeOf);
    for (const Remedy& remedy : ofOtherPaths) {
        if (remedies.loosening.size() < maxLoosening)
            addOnce(remedies.loosening, remedy);
    }
    return remedies;
}

} // namespace tracklens
