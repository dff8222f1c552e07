#pragma once

#include "engine/reco/Limit.h"

namespace tracklens {

template <class Visitor>
TL_HOST_DEVICE void visitLengthCut(Index layerCount, const Limit& minLayers, Visitor& visit) {
    visit.atLeast(minLayers, static_cast<float>(layerCount), "layers");
}

TL_HOST_DEVICE inline bool isLongEnough(Index layerCount, const Limit& minLayers) {
    AllPass all;
    visitLengthCut(layerCount, minLayers, all);
    return all.passed;
}

} // namespace tracklens
