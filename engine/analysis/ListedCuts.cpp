#include "engine/analysis/ListedCuts.h"

#include "engine/config/ParameterAccess.h"

#include <algorithm>

namespace tracklens {

std::string elementName(ParameterShape shape, const Detector& detector, Index element) {
    return shape == ParameterShape::PerPair ? pairName(detector, element) : detector.layers[element].name;
}

Index mirrorElement(ParameterShape shape, const Detector& detector, Index element) {
    const auto mirrorOf = shape == ParameterShape::PerPair ? mirrorPair : mirrorLayer;
    const Index mirror = mirrorOf(detector, element);
    return mirror != noIndex && mirrorOf(detector, mirror) == element ? mirror : noIndex;
}

int sideOfElement(ParameterShape shape, const Detector& detector, Index element) {
    const Index mirror = mirrorElement(shape, detector, element);
    if (mirror == noIndex || mirror == element)
        return 0;
    const auto zOfLayer = [&](Index layer) { return detector.layers[layer].minZ + detector.layers[layer].maxZ; };
    // Two listings of the same barrel layers differ only in their windows.
    const auto zOf = [&](Index of) {
        if (shape == ParameterShape::PerLayer)
            return std::pair(zOfLayer(of), 0.0);
        const LayerPair& pair = detector.pairs[of];
        return std::pair(zOfLayer(pair.inner) + zOfLayer(pair.outer), pair.minZ + pair.maxZ);
    };
    return std::pair(zOf(element), mirror) > std::pair(zOf(mirror), element) ? 1 : -1;
}

const ParameterSpec& mirrorCut(const ParameterSpec& spec, const Detector& detector, Index element) {
    const bool endsInBarrel = spec.shape == ParameterShape::PerPair &&
                              detector.layers[detector.pairs[element].outer].kind == LayerKind::Barrel;
    using Ends = std::pair<std::string_view, std::string_view>;
    for (const auto& [least, most] : {Ends("minZ", "maxZ"), Ends("minDZ", "maxDZ"), Ends("minOuter", "maxOuter")}) {
        if ((spec.key == least || spec.key == most) && (endsInBarrel || least != "minOuter"))
            return findParameter(spec.key == least ? most : least);
    }
    return spec; // NOLINT(bugprone-return-const-ref-from-parameter): the rows of the table are never temporary
}

void setElement(Parameters& parameters, const Detector& detector, const ParameterSpec& spec, Index element,
                double value, bool mirrored) {
    const auto set = [&](const ParameterSpec& list, Index place, double to) {
        ParameterValue values = list.get(parameters);
        values.at(place) = to;
        setParameter(parameters, list, values);
    };
    set(spec, element, value);
    if (const Index mirror = mirrorElement(spec.shape, detector, element); mirrored && mirror != noIndex) {
        const ParameterSpec& other = mirrorCut(spec, detector, element);
        set(other, mirror, &other == &spec ? value : 0 - value);
    }
}

const ParameterSpec* generalCutOf(const ParameterSpec& spec, const Detector& detector, Index element) {
    if (spec.key == "ptCuts")
        return &findParameter("ptCut");
    if (spec.key == "fishboneCuts")
        return &findParameter("fishboneCut");
    if (spec.key == "caThetaCuts")
        return &findParameter(barrelRank(detector, element) != noIndex ? "CAThetaCutBarrel" : "CAThetaCutForward");
    if (spec.key == "caDCACuts")
        return &findParameter(barrelRank(detector, element) == 0 ? "dcaCutInnerTriplet" : "dcaCutOuterTriplet");
    return nullptr;
}

double limitInForce(const Parameters& parameters, const Detector& detector, const ParameterSpec& spec, Index element) {
    const double own = spec.get(parameters).at(element);
    const ParameterSpec* general = own == 0 ? generalCutOf(spec, detector, element) : nullptr;
    return general ? general->get(parameters).front() : own;
}

std::optional<Interval> reachOfWindow(const ParameterSpec& spec, const Detector& detector, Index pair) {
    if (spec.shape != ParameterShape::PerPair || spec.unit != "cm")
        return {};
    const Layer& inner = detector.layers[detector.pairs[pair].inner];
    const Layer& outer = detector.layers[detector.pairs[pair].outer];
    const std::string_view of = spec.key.substr(3); // after "min" or "max"
    const Interval reach = of == "Z"        ? Interval{inner.minZ, inner.maxZ}
                           : of == "InnerR" ? Interval{inner.minR, inner.maxR}
                           : of == "R"      ? Interval{0, std::max(outer.maxR - inner.minR, 0.0)}
                           : of == "DZ"     ? Interval{outer.minZ - inner.maxZ, outer.maxZ - inner.minZ}
                           : outer.kind == LayerKind::Barrel ? Interval{outer.minZ, outer.maxZ}
                                                             : Interval{outer.minR, outer.maxR};
    const double margin = 0.5 + 0.04 * (reach.max - reach.min);
    const auto allowed = [&](double value) { return std::clamp(value, spec.range.min, spec.range.max); };
    const Interval within{allowed(reach.min - margin), allowed(reach.max + margin)};
    return within.min < within.max ? std::optional(within) : std::nullopt;
}

} // namespace tracklens
