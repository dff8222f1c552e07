#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Hit.h"
#include "engine/model/Module.h"
#include "engine/model/Provenance.h"
#include "engine/model/Truth.h"

#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

namespace tracklens {

/// Everything else refers to a hit by its index in `hits`.
struct Event {
    std::string name; ///< NAME of NAME-hits.csv
    std::shared_ptr<const Detector> detector;
    std::shared_ptr<const std::vector<Module>> modules; ///< null if no frames came with the event
    std::pmr::vector<Hit> hits;                         ///< in ascending order of id; positions are finite
    std::vector<std::int64_t> hitIds;                   ///< the input's id of each hit
    Truth truth;
    std::vector<std::string> notes; ///< what the reader assumed, for the user
    /// The event as it was read, if some of this one's hits are masked or shifted; see Mask.h.
    std::shared_ptr<const Event> unmasked = {};
    Provenance provenance = {};
    std::vector<std::uint64_t> measurementIds =
        {}; ///< of each hit, if the hits are ACTS's space points, read with truth

    bool hasTruth() const { return !truth.particleOfHit.empty(); }
};

} // namespace tracklens
