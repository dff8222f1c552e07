#pragma once

#include "engine/io/InputFile.h"

#include <memory>
#include <vector>

namespace tracklens {

/// The files of one event. All but `hits` may be empty.
struct EventSource {
    std::string name; ///< NAME of NAME-hits.csv
    InputFile hits;
    InputFile truth;
    InputFile particles;
    InputFile pixels;         ///< TrackML's cells file
    InputFile simulatedHits;  ///< the truth of ACTS space points
    InputFile measurementMap; ///< from space points to simulated hits, where they do not go row by row
    InputFile modules;        ///< detectors.csv
    /// The largest event of the same folder, if that is another: an unknown detector is derived from it.
    std::shared_ptr<const EventSource> largestSibling;
};

/// The events of hits files, folders and zip archives, in the order of the inputs and then by name. Nothing is
/// read yet. Throws Error if an input is missing or holds no event.
std::vector<EventSource> findEvents(const std::vector<std::filesystem::path>& inputs);

} // namespace tracklens
