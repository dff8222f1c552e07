#pragma once

#include <cstdint>

namespace tracklens {

enum class Clusterer : std::uint8_t { Density, Dbscan, Iterative };

struct VertexParameters {
    Clusterer clusterer{};
    int minLayers{};
    double ptMin{};
    double ptMax{};
    int minT{};
    double eps{};
    double errmax{};
    double chi2max{};
    double maxChi2ForFirstFit{};
    bool doSplitting{};
    double maxChi2ForSplit{};
    double maxChi2ForFinalFit{};
    bool usePeakSearch{};
    double peakTrackChi2{};
    double peakMinGain{};
    double peakTransferChi2{};
    double peakMinDistance{};
    bool useMixture{};
    double minGain{};
    double splitCost{};
    double minShare{};
    double minProbability{};
    double errorScale{};
    double errorFloor{};
    double outlierDensity{};
    double seedSpacing{};

    bool operator==(const VertexParameters&) const = default;
};

} // namespace tracklens
