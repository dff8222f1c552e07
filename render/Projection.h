#pragma once

#include "render/Shapes.h"

namespace tracklens {

/// From the detector's frame to a view's coordinates: (x, y, 0) for r–φ, and (z, ±r, 0) for r–z, with the sign of y.
/// The fisheye maps a distance ρ to ρ (1 + d ρmax) / (1 + d ρ); in r–z it does so for r and z separately.
struct Projection {
    ViewKind view = ViewKind::Space;
    double fisheye = 0; ///< d · ρmax
    Envelope extent = {};
    Vector3 towardsEye = {0, 0, 1}; ///< in 3D, the side on which the detector is cut away

    bool isDistorted() const { return fisheye > 0 && (view == ViewKind::RPhi || view == ViewKind::RZ); }
    /// Where the fisheye puts a distance along the picture's horizontal axis.
    double horizontal(double distance) const;

    Vector3 apply(const Vector3& point) const;
    std::shared_ptr<const Collection> apply(const std::shared_ptr<const Collection>& collection) const;
    /// Keeps only what belongs to the view.
    Scene apply(const Scene& scene) const;

    bool operator==(const Projection&) const = default;
};

/// Projects scene after scene, and gives the same collection again for one that did not change.
class ProjectionCache {
public:
    Scene apply(const Projection& projection, const Scene& scene);

private:
    Projection m_projection;
    std::vector<std::shared_ptr<const Collection>> m_sources;
    std::vector<std::shared_ptr<const Collection>> m_projected;
};

} // namespace tracklens
