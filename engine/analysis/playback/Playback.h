#pragma once

// The reconstruction of one event, retold step by step. It is made afterwards, from the result, its graph and the
// engine's own cuts, so the pipeline records nothing for it.

#include "engine/config/Parameters.h"
#include "engine/model/Event.h"
#include "engine/model/Result.h"

#include <deque>
#include <functional>
#include <optional>
#include <stop_token>

namespace tracklens {

/// In the order of playing.
enum class Chapter : std::uint8_t { Hits, Window, Cells, Links, Fishbone, Search, Fit, Cleaning, Vertices, Result };

inline constexpr std::array<std::string_view, 10> chapterNames{"Hits",   "Window", "Cells",    "Links",    "Fishbone",
                                                               "Search", "Fit",    "Cleaning", "Vertices", "Result"};

constexpr std::string_view chapterName(Chapter chapter) {
    return chapterNames[static_cast<std::size_t>(chapter)];
}

/// What a group's items are, and how they appear.
enum class StepItems : std::uint8_t {
    Hits,
    Rays, ///< hits, each joined to the inner hit of the step's window
    Cells,
    Links,
    Ntuplets, ///< tracks, as the chains of their cells
    FastFits, ///< tracks, as Playback::fastFits
    Tracks,
    TracksOnBeam,
    Vertices,
    VertexSums, ///< vertices, with their Σ pT²
    VertexRanks ///< vertices, with their Σ pT² and their place in the order
};

enum class StepRole : std::uint8_t {
    Context,
    Kept,
    Fresh, ///< made by this step
    Rejected,
    Subject, ///< what the sentence is about
    ByLayer,
    ByVertex,
};

struct StepGroup {
    StepItems what = StepItems::Hits;
    StepRole role = StepRole::Context;
    std::span<const Index> items; ///< into the event, the graph or the result; valid as long as the playback
    std::string caption = {};     ///< for the legend; that of rejected candidates is the key of their cut
    Index shade = 0;              ///< tells groups of rejected candidates apart
    Index depth = noIndex;        ///< of n-tuplets: how many cells the search has taken, from the outside
};

/// Where the partners of an inner hit may lie.
struct SearchWindow {
    Index hit = 0;
    Index pair = 0;
    double halfAngle = 0;     ///< rad
    std::optional<double> z0; ///< cm, if that cut is on
};

enum class StepView : std::uint8_t { Detector, Projections, BeamLine };

struct PlaybackStep {
    Chapter chapter = Chapter::Hits;
    std::string title;
    std::string sentence;
    std::vector<StepGroup> groups = {}; ///< later ones cover earlier ones
    StepView view = StepView::Detector;
    std::span<const Index> focus = {}; ///< the hits to look at; none for the whole detector
    bool closeUp = false;              ///< they lie along one path
    std::optional<SearchWindow> window = {};
    float lowZ = 0; ///< the stretch of the beam line to look at, in cm from the beam spot
    float highZ = 0;
};

/// The whole event, unless `subject` or `region` is set.
struct PlaybackScope {
    std::vector<Index> subject = {}; ///< the hits of one particle or track
    std::function<bool(double eta, double phi)> region = {};
    Index probe = noIndex; ///< the hit whose search window is shown cut by cut; noIndex lets playback choose
};

struct Playback {
    Playback() = default;
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;

    std::shared_ptr<const Event> event;
    Settings settings;
    std::shared_ptr<const Result> result;
    std::vector<PlaybackStep> steps;            ///< never empty; the last holds the tracks that no step removed
    std::vector<std::optional<Helix>> fastFits; ///< by track, for those in the scope that were fitted
    Index probe = noIndex;                      ///< the hit that was chosen
    std::deque<std::vector<Index>> lists;       ///< what the steps' spans refer to
};

/// `result` must come from this event and these settings, with its graph and the tracks of every quality.
/// Throws Error or Cancelled.
std::shared_ptr<const Playback> makePlayback(const std::shared_ptr<const Event>& event, const Settings& settings,
                                             const std::shared_ptr<const Result>& result,
                                             const PlaybackScope& scope = {}, const std::stop_token& stop = {});

} // namespace tracklens
