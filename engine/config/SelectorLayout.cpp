#include "engine/config/SelectorLayout.h"

#include "engine/model/Error.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <format>

namespace tracklens {
namespace {

using Networks = std::array<Network, 2>;

/// A struct that holds nothing but numbers of one type, as a list.
template <class Number, class Struct>
using ListOf = std::array<Number, sizeof(Struct) / sizeof(Number)>;

template <class Number, class Struct>
Struct unpacked(const std::vector<double>& list) {
    ListOf<Number, Struct> numbers;
    std::ranges::transform(list, numbers.begin(), [](double number) { return static_cast<Number>(number); });
    return std::bit_cast<Struct>(numbers);
}

template <class Number, class Struct>
std::vector<double> packed(const Struct& values) {
    std::vector<double> list;
    for (const Number number : std::bit_cast<ListOf<Number, Struct>>(values)) {
        const std::string text = std::format("{:.5g}", number);
        std::from_chars(text.data(), text.data() + text.size(), list.emplace_back());
    }
    return list;
}

} // namespace

std::string_view featureTitle(Feature feature) {
    constexpr std::array<std::string_view, featureCount> titles{"χ² of the fit",
                                                                "TIP over its error",
                                                                "error of TIP",
                                                                "error of ZIP",
                                                                "relative error of pT",
                                                                "pT",
                                                                "|η|",
                                                                "number of layers",
                                                                "twin hits",
                                                                "hits in the barrel",
                                                                "radius of the first hit",
                                                                "radius of the last hit",
                                                                "layers missed before the first hit",
                                                                "layers missed between hits",
                                                                "layers missed after the last hit",
                                                                "largest kink in r–z",
                                                                "hits with a cluster length",
                                                                "shortest cluster for the slope",
                                                                "longest cluster for the slope",
                                                                "clusters' mismatch with the slope",
                                                                "first cluster against the slope",
                                                                "errors of the hits",
                                                                "cells on its hits",
                                                                "tracks on its least used hit",
                                                                "tracks on its hits",
                                                                "hits on which it is the best",
                                                                "lead of its best rival",
                                                                "demand for its least wanted hit",
                                                                "demand for its hits",
                                                                "tracks within 1σ in z",
                                                                "tracks within 2.5σ in z",
                                                                "tracks within 1 cm in z"};
    return titles[static_cast<std::size_t>(feature)];
}

void checkSelector(const SelectorParameters& parameters) {
    if (parameters.weights.empty())
        throw Error("useSelector needs a trained selector: start from a preset that has one, or make one with "
                    "tracklens-cli train");
    const auto check = [](std::string_view key, std::size_t given, std::size_t needed) {
        if (given != needed)
            throw Error(std::format("selector.{} needs {} numbers, not {}: the preset is damaged", key, needed, given));
    };
    check("trainedOn", parameters.trainedOn.size(), sizeof(TrainingSample) / sizeof(double));
    check("inputs", parameters.inputs.size(), sizeof(FeatureScales) / sizeof(float));
    check("weights", parameters.weights.size(), sizeof(Networks) / sizeof(float));
}

Selector selectorOf(const SelectorParameters& parameters) {
    checkSelector(parameters);
    const auto [alone, inContext] = unpacked<float, Networks>(parameters.weights);
    return {unpacked<float, FeatureScales>(parameters.inputs), alone, inContext};
}

TrainingSample trainingSampleOf(const SelectorParameters& parameters) {
    checkSelector(parameters);
    return unpacked<double, TrainingSample>(parameters.trainedOn);
}

void storeSelector(const Selector& selector, const TrainingSample& sample, SelectorParameters& parameters) {
    parameters.trainedOn = packed<double>(sample);
    parameters.inputs = packed<float>(selector.scales);
    parameters.weights = packed<float>(Networks{selector.alone, selector.inContext});
}

} // namespace tracklens
