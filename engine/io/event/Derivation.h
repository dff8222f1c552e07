#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Detector.h"
#include "engine/model/Truth.h"

namespace tracklens {

inline constexpr double assumedFieldTesla = 2;

struct DerivedDetector {
    Detector detector;
    std::vector<std::string> assumptions; ///< for the user
};

/// NAME-detector.
std::string derivedDetectorName(const std::string& eventName);

/// Works out layers, layer pairs and windows from the hits of one event. The truth may be empty. Throws Error if the
/// hits do not lie on cylinders and disks around the z axis.
DerivedDetector deriveDetector(const std::string& eventName, const HitTable& hits, const Truth& truth,
                               std::optional<double> fieldTesla);

} // namespace tracklens
