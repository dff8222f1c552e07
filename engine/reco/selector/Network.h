#pragma once

#include "engine/backend/Team.h"
#include "engine/backend/Unroll.h"
#include "engine/config/SelectorLayout.h"

namespace tracklens {

/// The neurons that one instruction works on. Each adds its inputs in the same order on either back end.
#ifdef __CUDACC__
using Neurons = float;
inline constexpr std::size_t neuronLanes = 1;
#else
using Neurons = Floats;
inline constexpr std::size_t neuronLanes = floatLanes;
#endif

TL_HOST_DEVICE inline Neurons loadNeurons(const float* values) {
    Neurons loaded;
    std::memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

TL_HOST_DEVICE inline void storeNeurons(float* values, Neurons neurons) {
    std::memcpy(values, &neurons, sizeof neurons);
}

/// The inputs of the networks. Those from `count` on are 0, as for a track with their mean values.
TL_HOST_DEVICE inline TrackFeatures standardised(const TrackFeatures& features, const FeatureScales& scales,
                                                 std::size_t count = featureCount) {
    TrackFeatures inputs;
    for (std::size_t k = 0; k < featureCount; k += neuronLanes) {
        // In this order, NaN becomes the low end.
        const Neurons kept =
            lesser(greater(loadNeurons(&scales.low[k]), loadNeurons(&features[k])), loadNeurons(&scales.high[k]));
        storeNeurons(&inputs[k], (kept - loadNeurons(&scales.mean[k])) * loadNeurons(&scales.scale[k]));
    }
    for (std::size_t k = count; k < featureCount; ++k)
        inputs[k] = 0;
    return inputs;
}

/// outputs = max(0, bias + inputs · weights), where the inputs from `used` on are 0. An odd `used` reads one of them.
template <std::size_t Inputs, std::size_t Outputs>
TL_HOST_DEVICE void applyLayer(const float* inputs, const float (&weights)[Inputs][Outputs], const float* bias,
                               float* outputs, std::size_t used = Inputs) {
    constexpr std::size_t groups = Outputs / neuronLanes;
    // Even and odd inputs are summed apart, so that an addition seldom waits for the one before.
    Neurons even[groups];
    Neurons odd[groups];
    TL_UNROLL
    for (std::size_t g = 0; g < groups; ++g) {
        even[g] = loadNeurons(bias + g * neuronLanes);
        odd[g] = Neurons{};
    }
    for (std::size_t input = 0; input < used; input += 2) {
        TL_UNROLL
        for (std::size_t g = 0; g < groups; ++g) {
            even[g] += loadNeurons(weights[input] + g * neuronLanes) * inputs[input];
            odd[g] += loadNeurons(weights[input + 1] + g * neuronLanes) * inputs[input + 1];
        }
    }
    TL_UNROLL
    for (std::size_t g = 0; g < groups; ++g)
        storeNeurons(outputs + g * neuronLanes, greater(Neurons{}, even[g] + odd[g]));
}

struct Activations {
    float wide[Network::wide];
    float narrow[Network::narrow];
    float output;
};

TL_HOST_DEVICE inline Activations activate(const Network& network, const TrackFeatures& inputs,
                                           std::size_t used = featureCount) {
    Activations a;
    // Every lane will read all weights, so each fetches some. The GPU's cache loads sectors of 32 bytes.
    constexpr Index sectors = sizeof(Network) / 32;
    preload<sectors / 32 + 1>(sectors / 32 + 1, [&](Index k) {
        return loadOf(reinterpret_cast<const float*>(&network)[8 * lesser(32 * k + Warp::member(), sectors - 1)]);
    });
    applyLayer(inputs.data(), network.first, network.firstBias, a.wide, used);
    applyLayer(a.wide, network.second, network.secondBias, a.narrow);
    a.output = network.lastBias;
    for (std::size_t k = 0; k < Network::narrow; ++k)
        a.output += network.last[k] * a.narrow[k];
    return a;
}

/// Below this first score a track keeps it, and takes no part in the context of the others.
inline constexpr float hopelessScore = -4;

/// Scores stay within this, so that no damaged weight can make one that is not finite.
TL_HOST_DEVICE inline float boundedScore(float score) {
    return lesser(greater(-100.0F, score), 100.0F);
}

TL_HOST_DEVICE inline float scoreAlone(const Selector& selector, const TrackFeatures& features) {
    const TrackFeatures inputs = standardised(features, selector.scales, firstContextFeature);
    return boundedScore(activate(selector.alone, inputs, firstContextFeature).output);
}

TL_HOST_DEVICE inline float scoreInContext(const Selector& selector, const TrackFeatures& features, float firstScore) {
    return boundedScore(firstScore + activate(selector.inContext, standardised(features, selector.scales)).output);
}

} // namespace tracklens
