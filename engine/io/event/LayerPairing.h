#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Vector3.h"

namespace tracklens {

/// Where a track crosses a layer.
struct Crossing {
    Index layer = 0;
    Vector3 position;
};

/// The tracks for which layer pairs are laid out.
struct PairingGoal {
    double luminousHalfLength = 0; ///< cm
    double minRadius = 0;          ///< cm, of the circle of the softest track
};

/// Sets the pairs of a detector that has its layers. They are those that straight lines from the luminous region cross
/// one after the other or with one layer between, and those that `trueTracks` show, each given inside out. The windows
/// hold them all. Returns the mean number of layers that a line crosses.
double pairLayers(Detector& detector, const PairingGoal& goal,
                  const std::vector<std::vector<tracklens::Crossing>>& trueTracks);

} // namespace tracklens
