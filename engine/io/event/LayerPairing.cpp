#include "engine/io/event/LayerPairing.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/Limits.h"
#include "engine/io/event/Geometry.h"
#include "engine/model/Error.h"

#include <map>
#include <numbers>

namespace tracklens {
namespace {

/// The stretch of a line z = z0 + r · cot θ that lies in a layer's envelope.
struct Passage {
    Index layer;
    double enterR;
    double leaveR;
    bool grazing; ///< through an edge of the envelope, so that it may well leave no hit
};

/// What speaks for a layer pair, and the windows that it needs.
struct Evidence {
    double adjacent = 0; ///< as a share of all tracks
    double skipping = 0;
    double first = 0; ///< adjacent, and at the start of the track
    double second = 0;
    double minZ = limits::lengthCm;
    double maxZ = -limits::lengthCm;
    double maxStep = 0;
    double maxTurn = 0;

    void widen(double innerZ, double step, double turn) {
        minZ = std::min(minZ, innerZ);
        maxZ = std::max(maxZ, innerZ);
        maxStep = std::max(maxStep, step);
        maxTurn = std::max(maxTurn, turn);
    }
};

using EvidenceMap = std::map<std::pair<Index, Index>, Evidence>;

/// Rarer pairs cost more in cells and fakes than they find.
constexpr double leastShare = 0.002;

std::vector<Passage> trace(const std::vector<Layer>& layers, double z0, double cotTheta) {
    std::vector<Passage> passages;
    for (Index i = 0; i < layers.size(); ++i) {
        const Layer& layer = layers[i];
        const double atMinZ = (layer.minZ - z0) / cotTheta;
        const double atMaxZ = (layer.maxZ - z0) / cotTheta;
        const double enter = std::max(layer.minR, std::min(atMinZ, atMaxZ));
        const double leave = std::min(layer.maxR, std::max(atMinZ, atMaxZ));
        const bool throughEnd = enter > layer.minR || leave < layer.maxR;
        const bool throughRim = enter == layer.minR || leave == layer.maxR;
        if (enter <= leave)
            passages.push_back({i, enter, leave, layer.kind == LayerKind::Barrel ? throughEnd : throughRim});
    }
    std::ranges::sort(passages, {}, [](const Passage& p) { return std::pair(p.enterR + p.leaveR, p.layer); });
    return passages;
}

/// The azimuth that a circle from the beam gains between two radii.
double turnBetween(double innerR, double outerR, double circleRadius) {
    const auto azimuth = [&](double r) { return std::asin(std::min(r / (2 * circleRadius), 1.)); };
    return azimuth(outerR) - azimuth(innerR);
}

double addLines(EvidenceMap& evidence, const std::vector<Layer>& layers, const PairingGoal& goal) {
    constexpr int origins = 21;
    constexpr int directions = 400; // even, so that none has cot θ = 0
    constexpr double maxEta = 4;
    constexpr double weight = 1. / (origins * directions);
    double tracks = 0;
    double crossings = 0;
    for (int line = 0; line < origins * directions; ++line) {
        const int origin = line / directions;
        const double z0 = goal.luminousHalfLength * (2. * origin / (origins - 1) - 1);
        const double cotTheta = std::sinh(maxEta * (2. * (line % directions) / (directions - 1) - 1));
        const std::vector<Passage> path = trace(layers, z0, cotTheta);
        if (path.size() < 3)
            continue;
        tracks += 1;
        crossings += static_cast<double>(path.size());
        for (std::size_t i = 0, before = 0; i < path.size(); before += !path[i++].grazing) {
            for (std::size_t o = i + 1, between = 0; o < path.size() && between <= 1; between += !path[o++].grazing) {
                Evidence& pair = evidence[{path[i].layer, path[o].layer}];
                (between == 0 ? pair.adjacent : pair.skipping) += weight;
                pair.first += between == 0 && before == 0 ? weight : 0;
                pair.second += before + between <= 1 ? weight : 0;
                const double turn = turnBetween(path[i].enterR, path[o].leaveR, goal.minRadius);
                for (const double r : {path[i].enterR, path[i].leaveR})
                    pair.widen(z0 + r * cotTheta, path[o].leaveR - path[i].enterR, turn);
            }
        }
    }
    return crossings / std::max(tracks, 1.);
}

void addTrueTracks(EvidenceMap& evidence, const std::vector<std::vector<Crossing>>& tracks, const PairingGoal& goal) {
    // A lone track is no evidence of a pair, however few tracks there are.
    const double weight = std::min(1. / static_cast<double>(std::max<std::size_t>(tracks.size(), 1)), leastShare / 2.5);
    for (const std::vector<Crossing>& track : tracks) {
        for (std::size_t i = 0; i + 1 < track.size(); ++i) {
            const Vector3& inner = track[i].position;
            const Vector3& outer = track[i + 1].position;
            const double turn = azimuthBetween(inner, outer);
            if (turn > turnBetween(radiusOf(inner), radiusOf(outer), goal.minRadius))
                break; // too soft, or scattered
            Evidence& pair = evidence[{track[i].layer, track[i + 1].layer}];
            if (pair.skipping <= pair.adjacent) // else the track merely lacks a hit
                pair.adjacent += weight;
            pair.second += i == 0 ? weight : 0;
            pair.widen(inner.z, radiusOf(outer) - radiusOf(inner), turn);
        }
    }
}

LayerPair pairFrom(const std::pair<Index, Index>& layers, const Evidence& evidence) {
    using enum PairUse;
    const auto within = [](std::string_view key, double value) {
        const ParameterRange range = findParameter(key).range;
        return std::clamp(value, range.min, range.max);
    };
    constexpr double leastTurn = 0.005; // rad; room for scattering and displaced tracks
    const PairUse built = evidence.adjacent >= leastShare ? Always : JumpingForward;
    return {layers.first,
            layers.second,
            built,
            evidence.first >= leastShare    ? built
            : evidence.second >= leastShare ? std::max(built, TripletMode)
                                            : Never,
            within("phiCuts", std::ceil((evidence.maxTurn + leastTurn) * 32768 / std::numbers::pi)),
            within("minZ", std::floor(evidence.minZ - 0.5)),
            within("maxZ", std::floor(evidence.maxZ + 1.5)),
            within("maxR", std::ceil(evidence.maxStep + 0.2))};
}

} // namespace

double pairLayers(Detector& detector, const PairingGoal& goal, const std::vector<std::vector<Crossing>>& trueTracks) {
    EvidenceMap evidence;
    const double typicalLength = addLines(evidence, detector.layers, goal);
    addTrueTracks(evidence, trueTracks, goal);
    std::vector<std::pair<std::pair<Index, Index>, Evidence>> ranked(evidence.begin(), evidence.end());
    std::erase_if(ranked,
                  [](auto& e) { return e.second.adjacent < leastShare && e.second.skipping < 10 * leastShare; });
    std::ranges::stable_sort(ranked, std::greater(),
                             [](auto& e) { return std::pair(e.second.adjacent, e.second.skipping); });
    constexpr std::size_t mostPairsPerLayer = 4; // the commonest are kept
    ranked.resize(std::min(ranked.size(), mostPairsPerLayer * detector.layers.size()));
    for (const auto& [layers, found] : ranked) {
        detector.pairs.push_back(pairFrom(layers, found));
        try {
            longestPath(detector);
        } catch (const Error&) { // it closes a loop of commoner pairs, or makes too long a path
            detector.pairs.pop_back();
        }
    }
    std::ranges::sort(detector.pairs, {}, [](const LayerPair& p) { return std::tuple(p.built, p.inner, p.outer); });
    return typicalLength;
}

} // namespace tracklens
