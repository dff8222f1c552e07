#pragma once

#include "engine/model/Helix.h"

#include <array>
#include <optional>
#include <string_view>

namespace tracklens {

enum class Quality : std::uint8_t {
    Bad,        ///< the fit failed
    Edup,       ///< removed before the fit, as part of a longer track
    Dup,        ///< removed after the fit, as a duplicate
    Loose,      ///< lost an ambiguity, but is kept
    Strict,     ///< fails the χ² cut
    Tight,      ///< passes the χ² cut, fails another
    HighPurity, ///< passes all cuts
};

inline constexpr std::array allQualities{Quality::Bad,    Quality::Edup,  Quality::Dup,       Quality::Loose,
                                         Quality::Strict, Quality::Tight, Quality::HighPurity};

/// As in result files: "bad", "edup", ... "highPurity".
std::string_view qualityName(Quality quality);
std::optional<Quality> parseQuality(std::string_view name);

/// The last step that lowered a track's quality. Those marked * name the winner in Track::rival.
enum class Verdict : std::uint8_t {
    Kept,
    ShorterOnCell,   ///< * early duplicate removal
    FitFailed,       ///< the hits define no helix
    FailedCut,       ///< checkTrack() tells which
    LateFishbone,    ///< the late fishbone killed one of its cells
    DuplicateOnCell, ///< * a compatible, better track shares a cell
    WorseOnCell,     ///< * a better track shares a cell
    DuplicateOnHit,  ///< * a compatible, better track shares a hit
    ShorterOnHit,    ///< * shared-hit cleaner
    TripletOnHit,    ///< * triplet cleaner
    HitsTaken,       ///< * too many of its hits went to tracks with a higher score
};

/// The covariance of (φ, TIP, q/pT) and of (cot θ, ZIP); the two blocks are uncorrelated.
struct TrackCovariance {
    float phi = 0;
    float phiTip = 0;
    float phiQOverPt = 0;
    float tip = 0;
    float tipQOverPt = 0;
    float qOverPt = 0;
    float cotTheta = 0;
    float cotThetaZip = 0;
    float zip = 0;

    bool operator==(const TrackCovariance&) const = default;
};

/// All numbers are finite. A straight track has the largest pT, 10⁶ GeV.
struct TrackFit {
    Helix helix;
    TrackCovariance covariance;
    float chi2 = 0;             ///< per degree of freedom, of which there are 2 · hitCount − 5
    std::uint32_t hitCount = 0; ///< hits that were fitted; 0 if there is no fit, and then all else is 0

    TL_HOST_DEVICE bool valid() const { return hitCount > 0; }
    bool operator==(const TrackFit&) const = default;
};

/// The score of a track that has none.
inline constexpr float unscored = -1000;

/// An n-tuplet, with its fit if it got one.
struct Track {
    TrackFit fit;
    Index firstHit = 0;          ///< see Result::hitsOf
    Index rival = noIndex;       ///< into Result::tracks; set only in a result that keeps every track
    Index vertex = noIndex;      ///< into Result::vertices
    std::uint8_t hitCount = 0;   ///< with the hits that the fishbone added
    std::uint8_t layerCount = 0; ///< its "length"
    Quality quality = Quality::Bad;
    Verdict verdict = Verdict::Kept;
    float score = unscored; ///< under useSelector, if it passed the other cuts

    bool operator==(const Track&) const = default;
};

} // namespace tracklens
