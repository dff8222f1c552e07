#pragma once

#include "engine/model/Portable.h"
#include "engine/model/Vector3.h"

#include <cmath>
#include <memory>
#include <string>
#include <vector>

namespace tracklens {

/// pT [GeV] = gevPerTeslaCm · B [T] · R [cm].
inline constexpr double gevPerTeslaCm = 0.00299792458;

/// Evenly spaced grid points, in cm.
struct FieldAxis {
    float first = 0;
    float step = 1;
    Index count = 1;
};

enum class FieldKind : std::uint8_t {
    Constant,
    Cylindrical, ///< axes r, (unused), z; values are (Br, Bφ, Bz)
    Cartesian,   ///< axes x, y, z; values are (Bx, By, Bz)
};

struct FieldGrid {
    FieldKind kind = FieldKind::Constant;
    FieldAxis axes[3];
};

struct FieldMap {
    std::string source; ///< the file it was read from
    FieldGrid grid;
    std::vector<Vector3> values; ///< T; point (i, j, k) is at (i · axes[1].count + j) · axes[2].count + k
};

/// A field as plain data, for either back end.
struct FieldView {
    FieldGrid grid;
    Vector3 constant;
    const Vector3* values = nullptr;

    /// In T, at a point of the detector's frame. Maps are interpolated linearly and continue their edge values.
    TL_HOST_DEVICE Vector3 at(const Vector3& point) const {
        if (grid.kind == FieldKind::Constant)
            return constant;
        if (grid.kind == FieldKind::Cartesian)
            return interpolate(point);
        const float r = std::sqrt(point.x * point.x + point.y * point.y);
        const Vector3 local = interpolate({r, 0, point.z});
        const float cosPhi = r > 0 ? point.x / r : 0;
        const float sinPhi = r > 0 ? point.y / r : 0;
        return {local.x * cosPhi - local.y * sinPhi, local.x * sinPhi + local.y * cosPhi, local.z};
    }

private:
    TL_HOST_DEVICE Vector3 interpolate(const Vector3& point) const {
        const float coordinates[3] = {point.x, point.y, point.z};
        Index below[3];
        float beyond[3];
        for (int a = 0; a < 3; ++a) {
            const FieldAxis& axis = grid.axes[a];
            const float steps = std::fmin(std::fmax((coordinates[a] - axis.first) / axis.step, 0.0F),
                                          static_cast<float>(axis.count - 1));
            below[a] = static_cast<Index>(steps);
            beyond[a] = steps - static_cast<float>(below[a]);
        }
        Vector3 sum;
        for (Index corner = 0; corner < 8; ++corner) {
            Index index = 0;
            float weight = 1;
            for (int a = 0; a < 3; ++a) {
                const Index up = (corner >> a) & 1U;
                index = index * grid.axes[a].count + below[a] + up;
                weight *= up ? beyond[a] : 1 - beyond[a];
            }
            // A corner past the last grid point has weight 0 and is not read.
            if (weight > 0) {
                const Vector3& value = values[index];
                sum = {sum.x + weight * value.x, sum.y + weight * value.y, sum.z + weight * value.z};
            }
        }
        return sum;
    }
};

struct Field {
    Vector3 constant;                    ///< T; used if there is no map
    std::shared_ptr<const FieldMap> map; ///< compared by identity

    static Field alongZ(double tesla) { return {{0, 0, static_cast<float>(tesla)}, nullptr}; }
    FieldView view() const { return map ? FieldView{map->grid, {}, map->values.data()} : FieldView{{}, constant}; }
    Vector3 at(const Vector3& point) const { return view().at(point); }
    bool operator==(const Field&) const = default;
};

} // namespace tracklens
