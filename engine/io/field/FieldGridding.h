#pragma once

#include "engine/model/Field.h"

#include <array>

namespace tracklens {

/// The rows of a field map, in any order.
struct FieldSamples {
    struct Point {
        std::array<float, 3> position; ///< (r, 0, z) or (x, y, z); in cm if unitKnown
        Vector3 value;
        Index line = 0;
    };

    std::string origin;
    FieldKind kind = FieldKind::Cylindrical;
    bool unitKnown = false;
    std::vector<Point> points;
    bool hasActsHeader = false; ///< exactly r,z,Br,Bz or x,y,z,Bx,By,Bz
};

/// Throws Error unless the points fill an evenly spaced grid. A map that starts at z = 0, or at x = y = 0, is
/// mirrored as a solenoid's field is. That, and the choice of an unknown unit, is added to `notes`.
FieldMap arrangeOnGrid(const FieldSamples& samples, std::vector<std::string>& notes);

} // namespace tracklens
