#pragma once

namespace tracklens {

/// A point in cm, a momentum in GeV, a field in T, or a direction.
struct Vector3 {
    float x = 0;
    float y = 0;
    float z = 0;

    bool operator==(const Vector3&) const = default;
};

} // namespace tracklens
