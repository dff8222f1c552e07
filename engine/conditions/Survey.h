#pragma once

#include "engine/conditions/BeamFit.h"
#include "engine/conditions/Finding.h"
#include "engine/config/SelectorLayout.h"
#include "engine/io/EventReader.h"

#include <stop_token>

namespace tracklens {

/// How much one true particle bends.
struct Bending {
    double tesla = 0; ///< the field along z that gives its hits' curvature at its true momentum and charge
    Vector3 where;    ///< its middle hit
    double error = 0; ///< T, from the hits' errors
};

/// The barrel clusters of the tracks in some range of angle; both figures are medians.
struct ClusterLengths {
    std::size_t count = 0;
    double eighths = 0;
    double cotTheta = 0;
};

/// What the first events of a sample show, whatever the cuts, the field and the beam spot are set to.
struct Survey {
    std::shared_ptr<const Detector> detector;
    Provenance provenance;
    std::size_t events = 0;
    double hitsPerEvent = 0;         ///< on the detector's layers
    std::optional<BeamFit> beam;     ///< nothing if there are too few tracks
    std::vector<Bending> bendings;   ///< empty without truth
    std::optional<Finding> straight; ///< what the tracks alone say, if they do not bend
    ClusterLengths clusters;         ///< of all tracks
    ClusterLengths inclinedClusters; ///< of those with |cot θ| > 1
    std::vector<Finding> findings;   ///< those that no cut, field or beam spot changes
    TrainingSample likeness = {};    ///< for comparing with a selector's events; without the field
};

/// Of events of one detector; there must be at least one. It runs on one CPU thread, so that every machine finds the
/// same. Throws Cancelled.
Survey surveyEvents(std::span<const std::shared_ptr<const Event>> events, const std::stop_token& stop = {});

/// Whether two events lie in one folder and state the same conditions, and so belong to one sample if they are of one
/// detector.
bool areNeighbours(const EventSource& a, const EventSource& b);

/// Reads and surveys the first events of the sample to which `event`, read from `source`, belongs among `sources`.
/// Events that cannot be read are passed over. Throws Cancelled.
Survey surveySample(const EventReader& reader, std::span<const EventSource> sources, const EventSource& source,
                    const std::shared_ptr<const Event>& event, const std::stop_token& stop = {});

} // namespace tracklens
