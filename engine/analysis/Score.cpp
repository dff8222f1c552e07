#include "engine/analysis/Score.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

/// (k + ½ ± √(k(n − k)/n + ¼)) / (n + 1)
double wilsonBound(const Share& share, double sign) {
    const auto n = static_cast<double>(share.whole);
    const auto k = static_cast<double>(share.part);
    return std::clamp((k + 0.5 + sign * std::sqrt(share.value() * (n - k) + 0.25)) / (n + 1), 0.0, 1.0);
}

} // namespace

double Share::low() const {
    return wilsonBound(*this, -1);
}

double Share::high() const {
    return wilsonBound(*this, 1);
}

Score& Score::operator+=(const Score& other) {
    events += other.events;
    particles += other.particles;
    particlesFound += other.particlesFound;
    tracks += other.tracks;
    fakes += other.fakes;
    duplicates += other.duplicates;
    collisions += other.collisions;
    collisionsFound += other.collisionsFound;
    vertices += other.vertices;
    fakeVertices += other.fakeVertices;
    leadingRight += other.leadingRight;
    collisionsOwning += other.collisionsOwning;
    surplusVertices += other.surplusVertices;
    tracksInVertices += other.tracksInVertices;
    return *this;
}

} // namespace tracklens
