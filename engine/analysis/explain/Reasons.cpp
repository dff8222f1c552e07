// Puts an attempt into words.

#include "engine/analysis/explain/Explainer.h"
#include "engine/analysis/explain/ScoreParts.h"
#include "engine/model/Mask.h"

#include <algorithm>
#include <format>

namespace tracklens {
namespace {

struct Wording {
    std::string cause;
    std::string reason;
};

class Writer {
public:
    Writer(const Explainer& explainer, std::span<const Index> hits)
        : m_explainer(explainer), m_event(*explainer.event()), m_tracks(explainer.result().tracks), m_hits(hits) {}

    Wording word(const Attempt& attempt) const {
        switch (attempt.stage) {
        case LossStage::Layers:
            return tooFewLayers(attempt);
        case LossStage::LayerPair:
            return noPair(attempt);
        case LossStage::StartingPair:
            return {"no starting pair", std::format("Its path {} begins with a pair from which no track may start.",
                                                    layerNames(m_event, attempt.path))};
        case LossStage::Cell:
        case LossStage::Link:
        case LossStage::Quality:
            return failedCuts(attempt);
        case LossStage::Fishbone:
            return fishbone(attempt);
        case LossStage::WrongHit:
            return wrongHit(attempt);
        case LossStage::Fit:
            return {"fit failed", std::format("The hits of its n-tuplet {} define no helix.", attempt.track)};
        case LossStage::Cleaning:
            return cleaning(attempt);
        case LossStage::Found:
            break;
        }
        return {"found",
                std::format("Found as track {}, through {}.", attempt.track, layerNames(m_event, attempt.path))};
    }

private:
    int minLayers() const { return m_explainer.settings().parameters.ntuplets.minHits; }
    bool isOwn(Index hit) const { return std::ranges::count(m_hits, hit) > 0; }

    Wording tooFewLayers(const Attempt& attempt) const {
        const std::size_t count = attempt.path.size();
        if (count == 0)
            return {"fewer than 3 layers", "It has no hit on a layer that is reconstructed."};
        return {count >= 3 ? "minHitsPerNtuplet" : "fewer than 3 layers",
                std::format("It has hits on {} {} ({}), and minHitsPerNtuplet is {}.", count,
                            count == 1 ? "layer" : "layers", layerNames(m_event, attempt.path), minLayers())};
    }

    Wording noPair(const Attempt& attempt) const {
        const std::span<const Index> gap = m_explainer.firstGapIn(attempt.path);
        std::string reason =
            std::format("Its hits ({}) make no path of {} layers", layerNames(m_event, attempt.path), minLayers());
        if (!gap.empty()) {
            const bool exists = m_explainer.anyPairOf(gap[0], gap[1]) != noIndex;
            reason += std::format(": the pair {} {}", layerNames(m_event, gap),
                                  exists ? "is not built under these settings" : "is not among the detector's");
        }
        return {"no layer pair", reason + "."};
    }

    Wording failedCuts(const Attempt& attempt) const {
        if (attempt.failed.empty())
            return {"quality cut", std::format("Its track {} fails a quality cut.", attempt.track)};
        std::string reason;
        for (const PlacedCut& cut : attempt.failed)
            reason += (reason.empty() ? "Its " : " Its ") + cutText(m_event, cut) + ".";
        if (attempt.failed.front().check.key == "minScore")
            reason += scoreSentence(attempt.track);
        return {std::string(attempt.failed.front().check.key), reason};
    }

    std::string scoreSentence(Index track) const {
        const std::string parts =
            scorePartsText(scorePartsOf(m_explainer.result(), track, m_explainer.settings().parameters));
        return parts.empty() ? "" : " Its score is " + parts + ".";
    }

    Wording fishbone(const Attempt& attempt) const {
        if (attempt.track != noIndex)
            return {"lateFishbone", std::format("The late fishbone killed a cell of its track {}.", attempt.track)};
        if (attempt.twinHit == noIndex)
            return {"fishboneCut", "The fishbone killed one of its cells in favour of a twin."};
        const PlacedCut& cut = attempt.failed.front();
        return {std::string(cut.check.key),
                std::format("The fishbone killed its cell {} in favour of the twin from hit {}, {}. {}: {} {}.",
                            layerNames(m_event, cut.hits), m_event.hitIds[attempt.twinHit],
                            isOwn(attempt.twinHit) ? "its own, which leads to no track" : "which is not its own",
                            keyOf(cut.check.key, cut.check.element), cut.check.what, comparisonText(cut.check))};
    }

    Wording wrongHit(const Attempt& attempt) const {
        const std::span<const Index> hits = m_explainer.result().hitsOf(m_tracks[attempt.rival]);
        const std::vector<Index> path = m_explainer.pathOf(attempt.rival);
        std::string others;
        std::size_t own = 0;
        bool isContinued = false;
        for (const Index hit : hits) {
            if (isOwn(hit)) {
                ++own;
                continue;
            }
            isContinued |= std::ranges::count(path, hit) > 0;
            others += std::format("{}hit {} on {}", others.empty() ? "" : " and ", m_event.hitIds[hit],
                                  layerNames(m_event, {&hit, 1}));
        }
        return {isContinued ? "continued by a wrong hit" : "wrong hit from the fishbone",
                std::format("Its path {} passes every cut, but {} {}. So track {} has only {} of its {} hits from it, "
                            "not more than {:g} %.",
                            layerNames(m_event, attempt.path), isContinued ? "is joined to" : "the fishbone adds",
                            others, attempt.rival, own, hits.size(), 100 * m_explainer.rule().fraction)};
    }

    Wording cleaning(const Attempt& attempt) const {
        const Track& own = m_tracks[attempt.track];
        if (attempt.rival == noIndex)
            return {"cleaning",
                    std::format("The cleaning lowered its track {} to {}.", attempt.track, qualityName(own.quality))};
        const Track& rival = m_tracks[attempt.rival];
        const auto say = [&](const char* cause, const char* relation) {
            return Wording{cause, std::format("Its track {} ({}) was lowered to {} by track {} ({}{}), which {}.",
                                              attempt.track, summary(own), qualityName(own.quality), attempt.rival,
                                              natureOf(rival), summary(rival), relation)};
        };
        const auto asDuplicate = [&](const char* cause, const char* relation) {
            Wording wording = say(cause, relation);
            wording.reason += std::format(" They agree within χ² {:.3g}, and duplicateChi2 is {:g}.",
                                          m_explainer.inspector().checkDuplicates(own.fit, rival.fit).value,
                                          m_explainer.settings().parameters.quality.duplicateChi2);
            return wording;
        };
        switch (own.verdict) {
        case Verdict::ShorterOnCell:
            return say("longer track on a cell", "shares a cell and is longer");
        case Verdict::DuplicateOnCell:
            return asDuplicate("duplicate on a cell", "shares a cell and ranks higher");
        case Verdict::WorseOnCell:
            return say("better track on a cell", "shares a cell and ranks higher");
        case Verdict::DuplicateOnHit:
            return asDuplicate("duplicate on a hit", "shares a hit and ranks higher");
        case Verdict::ShorterOnHit:
            return say("longer track on a hit", "shares a hit and is longer");
        case Verdict::TripletOnHit:
            return say("triplet cleaner", "shares a hit and ranks higher among triplets");
        case Verdict::HitsTaken: {
            Wording wording = say("better track on its hits", "ranks higher and took hits from it");
            wording.reason += scoreSentence(attempt.track);
            return wording;
        }
        default:
            return say("cleaning", "ranks higher");
        }
    }

    std::string_view natureOf(const Track& track) const {
        if (!m_event.hasTruth())
            return "";
        const std::vector<Index>& owners = m_event.truth.particleOfHit;
        const std::span<const Index> hits = m_explainer.result().hitsOf(track);
        const auto standsFor = [&](Index hit) {
            const auto shared = std::ranges::count(hits, owners[hit], [&](Index other) { return owners[other]; });
            return owners[hit] != noIndex && m_explainer.rule().accepts(shared, hits.size());
        };
        return std::ranges::any_of(hits, standsFor) ? "true, " : "fake, ";
    }

    static std::string summary(const Track& track) {
        if (!track.fit.valid())
            return std::format("{} layers", track.layerCount);
        return std::format("{} layers, |TIP| {:.0f} µm, χ² {:.3g}{}", track.layerCount,
                           1e4 * std::abs(track.fit.helix.tip), track.fit.chi2,
                           track.score == unscored ? "" : std::format(", score {:.2f}", track.score));
    }

    const Explainer& m_explainer;
    const Event& m_event;
    const std::vector<Track>& m_tracks;
    std::span<const Index> m_hits;
};

/// Masks are the cause where they leave no path at all; a path that remains has its own.
void mentionMasks(Explanation& explanation, const Event& event, std::span<const Index> hits) {
    std::string list;
    std::size_t count = 0;
    for (const Index& hit : hits) {
        if (isMasked(event, hit))
            list +=
                std::format("{}{} on {}", count++ == 0 ? "" : ", ", event.hitIds[hit], layerNames(event, {&hit, 1}));
    }
    if (count == 0)
        return;
    explanation.reason.insert(0,
                              count == 1 ? "Its hit " + list + " is masked. " : "Its hits " + list + " are masked. ");
    if (explanation.stage() <= LossStage::StartingPair)
        explanation.cause = "masked hit";
}

} // namespace

std::string layerNames(const Event& event, std::span<const Index> hits) {
    std::string names;
    for (const Index hit : hits)
        names += (names.empty() ? "" : " → ") + event.detector->layers[withoutMasks(event).hits[hit].layer].name;
    return names;
}

std::string cutText(const Event& event, const PlacedCut& cut) {
    if (cut.nearerHit != noIndex)
        return std::format("path {} skips a layer ({}), and gives way to hit {} on {}", layerNames(event, cut.hits),
                           keyOf(cut.check.key, cut.check.element), event.hitIds[cut.nearerHit],
                           layerNames(event, {&cut.nearerHit, 1}));
    const std::string_view object = cut.stage == LossStage::Quality ? "track"
                                    : cut.hits.size() == 2          ? "cell"
                                    : cut.hits.size() == 3          ? "link"
                                                                    : "path";
    return std::format("{} {} {} {}: {} {}", object, layerNames(event, cut.hits), cut.check.passed ? "passes" : "fails",
                       keyOf(cut.check.key, cut.check.element), cut.check.what, comparisonText(cut.check));
}

Explanation Explainer::explain(std::span<const Index> hits) const {
    const std::vector<Attempt> all = attempts(hits);
    const Writer writer(*this, hits);
    Wording wording = writer.word(all.front());
    Explanation explanation{all.front(), std::move(wording.cause), std::move(wording.reason), {}};
    mentionMasks(explanation, *m_event, hits);

    const Attempt* longest = &all.front();
    for (const Attempt& attempt : all) {
        if (attempt.stage >= LossStage::Cell && !attempt.failed.empty() && attempt.path.size() > longest->path.size())
            longest = &attempt;
    }
    if (longest != &all.front() && !explanation.found()) {
        explanation.note = std::format("A path through {} layers stops earlier: its {}.", longest->path.size(),
                                       cutText(*m_event, longest->failed.front()));
    }
    return explanation;
}

} // namespace tracklens
