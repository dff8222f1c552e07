#pragma once

#include "engine/analysis/Score.h"
#include "engine/model/Event.h"
#include "engine/model/Result.h"

namespace tracklens {

/// Which tracks count, and when one stands for a particle.
struct MatchRule {
    Quality minQuality = Quality::HighPurity;
    double fraction = 0.75; ///< the particle made more than this share of the track's hits; from 0.5 to below 1

    bool accepts(std::size_t shared, std::size_t hitCount) const {
        return static_cast<double>(shared) > fraction * static_cast<double>(hitCount);
    }
    bool operator==(const MatchRule&) const = default;
};

/// The denominator of the efficiency: charged particles from near the beam.
struct TruthSelection {
    double minPt = 0.9;               ///< GeV
    int minLayers = 3;                ///< of those that are reconstructed
    double maxProductionRadius = 0.1; ///< cm from the beam spot
    double vertexWindow = 0.03;       ///< cm; a vertex stands for a collision that is nearer in z
    MatchRule match = {};
    /// Layers that are not reconstructed count too, where the event has the modules that name them.
    bool countsAllLayers = false;

    bool operator==(const TruthSelection&) const = default;
};

/// Throws Error, naming the value that is out of range.
void validate(const TruthSelection& selection);

/// What is known of a particle beyond the file's columns. Its kinematics are 0 if the file gives none.
struct ParticleFacts {
    double pt = 0;
    double eta = 0;
    double phi = 0;
    int layerCount = 0;
    bool prompt = false;   ///< charged, and made within the selection's radius
    bool selected = false; ///< in the denominator
};

struct Collision {
    Index number = 0;         ///< 1 is the hard one
    double z = 0;             ///< cm from the beam spot: the median of its prompt particles
    int visibleParticles = 0; ///< prompt, above 0.5 GeV and on four layers

    bool visible() const { return visibleParticles >= 3; }
};

enum class TrackKind : std::uint8_t { Matched, Duplicate, Fake };

constexpr std::string_view trackKindName(TrackKind kind) {
    return kind == TrackKind::Matched ? "matched" : kind == TrackKind::Duplicate ? "duplicate" : "fake";
}

struct TrackTruth {
    Index particle = noIndex; ///< noIndex for a fake
    /// Of the counted tracks of a particle, all but the first are duplicates. A track that is not counted is never one.
    TrackKind kind = TrackKind::Fake;
    bool counted = false; ///< its quality is high enough
};

/// A collision owns a vertex if it made more than half of its tracks.
enum class VertexKind : std::uint8_t {
    Found,  ///< of the vertices that a collision owns, the one with most of its tracks
    Merged, ///< it has no owner, and more than half of its tracks are from collisions
    Split,  ///< any other vertex with an owner
    Fake,
};

struct VertexTruth {
    VertexKind kind = VertexKind::Fake;
    Index collision = 0; ///< the number of the one that made most of its tracks, or 0
    Share purity;        ///< that collision's share of its counted tracks
};

struct Matching {
    std::vector<TrackTruth> tracks;       ///< by index into Result::tracks
    std::vector<Index> trackOfParticle;   ///< noIndex for a particle without a counted track
    std::vector<Index> vertexOfCollision; ///< by index into PreparedTruth::collisions(); noIndex if not found
    Score score;
    std::vector<VertexTruth> vertices = {}; ///< by their tracks; by index into Result::vertices
};

/// The truth of one event, arranged for matching many results. Any number of threads may use it at once.
class PreparedTruth {
public:
    /// Throws Error if the event has no truth or the selection is out of range.
    PreparedTruth(std::shared_ptr<const Event> event, const Vector3& beamSpot, const TruthSelection& selection = {});

    /// `result` must be of this event, and hold at least the tracks that the selection counts.
    Matching match(const Result& result) const;
    Score score(const Result& result) const { return match(result).score; }

    /// The particle that a track of these hits stands for, or noIndex.
    Index particleOf(std::span<const Index> hits) const;

    /// Particles are indices into Event::truth.particles.
    std::span<const Index> selected() const { return m_selected; }
    const ParticleFacts& facts(Index particle) const { return m_facts[particle]; }
    /// Its hits on the reconstructed layers.
    std::span<const Index> hitsOf(Index particle) const {
        return std::span(m_hits).subspan(m_firstHit[particle], m_firstHit[particle + 1] - m_firstHit[particle]);
    }
    std::span<const Collision> collisions() const { return m_collisions; }

    const std::shared_ptr<const Event>& event() const { return m_event; }
    const Vector3& beamSpot() const { return m_beamSpot; }
    const TruthSelection& selection() const { return m_selection; }

private:
    Index particleOf(std::span<const Index> hits, std::size_t length) const;
    void groupHits();
    void selectParticles();
    void findCollisions();
    void matchVertices(const Result& result, Matching& matching) const;
    void matchVerticesByTracks(const Result& result, Matching& matching) const;

    std::shared_ptr<const Event> m_event;
    Vector3 m_beamSpot;
    TruthSelection m_selection;
    std::vector<Index> m_firstHit;
    std::vector<Index> m_hits;
    std::vector<ParticleFacts> m_facts;
    std::vector<Index> m_selected;
    std::vector<Collision> m_collisions;
};

} // namespace tracklens
