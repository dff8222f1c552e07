#pragma once

// What the elements of the per-pair and per-layer parameters mean in the detector.

#include "engine/config/ParameterTable.h"

#include <string>

namespace tracklens {

inline bool isListed(const ParameterSpec& spec) {
    return spec.shape == ParameterShape::PerPair || spec.shape == ParameterShape::PerLayer;
}

/// The name of a layer pair or of a layer.
std::string elementName(ParameterShape shape, const Detector& detector, Index element);

/// The pair or layer that is reflected in z, which may be the same; noIndex if there is none.
Index mirrorElement(ParameterShape shape, const Detector& detector, Index element);

/// −1 or +1 for a pair or layer on that side of z = 0 whose mirror is another; else 0.
int sideOfElement(ParameterShape shape, const Detector& detector, Index element);

/// The cut that does on the mirror pair or layer what `spec` does here. For the ends of a window in z that is the
/// other end, and then the value changes its sign.
const ParameterSpec& mirrorCut(const ParameterSpec& spec, const Detector& detector, Index element);

/// Sets one element, and with `mirrored` its reflection too. Throws Error.
void setElement(Parameters& parameters, const Detector& detector, const ParameterSpec& spec, Index element,
                double value, bool mirrored);

/// The cut that applies where this element is 0; null if 0 is a limit like any other.
const ParameterSpec* generalCutOf(const ParameterSpec& spec, const Detector& detector, Index element);

/// The element, or the general cut that applies in its place.
double limitInForce(const Parameters& parameters, const Detector& detector, const ParameterSpec& spec, Index element);

/// For an end of a window in cm, the values that the pair's layers allow, with a margin; else nothing. A limit beyond
/// them is open.
std::optional<Interval> reachOfWindow(const ParameterSpec& spec, const Detector& detector, Index pair);

} // namespace tracklens
