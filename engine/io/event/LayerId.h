#pragma once

#include "engine/io/text/Table.h"

#include <compare>

namespace tracklens {

/// How an input names a layer.
struct LayerId {
    Index volume = 0;       ///< 0 if the input has no volumes
    Index layer = 0;        ///< a negative number wraps around
    std::string label = {}; ///< given in place of a number

    /// Such as "volume 8 layer 2".
    std::string description() const;
    auto operator<=>(const LayerId&) const = default;
};

/// The columns that place a row in the detector: volume, layer and module, or the geometry_id of ACTS.
class PlaceColumns {
public:
    static inline const Names layerNames{"layer_id",     "layer",       "layer_index",
                                         "layer_number", "geometry_id", "geometry_id_1"};

    explicit PlaceColumns(const Table& table);

    LayerId layer(const Table& table) const;
    /// noIndex if the row gives none.
    Index module(const Table& table) const;
    bool isActs() const { return m_geometry.has_value(); }

private:
    std::optional<Column> m_geometry;
    std::optional<Column> m_volume;
    std::optional<Column> m_layer;
    std::optional<Column> m_module;
};

} // namespace tracklens
