#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Detector.h"

#include <memory>

namespace tracklens {

/// Finds a detector's layers by the ids of an input.
class LayerLookup {
public:
    LayerLookup(const Detector& detector, const std::vector<LayerId>& ids);

    /// The layer for ids[id], or noLayer. Of several with the same ids, such as twin disks, the nearest.
    std::uint16_t layerAt(std::size_t id, double r, double z) const;

private:
    const Detector& m_detector;
    std::vector<std::vector<std::uint16_t>> m_layersOfId;
};

/// Whether both the ids and the positions of the hits are this detector's. Layers may be empty, and hits of volumes
/// that the detector does not use are passed over. All hits together may be shifted across the beam by up to 2 cm.
bool fitsDetector(const HitTable& hits, const Detector& detector);

/// Whether every layer id of the hits is the detector's too, and they fit it.
bool coversHits(const Detector& detector, const HitTable& hits);

/// The detector's layer for each hit, told by position alone: the hits that share a Hit::layer and a side must lie on
/// one layer, and different ones on different layers. Empty if they do not.
std::vector<std::uint16_t> layersByPosition(std::span<const Hit> hits, const Detector& detector);

/// Gives the hits the ids of those layers. Changes nothing and returns false if there are none.
bool renumberByPosition(HitTable& hits, const Detector& detector);

/// The bundled detector that fits, or null.
std::shared_ptr<const Detector> recogniseDetector(const HitTable& hits);

/// Throws Error if the hits fit a bundled detector only in another unit, and the user has not stated theirs.
void checkUnitAgainstBundled(const HitTable& hits);

/// For a detector that the user chose. Throws Error if most hits miss their layers, and notes it if some do.
void checkAgainstDetector(const HitTable& hits, const Detector& detector, std::vector<std::string>& notes);

} // namespace tracklens
