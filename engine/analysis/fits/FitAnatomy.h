#pragma once

// What the engine's fits do with one track's hits, taken from the functions that the pipeline runs.

#include "engine/config/Parameters.h"
#include "engine/model/Event.h"
#include "engine/model/Track.h"

#include <optional>
#include <span>

namespace tracklens {

/// The Broken Line at one hit, in one of its two planes. Lengths are in cm, and angles in rad.
struct BrokenLinePoint {
    double along = 0;     ///< the distance travelled in this plane
    double measured = 0;  ///< the hit's offset from the unscattered path through the first and the last hit
    double error = 0;     ///< of that
    double fitted = 0;    ///< the offset of the broken line
    double kink = 0;      ///< the change of its slope here
    double kinkSigma = 0; ///< the width that scattering gives to the kink; 0 at both ends, where none is fitted
};

struct FittedHit {
    Index hit = 0;
    Vector3 position;        ///< cm from the beam spot
    double arc = 0;          ///< s, in cm along the circle of the fit in use
    double zResidual = 0;    ///< cm, from the s–z line of the fit in use
    double zError = 0;       ///< cm, of the hit alone
    BrokenLinePoint bending; ///< across the beam, to the left of a circle of the fitted curvature
    BrokenLinePoint rising;  ///< in the s–z plane, at right angles to the line
};

/// The points (x, y, w) with normalX·x + normalY·y + normalW·w + offset = 0, in cm from the beam spot. It meets the
/// paraboloid w = x² + y² above the fitted circle. For a straight track normalW is 0.
struct RiemannPlane {
    double normalX = 0;
    double normalY = 0;
    double normalW = 0;
    double offset = 0;
};

struct FitAnatomy {
    std::vector<FittedHit> hits; ///< those that the fits use, inside out
    TrackFit riemann;
    TrackFit brokenLine;
    bool usesRiemann = false;
    RiemannPlane plane;

    /// False, with no hits, unless both fits succeed. All numbers are finite.
    bool valid() const { return !hits.empty(); }
    const TrackFit& inUse() const { return usesRiemann ? riemann : brokenLine; }
};

/// Build one for an event and its settings, then ask it from any thread. Hits are ordered inside out.
class FitInspector {
public:
    /// Throws Error if the settings cannot be used.
    FitInspector(std::shared_ptr<const Event> event, const Settings& settings);
    ~FitInspector();

    /// The helix through three of the hits, from which both fits start; nothing if they define none.
    std::optional<Helix> fastFit(std::span<const Index> hits) const;
    FitAnatomy anatomy(std::span<const Index> hits) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tracklens
