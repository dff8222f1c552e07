#pragma once

#include "engine/io/TracksFile.h"
#include "engine/model/Mask.h"
#include "engine/reco/Pipeline.h"
#include "gui/model/Cuts.h"
#include "render/Snapshot.h"

namespace tracklens::gui {

/// What the current result is compared with: other cuts, or another tracker's tracks.
struct Baseline {
    QString name;
    Settings settings; ///< with `tracks`, they serve only to fit those
    std::vector<Mask> masks = {};
    std::shared_ptr<const TrackFiles> tracks = {};

    static Baseline of(const Cuts& cuts) { return {cutsName(cuts), cuts.settings, cuts.masks}; }

    /// `event` was read from `source`, under any masks. Throws Error or Cancelled.
    Snapshot run(const std::shared_ptr<const Event>& event, const EventSource& source, Pipeline& pipeline,
                 const std::stop_token& stop) const;

    bool operator==(const Baseline&) const = default;
};

} // namespace tracklens::gui
