#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Event.h"
#include "engine/model/Result.h"

namespace tracklens {

/// An event, settings, and the result that those two gave. Cheap to copy, and safe to read from any thread.
struct Snapshot {
    std::shared_ptr<const Event> event; ///< null until one is open
    Settings settings;
    /// Never null. It holds tracks of every quality, or nothing if the run did not finish.
    std::shared_ptr<const Result> result = std::make_shared<const Result>();

    /// False until a run has finished, or another tracker's tracks have been read.
    bool hasResult() const { return event && (result->milliseconds > 0 || result->imported); }
    const CellGraph& graph() const {
        static const CellGraph none;
        return result->graph ? *result->graph : none;
    }
    const Vector3& hitPosition(Index hit) const { return event->hits[hit].position; }

    Vector3 fromBeamSpot(const Vector3& point) const {
        return {point.x - settings.beamSpot.x, point.y - settings.beamSpot.y, point.z - settings.beamSpot.z};
    }
    Vector3 toDetectorFrame(const Vector3& point) const {
        return {point.x + settings.beamSpot.x, point.y + settings.beamSpot.y, point.z + settings.beamSpot.z};
    }
};

} // namespace tracklens
