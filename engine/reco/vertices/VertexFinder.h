#pragma once

// The Vertices stage by itself, on the CPU, for anyone's tracks.

#include "engine/config/Parameters.h"
#include "engine/model/Track.h"
#include "engine/model/Vertex.h"

#include <span>

namespace tracklens {

/// What the finders need to know of a track.
struct TrackAtBeam {
    float z = 0;               ///< cm, at its closest approach to the beam
    float sigmaZ = 0;          ///< cm
    float pt = 0;              ///< GeV
    float tipSignificance = 0; ///< its distance from the beam over its error; 0 if unknown
    float sigmaInversePt = 0;  ///< 1/GeV; 0 if unknown
};

struct FoundVertices {
    /// A candidate of the mixture's last round, with what the cuts saw of it.
    struct Candidate {
        float z;
        float tracks;
        float gain;
    };

    std::vector<Vertex> vertices;     ///< the leading one first
    std::vector<Index> vertexOfTrack; ///< or noIndex

    // Only under vertex.useMixture.
    std::vector<float> probabilities; ///< by track: that it comes from its likeliest vertex; 0 if it was not used
    std::vector<Candidate> candidates;
    float tracksOfLargest = 0;
};

/// Reads only `parameters.vertex`, and takes every track to have enough layers.
FoundVertices findVertices(std::span<const TrackFit> tracks, const Parameters& parameters);

/// Also throws Error, naming the track, if a value is not finite or an error in z or a pT is not above 0.
FoundVertices findVertices(std::span<const TrackAtBeam> tracks, const Parameters& parameters);

} // namespace tracklens
