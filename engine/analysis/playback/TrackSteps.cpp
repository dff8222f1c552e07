// The fits and the cleaning.

#include "engine/analysis/explain/ScoreParts.h"
#include "engine/analysis/fits/FitAnatomy.h"
#include "engine/analysis/playback/Script.h"

namespace tracklens {
namespace {

struct Cleaner {
    Verdict verdict;
    const char* title;
    const char* rule;
};

constexpr std::array cleaners{
    Cleaner{Verdict::LateFishbone, "The late fishbone",
            "A track goes if one of its cells has a twin on another track."},
    Cleaner{Verdict::DuplicateOnCell, "Duplicates on a cell",
            "Two tracks that share a cell and agree within their errors are one particle: the better stays."},
    Cleaner{Verdict::WorseOnCell, "The best track on each cell",
            "Even where they disagree, only the best of the tracks through a cell keeps its quality."},
    Cleaner{Verdict::DuplicateOnHit, "Duplicates on a hit",
            "Two tracks that share a hit and agree within their errors are one particle too."},
    Cleaner{Verdict::ShorterOnHit, "Shorter tracks on a hit",
            "A track gives way to a longer, high-purity track with which it shares a hit."},
    Cleaner{Verdict::TripletOnHit, "The triplet cleaner", "Of the triplets that share a hit, only the best is kept."},
    Cleaner{Verdict::HitsTaken, "The best scores first",
            "The tracks with the highest learned scores keep their hits. Those that lose too many give way."},
};

std::string ptText(const Helix& helix) {
    constexpr float straight = 1e5F; // GeV
    return helix.pt() < straight ? "pT " + roundedText(helix.pt()) + " GeV" : "a straight line";
}

class TrackSteps {
public:
    explicit TrackSteps(Script& script) : m_script(script), m_left(script.ntuplets) {}

    IndexSpan add() {
        const auto hasVerdict = [this](Verdict verdict) {
            return [this, verdict](Index track) { return m_script.track(track).verdict == verdict; };
        };
        remove(Chapter::Search, StepItems::Ntuplets, "Parts of longer n-tuplets",
               std::string("An n-tuplet that shares a cell with a longer one") +
                   (m_script.parameters.ntuplets.earlyDuplicatesByCurvature ? ", and curves like it," : "") +
                   " is not worth fitting.",
               hasVerdict(Verdict::ShorterOnCell));
        remove(Chapter::Fit, StepItems::Ntuplets, "No helix", "Some sets of hits define no helix.",
               hasVerdict(Verdict::FitFailed));
        if (m_left.empty())
            return m_left;
        addFits();
        addQualityCuts();
        addScores();
        for (const Cleaner& cleaner : cleaners)
            remove(Chapter::Cleaning, StepItems::Tracks, cleaner.title, cleaner.rule, hasVerdict(cleaner.verdict));
        return m_left;
    }

private:
    /// Adds no step if nothing goes.
    void remove(Chapter chapter, StepItems what, const char* title, const std::string& rule,
                const std::function<bool(Index)>& goes) {
        const IndexSpan gone = m_script.keepIf(m_left, goes);
        if (gone.empty())
            return;
        m_left = m_script.keepIf(m_left, std::not_fn(goes));
        std::vector<StepGroup> groups{
            {what, StepRole::Kept, m_left, "left"}, {what, StepRole::Rejected, gone, "removed"}, m_script.backdrop()};
        std::vector<Index> rivals;
        for (const Index track : m_script.hasSubject() ? gone : IndexSpan()) {
            const Index rival = m_script.track(track).rival;
            if (rival != noIndex && !std::ranges::binary_search(m_left, rival) && !std::ranges::count(rivals, rival))
                rivals.push_back(rival);
        }
        groups.insert(groups.begin(), {what, StepRole::Context, m_script.keep(rivals), "other winners"});
        const std::string noun = what == StepItems::Tracks ? "track" : "n-tuplet";
        m_script.add(chapter, title,
                     rule + " That removes " + counted(gone.size(), noun) + " and leaves " +
                         counted(m_left.size(), noun) + ".",
                     std::move(groups));
    }

    void addFits() {
        const FitInspector inspector(m_script.playback.event, m_script.playback.settings);
        auto& fastFits = m_script.playback.fastFits;
        fastFits.resize(m_script.result.tracks.size());
        for (const Index track : m_left)
            fastFits[track] = inspector.fastFit(m_script.result.hitsOf(m_script.track(track)));
        const std::string method = m_script.parameters.fit.useRiemannFit ? "Riemann" : "Broken Line";
        addFitsOfOne(std::ranges::binary_search(m_left, m_script.example) ? m_script.example : m_left.front(), method);
        if (m_left.size() == 1)
            return;
        m_script.add(Chapter::Fit, "All fast fits",
                     "Each of the " + counted(m_left.size(), "n-tuplet") + m_script.where() +
                         " gets its own first helix.",
                     {{StepItems::Ntuplets, StepRole::Context, m_left},
                      {StepItems::FastFits, StepRole::Fresh, m_left, "fast fits"},
                      m_script.backdrop()});
        m_script.add(Chapter::Fit, "All final fits",
                     "The " + method + " fit makes " + counted(m_left.size(), "track") +
                         " of them, each with five parameters, their errors and a χ². Duplicates and chance "
                         "combinations are still among them.",
                     {{StepItems::FastFits, StepRole::Context, m_left},
                      {StepItems::Tracks, StepRole::Fresh, m_left, "final fits"},
                      m_script.backdrop()});
    }

    void addFitsOfOne(Index track, const std::string& method) {
        const TrackFit& fit = m_script.track(track).fit;
        const IndexSpan one = m_script.keep({track});
        const IndexSpan hits = m_script.result.hitsOf(m_script.track(track));
        const StepGroup points{StepItems::Hits, StepRole::Subject, hits};
        if (const std::optional<Helix>& fast = m_script.playback.fastFits[track]) {
            m_script.addCloseUp(Chapter::Fit, "The fast fit",
                                "The circle through the first, a middle and the last hit gives " + ptText(*fast) +
                                    ". This first guess tells the final fit how much scattering to expect.",
                                {{StepItems::Ntuplets, StepRole::Context, one, "n-tuplet"},
                                 {StepItems::FastFits, StepRole::Fresh, one, "fast fit"},
                                 points},
                                hits);
        }
        const double error = std::sqrt(fit.covariance.qOverPt) * fit.helix.pt();
        m_script.addCloseUp(Chapter::Fit, "The final fit",
                            "The " + method + " fit weighs " + counted(fit.hitCount, "hit") +
                                " by their errors and by the scattering between them. It finds " + ptText(fit.helix) +
                                (error < 1 ? " ± " + roundedText(100 * error) + " %" : "") + ", starting at z = " +
                                roundedText(fit.helix.zip) + " cm, with χ²/ndof " + roundedText(fit.chi2) + ".",
                            {{StepItems::FastFits, StepRole::Kept, one, "fast fit"},
                             {StepItems::Tracks, StepRole::Fresh, one, "final fit"},
                             points},
                            hits);
    }

    static bool isOnScore(const CutCheck& check) { return check.key == "minScore"; }

    void addScores() {
        std::string rule = "A network has learned from events with truth how true tracks look, and gives each track a "
                           "score that must reach minScore.";
        const Index example = m_script.example;
        const std::string parts = std::ranges::binary_search(m_left, example)
                                      ? scorePartsText(scorePartsOf(m_script.result, example, m_script.parameters))
                                      : "";
        if (m_script.hasSubject() && !parts.empty())
            rule += " Its own, " + roundedText(m_script.track(example).score) + ", is " + parts + ".";
        remove(Chapter::Cleaning, StepItems::Tracks, "The learned score", rule, [&](Index track) {
            return std::ranges::any_of(m_script.explainer.inspector().checkTrack(m_script.track(track)),
                                       [](const CutCheck& check) { return isOnScore(check) && !check.passed; });
        });
    }

    void addQualityCuts() {
        Rejections rejections;
        m_left = m_script.keepIf(m_left, [&](Index track) {
            std::vector<CutCheck> checks = m_script.explainer.inspector().checkTrack(m_script.track(track));
            std::erase_if(checks, isOnScore);
            return !rejections.add(track, checks);
        });
        std::vector<StepGroup> groups{{StepItems::Tracks, StepRole::Kept, m_left, "left"}};
        m_script.addRejections(groups, StepItems::Tracks, rejections);
        groups.push_back(m_script.backdrop());
        std::size_t failing = 0;
        for (const Rejections::ByCut& cut : rejections.cuts())
            failing += cut.items.size();
        m_script.add(Chapter::Cleaning, "Quality cuts",
                     "A high-purity track must fit well, come from the beam and have enough momentum. That removes " +
                         counted(failing, "track") +
                         (failing == 1 ? " (" + failureText(rejections.cuts().front().check) + ")" : "") +
                         " and leaves " + counted(m_left.size(), "track") + ".",
                     std::move(groups));
    }

    Script& m_script;
    IndexSpan m_left; ///< in ascending order
};

} // namespace

IndexSpan addFitAndCleaningSteps(Script& script) {
    return TrackSteps(script).add();
}

} // namespace tracklens
