#pragma once

#include "render/Shapes.h"

#include <optional>

namespace tracklens {

/// Looks at `target` so that a box of the given half sizes fits the picture. With no yaw or pitch, x points right
/// and y up; the flat views keep it so.
struct Camera {
    Vector3 target;
    double halfWidth = 1; ///< in the view's coordinates
    double halfHeight = 1;
    double yaw = 0;   ///< rad, about y
    double pitch = 0; ///< rad, upwards
    bool perspective = false;
    bool stretched = false; ///< in r–z: r is magnified by a round factor, as far as the box then still fits

    /// The unit vector from the target to the eye.
    Vector3 towardsEye() const;
    /// Of the eye from the target.
    double distance() const { return 4 * halfWidth; }

    bool operator==(const Camera&) const = default;
};

enum class CameraPreset : std::uint8_t { Overview, Side, Top, AlongBeam };

/// Whether r–z at true scale would be a thin strip.
bool isLong(const Envelope& extent);

/// Shows the whole detector. The preset concerns the 3D view alone.
Camera homeCamera(ViewKind view, const Envelope& extent, CameraPreset preset = CameraPreset::Overview);

/// In pixels from the top left corner.
struct ScreenPoint {
    double x = 0;
    double y = 0;
};

/// A camera and the size of its picture: the one mapping that drawing, picking and the mouse all use.
class Viewport {
public:
    Viewport(ViewKind view, const Camera& camera, double width, double height);

    /// Nothing for a point behind the eye.
    std::optional<ScreenPoint> toScreen(const Vector3& point) const;
    /// The part of a segment that is in front of the eye.
    std::optional<std::array<ScreenPoint, 2>> toScreen(const Vector3& from, const Vector3& to) const;
    /// The point under a pixel, in the plane through the target.
    Vector3 fromScreen(ScreenPoint point) const;
    /// The unit vector's step on the screen, without scale or perspective.
    ScreenPoint directionOf(const Vector3& unit) const;

    /// Row by row, from the eye's coordinates to OpenGL's clip coordinates of a rectangle of the picture.
    std::array<double, 16> projectionMatrix(ScreenPoint corner, double width, double height) const;

    Camera panned(ScreenPoint by) const;
    Camera orbited(ScreenPoint by) const;
    /// Magnifies by `factor`, keeping what is under `fixed` in place.
    Camera zoomed(double factor, ScreenPoint fixed) const;
    /// Fills the picture with the points, keeping the direction of view.
    Camera framing(const std::vector<Vector3>& points) const;

    /// How far a point lies in front of the target.
    double nearness(const Vector3& point) const;
    /// The direction of the picture's top.
    std::array<double, 3> up() const { return {m_up[0], m_up[1], m_up[2]}; }
    const Camera& camera() const { return m_camera; }
    double pixelsPerUnit() const { return m_scaleX; }
    /// The vertical scale over the horizontal one.
    double stretch() const { return m_scaleY / m_scaleX; }
    double width() const { return m_width; }
    double height() const { return m_height; }

private:
    using Row = std::array<double, 4>;

    ViewKind m_view;
    Camera m_camera;
    double m_width;
    double m_height;
    double m_scaleX;
    double m_scaleY;
    Row m_right; ///< each of the three gives a coordinate from (x, y, z, 1)
    Row m_up;
    Row m_depth; ///< 1 at the target and 0 at the eye; 1 everywhere without perspective
    Row m_towardsEye;
};

} // namespace tracklens
