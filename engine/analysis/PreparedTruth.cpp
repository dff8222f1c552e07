#include "engine/analysis/PreparedTruth.h"

#include "engine/analysis/NearestPairs.h"
#include "engine/model/Error.h"
#include "engine/model/Mask.h"
#include "engine/model/Median.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace tracklens {
namespace {

constexpr double visiblePt = 0.5;
constexpr int visibleLayers = 4;
constexpr Index hardCollision = 1;

void countOtherLayers(const Event& event, std::vector<ParticleFacts>& facts) {
    std::set<std::array<Index, 3>> seen;
    for (Index index = 0; index < event.hits.size(); ++index) {
        const Hit& hit = withoutMasks(event).hits[index];
        const Index particle = event.truth.particleOfHit[index];
        if (particle == noIndex || hit.layer != noLayer || hit.frame == noIndex)
            continue;
        const Module& module = (*event.modules)[hit.frame];
        facts[particle].layerCount += seen.insert({particle, module.volumeId, module.layerId}).second;
    }
}

} // namespace

void validate(const TruthSelection& selection) {
    if (!(selection.minPt >= 0 && std::isfinite(selection.minPt)))
        throw Error("the least pT of a particle must be 0 GeV or more");
    if (selection.minLayers < 0)
        throw Error("the least number of layers of a particle must be 0 or more");
    if (!(selection.maxProductionRadius > 0))
        throw Error("the largest production radius must be above 0 cm");
    if (!(selection.vertexWindow > 0))
        throw Error("the vertex window must be above 0 cm");
    if (!(selection.match.fraction >= 0.5 && selection.match.fraction < 1))
        throw Error("the match fraction must be at least 0.5 and below 1: a track matches a particle that made more "
                    "than this share of its hits");
}

PreparedTruth::PreparedTruth(std::shared_ptr<const Event> event, const Vector3& beamSpot,
                             const TruthSelection& selection)
    : m_event(std::move(event)), m_beamSpot(beamSpot), m_selection(selection) {
    validate(selection);
    if (!m_event->hasTruth())
        throw Error("event " + m_event->name + " has no truth: no file says which particle made each hit");
    groupHits();
    selectParticles();
    findCollisions();
}

void PreparedTruth::groupHits() {
    const Truth& truth = m_event->truth;
    const auto forEachHit = [&](const auto& visit) {
        for (Index hit = 0; hit < m_event->hits.size(); ++hit) {
            if (truth.particleOfHit[hit] != noIndex && withoutMasks(*m_event).hits[hit].layer != noLayer)
                visit(hit, truth.particleOfHit[hit]);
        }
    };
    m_firstHit.assign(truth.particles.size() + 1, 0);
    forEachHit([&](Index, Index particle) { ++m_firstHit[particle + 1]; });
    std::partial_sum(m_firstHit.begin(), m_firstHit.end(), m_firstHit.begin());
    m_hits.resize(m_firstHit.back());
    std::vector<Index> next = m_firstHit;
    forEachHit([&](Index hit, Index particle) { m_hits[next[particle]++] = hit; });
}

void PreparedTruth::selectParticles() {
    const std::vector<Particle>& particles = m_event->truth.particles;
    m_facts.resize(particles.size());
    if (m_selection.countsAllLayers)
        countOtherLayers(*m_event, m_facts);
    for (Index index = 0; index < particles.size(); ++index) {
        const Particle& particle = particles[index];
        ParticleFacts& facts = m_facts[index];
        std::bitset<maxLayers> layers;
        for (const Index hit : hitsOf(index))
            layers.set(withoutMasks(*m_event).hits[hit].layer);
        facts.layerCount += static_cast<int>(layers.count());
        if (!particle.hasKinematics)
            continue;
        facts.pt = std::hypot(double{particle.momentum.x}, double{particle.momentum.y});
        facts.eta = facts.pt > 0 ? std::asinh(particle.momentum.z / facts.pt) : 0;
        facts.phi = std::atan2(double{particle.momentum.y}, double{particle.momentum.x});
        const double radius =
            std::hypot(double{particle.origin.x} - m_beamSpot.x, double{particle.origin.y} - m_beamSpot.y);
        facts.prompt = particle.charge != 0 && radius < m_selection.maxProductionRadius;
        // In single precision, so that a pT written as exactly the limit passes.
        facts.selected = facts.prompt && static_cast<float>(facts.pt) >= static_cast<float>(m_selection.minPt) &&
                         facts.layerCount >= m_selection.minLayers;
        if (facts.selected)
            m_selected.push_back(index);
    }
}

void PreparedTruth::findCollisions() {
    struct Members {
        std::vector<double> z;
        int visible = 0;
    };
    std::map<Index, Members> byNumber;
    for (Index index = 0; index < m_facts.size(); ++index) {
        const ParticleFacts& facts = m_facts[index];
        const Particle& particle = m_event->truth.particles[index];
        if (!facts.prompt || particle.collisionNumber == 0)
            continue;
        Members& members = byNumber[particle.collision()];
        members.z.push_back(double{particle.origin.z} - m_beamSpot.z);
        members.visible += facts.pt > visiblePt && facts.layerCount >= visibleLayers;
    }
    for (auto& [number, members] : byNumber)
        m_collisions.push_back({number, medianOf(members.z), members.visible});
}

Index PreparedTruth::particleOf(std::span<const Index> hits) const {
    return particleOf(hits, hits.size());
}

Index PreparedTruth::particleOf(std::span<const Index> hits, std::size_t length) const {
    // Boyer and Moore's vote finds the only particle that can have more than half of the hits.
    const std::vector<Index>& owners = m_event->truth.particleOfHit;
    Index leader = noIndex;
    int lead = 0;
    for (const Index hit : hits) {
        if (lead == 0)
            leader = owners[hit];
        lead += owners[hit] == leader ? 1 : -1;
    }
    const auto shared = std::ranges::count_if(hits, [&](Index hit) { return owners[hit] == leader; });
    return m_selection.match.accepts(shared, length) ? leader : noIndex;
}

Matching PreparedTruth::match(const Result& result) const {
    Matching matching;
    matching.tracks.resize(result.tracks.size());
    matching.trackOfParticle.assign(m_facts.size(), noIndex);
    Score& score = matching.score;
    score.events = 1;
    score.particles = m_selected.size();
    for (Index index = 0; index < result.tracks.size(); ++index) {
        const Track& track = result.tracks[index];
        TrackTruth& truth = matching.tracks[index];
        truth.particle = particleOf(result.hitsOf(track),
                                    track.hitCount + (result.imported ? result.imported->lackingHits[index] : 0));
        truth.kind = truth.particle == noIndex ? TrackKind::Fake : TrackKind::Matched;
        truth.counted = track.quality >= m_selection.match.minQuality;
        if (!truth.counted)
            continue;
        ++score.tracks;
        if (truth.particle == noIndex) {
            ++score.fakes;
        } else if (matching.trackOfParticle[truth.particle] != noIndex) {
            truth.kind = TrackKind::Duplicate;
            ++score.duplicates;
        } else {
            matching.trackOfParticle[truth.particle] = index;
            score.particlesFound += m_facts[truth.particle].selected;
        }
    }
    matchVertices(result, matching);
    matchVerticesByTracks(result, matching);
    return matching;
}

void PreparedTruth::matchVertices(const Result& result, Matching& matching) const {
    Score& score = matching.score;
    matching.vertexOfCollision = pairNearestInZ(m_collisions, result.vertices, m_selection.vertexWindow);
    score.vertices = score.fakeVertices = result.vertices.size();
    for (Index index = 0; result.hasVertices() && index < m_collisions.size(); ++index) {
        const Collision& collision = m_collisions[index];
        const bool found = matching.vertexOfCollision[index] != noIndex;
        score.collisions += collision.visible();
        score.collisionsFound += found && collision.visible();
        score.fakeVertices -= found;
        if (collision.number == hardCollision && !result.vertices.empty())
            score.leadingRight = std::abs(result.vertices.front().z - collision.z) < m_selection.vertexWindow;
    }
}

void PreparedTruth::matchVerticesByTracks(const Result& result, Matching& matching) const {
    Score& score = matching.score;
    std::vector<std::map<Index, Index>> madeBy(result.vertices.size()); // tracks by collision; 0 stands for none
    for (Index index = 0; index < result.tracks.size(); ++index) {
        const TrackTruth& truth = matching.tracks[index];
        if (const Index vertex = result.tracks[index].vertex; truth.counted && vertex < madeBy.size())
            ++madeBy[vertex][truth.particle == noIndex ? 0 : m_event->truth.particles[truth.particle].collision()];
    }
    matching.vertices.resize(madeBy.size());
    std::map<Index, VertexTruth*> foundOf;
    for (Index index = 0; index < madeBy.size(); ++index) {
        VertexTruth& vertex = matching.vertices[index];
        Share& purity = vertex.purity;
        for (const auto [collision, tracks] : madeBy[index]) {
            purity.whole += tracks;
            if (collision != 0 && tracks > purity.part) {
                purity.part = tracks;
                vertex.collision = collision;
            }
        }
        score.tracksInVertices += purity.whole;
        if (2 * purity.part > purity.whole) {
            vertex.kind = VertexKind::Split;
            VertexTruth*& found = foundOf[vertex.collision];
            found = found && found->purity.part >= purity.part ? found : &vertex;
        } else if (std::uint64_t{2} * madeBy[index][0] < purity.whole) {
            vertex.kind = VertexKind::Merged;
        }
    }
    for (const auto& [collision, vertex] : foundOf)
        vertex->kind = VertexKind::Found;
    score.surplusVertices = madeBy.size() - foundOf.size();
    score.collisionsOwning = std::ranges::count_if(
        m_collisions, [&](const Collision& each) { return each.visible() && foundOf.contains(each.number); });
}

} // namespace tracklens
