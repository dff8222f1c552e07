#pragma once

#include <cstdint>

namespace tracklens {

/// So many out of so many.
struct Share {
    std::uint64_t part = 0;
    std::uint64_t whole = 0;

    /// 0 if there is no whole.
    double value() const { return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole); }
    /// The ends of Wilson's 68.3 % interval, which stays inside [0, 1] and has a width even at its ends.
    double low() const;
    double high() const;
    double error() const { return (high() - low()) / 2; }
};

/// Tracks and vertices against truth, as counts that add over events.
struct Score {
    std::uint64_t events = 0;
    std::uint64_t particles = 0; ///< that pass the selection
    std::uint64_t particlesFound = 0;
    std::uint64_t tracks = 0;
    std::uint64_t fakes = 0;
    std::uint64_t duplicates = 0;
    std::uint64_t collisions = 0; ///< that are visible
    std::uint64_t collisionsFound = 0;
    std::uint64_t vertices = 0;
    std::uint64_t fakeVertices = 0;
    std::uint64_t leadingRight = 0;     ///< events whose first vertex is the hard collision
    std::uint64_t collisionsOwning = 0; ///< that are visible, and made most tracks of some vertex
    std::uint64_t surplusVertices = 0;  ///< merged, split or fake; see VertexKind
    std::uint64_t tracksInVertices = 0;

    Share efficiency() const { return {particlesFound, particles}; }
    Share fakeRate() const { return {fakes, tracks}; }
    Share duplicateRate() const { return {duplicates, tracks}; }
    Share vertexEfficiency() const { return {collisionsFound, collisions}; }
    Share vertexFakeRate() const { return {fakeVertices, vertices}; }
    Share leadingVertexRight() const { return {leadingRight, events}; }
    Share vertexEfficiencyByTracks() const { return {collisionsOwning, collisions}; }
    Share vertexSurplusByTracks() const { return {surplusVertices, vertices}; }

    Score& operator+=(const Score& other);
    bool operator==(const Score&) const = default;
};

} // namespace tracklens
