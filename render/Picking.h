#pragma once

#include "render/Camera.h"

namespace tracklens {

/// Finds what is drawn at a point of a picture. It holds grids whose tiles double in size, and files each primitive
/// once: in the finest grid whose tiles are as large as it, at its upper left corner. So a point needs only 2 × 2 tiles
/// of each grid.
class PickIndex {
public:
    /// `scene` is already projected.
    PickIndex(const Scene& scene, const Viewport& viewport);

    /// The object at the point, or within a few pixels of it. Where several are in reach, small and rare ones win:
    /// vertices, then hits, tracks, cells, and modules last.
    ObjectRef objectAt(ScreenPoint at) const;

private:
    /// The pixels from which a primitive may be in reach.
    struct Entry {
        float left, top, right, bottom;
        Index collection;
        Index primitive;
    };
    struct Grid {
        float tileSize;
        int columns;
        std::vector<std::vector<Entry>> tiles;
    };

    void add(Index collection, Index primitive);

    std::vector<std::shared_ptr<const Collection>> m_collections;
    Viewport m_viewport;
    std::vector<Grid> m_grids;
};

} // namespace tracklens
