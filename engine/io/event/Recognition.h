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
/// that the detector does not use are passed over.
bool fitsDetector(const HitTable& hits, const Detector& detector);

/// The bundled detector that fits, or null.
std::shared_ptr<const Detector> recogniseDetector(const HitTable& hits);

/// Throws Error if the hits fit a bundled detector only in another unit, and the user has not stated theirs.
void checkUnitAgainstBundled(const HitTable& hits);

/// For a detector that the user chose. Throws Error if most hits miss their layers, and notes it if some do.
void checkAgainstDetector(const HitTable& hits, const Detector& detector, std::vector<std::string>& notes);

} // namespace tracklens
