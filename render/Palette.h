#pragma once

#include "render/Scene.h"

namespace tracklens {

/// The colours of a scene. Categories are Okabe and Ito's and the ramp is viridis, so that both can be told apart
/// with any common colour blindness. Over the event, blue is true or kept, purple fake, green gained and vermilion
/// lost.
struct Palette {
    Rgba background;
    Rgba text;
    Rgba faint; ///< what has no category, and axes
    Rgba detector;
    Rgba module; ///< the face of one, before it is lit
    Rgba usedHit;
    Rgba unusedHit;
    Rgba otherHit; ///< on a layer that is not reconstructed
    Rgba maskedHit;
    Rgba cell;
    Rgba link;
    Rgba leading; ///< the leading vertex and its tracks
    Rgba selection;
    Rgba skyBlue;
    Rgba green;
    Rgba purple;
    Rgba blue;
    Rgba orange;
    Rgba vermilion;
    Rgba yellow;
    double rampFrom = 0; ///< the part of viridis that shows against the background
    double rampTo = 1;

    Rgba category(Index index) const;
    Rgba vertex(Index rank) const;
    /// `fraction` is clamped to [0, 1].
    Rgba ramp(double fraction) const;

    static const Palette& dark();
    static const Palette& light();
};

Rgba mix(Rgba from, Rgba to, double fraction);

} // namespace tracklens
