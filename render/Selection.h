#pragma once

// Finds a selection again in another result.

#include "render/Relatives.h"
#include "render/Scene.h"
#include "render/Snapshot.h"

namespace tracklens {

/// Names an object by what it is made of, so that it can be found again in another result of the same event.
struct Anchor {
    ObjectKind kind = ObjectKind::None;
    Index index = noIndex;          ///< of a hit, a particle or a module
    std::vector<Index> hits = {};   ///< of a cell, a link or a track
    float z = 0;                    ///< of a vertex
    Quality quality = Quality::Bad; ///< of a track

    bool operator==(const Anchor&) const = default;
};

Anchor anchorOf(const Snapshot& snapshot, ObjectRef object);

struct Selection {
    std::vector<ObjectRef> objects;
    std::string note; ///< what became of the objects that changed or disappeared
};

/// What the anchors have become. A lost track gives way to the track with most of its hits, else to its particle,
/// else to its hits.
Selection follow(const Snapshot& snapshot, const std::vector<Anchor>& anchors);

} // namespace tracklens
