#include "render/Camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tracklens {
namespace {

constexpr double quarterTurn = std::numbers::pi / 2;
constexpr double nearestDepth = 0.05;
constexpr double leastHalfSize = 1e-3;
constexpr double largestHalfSize = 1e5;

double dot(const std::array<double, 4>& row, const Vector3& point) {
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

std::array<double, 4> axisThrough(const Vector3& origin, double x, double y, double z) {
    return {x, y, z, -(x * origin.x + y * origin.y + z * origin.z)};
}

/// From above and from one end, with the whole envelope in the picture. A long one is seen more nearly end on.
Camera overview(const Envelope& extent) {
    const double slant = std::clamp(std::pow(3.2 * extent.radius / extent.halfLength, 0.6), 0.4, 1.0);
    Camera camera{{}, extent.halfLength, extent.halfLength, -0.72 * slant, 0.42 * slant, true};
    // The eye's distance follows the width, so this converges in a few rounds.
    for (int round = 0; round < 8; ++round) {
        camera.halfWidth = camera.halfHeight = std::max<double>(camera.halfWidth, extent.halfLength / 2);
        const Viewport viewport(ViewKind::Space, camera, 2, 2);
        ScreenPoint least{INFINITY, INFINITY};
        ScreenPoint most{-INFINITY, -INFINITY};
        for (int step = 0; step < 32; ++step) {
            const double phi = std::numbers::pi * step / 8;
            const Vector3 rim{static_cast<float>(extent.radius * std::cos(phi)),
                              static_cast<float>(extent.radius * std::sin(phi)),
                              step < 16 ? extent.halfLength : -extent.halfLength};
            const ScreenPoint at = viewport.toScreen(rim).value_or(ScreenPoint{1, 1});
            least = {std::min(least.x, at.x), std::min(least.y, at.y)};
            most = {std::max(most.x, at.x), std::max(most.y, at.y)};
        }
        camera.target = viewport.fromScreen({(least.x + most.x) / 2, (least.y + most.y) / 2});
        camera.halfWidth *= 0.53 * (most.x - least.x);
        camera.halfHeight *= 0.53 * (most.y - least.y);
    }
    return camera;
}

double roundStretch(double most) {
    constexpr std::array factors{1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0};
    return *(std::ranges::upper_bound(factors, std::max(most, 1.0)) - 1);
}

} // namespace

bool isLong(const Envelope& extent) {
    return extent.halfLength > 4 * extent.radius;
}

Vector3 Camera::towardsEye() const {
    return {static_cast<float>(std::cos(pitch) * std::sin(yaw)), static_cast<float>(std::sin(pitch)),
            static_cast<float>(std::cos(pitch) * std::cos(yaw))};
}

Camera homeCamera(ViewKind view, const Envelope& extent, CameraPreset preset) {
    const double radius = 1.1 * extent.radius;
    const double length = 1.06 * extent.halfLength;
    if (view == ViewKind::BeamLine)
        return {{0, 0.33F, 0}, std::min(length, 14.0), 0.85};
    if (view == ViewKind::RZ)
        return {.target = {}, .halfWidth = length, .halfHeight = radius, .stretched = isLong(extent)};
    if (view == ViewKind::RPhi || preset == CameraPreset::AlongBeam)
        return {{}, radius, radius};
    if (preset == CameraPreset::Overview)
        return overview(extent);
    return {{}, length, radius, -quarterTurn, preset == CameraPreset::Top ? quarterTurn : 0};
}

Viewport::Viewport(ViewKind view, const Camera& camera, double width, double height)
    : m_view(view), m_camera(camera), m_width(std::max(width, 1.0)), m_height(std::max(height, 1.0)),
      m_scaleX(m_width / 2 / camera.halfWidth), m_scaleY(m_height / 2 / camera.halfHeight) {
    if (view != ViewKind::BeamLine) {
        const double stretch = view == ViewKind::RZ && camera.stretched ? roundStretch(m_scaleY / m_scaleX) : 1;
        m_scaleX = std::min(m_scaleX, m_scaleY);
        m_scaleY = stretch * m_scaleX;
    }
    const double sinYaw = std::sin(camera.yaw);
    const double cosYaw = std::cos(camera.yaw);
    const double sinPitch = std::sin(camera.pitch);
    const double cosPitch = std::cos(camera.pitch);
    m_right = axisThrough(camera.target, cosYaw, 0, -sinYaw);
    m_up = axisThrough(camera.target, -sinPitch * sinYaw, cosPitch, -sinPitch * cosYaw);
    m_towardsEye = axisThrough(camera.target, cosPitch * sinYaw, sinPitch, cosPitch * cosYaw);
    const double perDistance = camera.perspective ? 1 / camera.distance() : 0;
    for (std::size_t i = 0; i < 4; ++i)
        m_depth[i] = (i == 3 ? 1 : 0) - perDistance * m_towardsEye[i];
}

std::optional<ScreenPoint> Viewport::toScreen(const Vector3& point) const {
    const double depth = dot(m_depth, point);
    if (depth < nearestDepth)
        return std::nullopt;
    return ScreenPoint{m_width / 2 + m_scaleX * dot(m_right, point) / depth,
                       m_height / 2 - m_scaleY * dot(m_up, point) / depth};
}

std::optional<std::array<ScreenPoint, 2>> Viewport::toScreen(const Vector3& from, const Vector3& to) const {
    auto start = toScreen(from);
    auto end = toScreen(to);
    if (start.has_value() != end.has_value()) {
        const double depth = dot(m_depth, from);
        const auto t = static_cast<float>((1.01 * nearestDepth - depth) / (dot(m_depth, to) - depth));
        (start ? end : start) = toScreen(pointBetween(from, to, t));
    }
    if (!start || !end)
        return std::nullopt;
    return std::array{*start, *end};
}

Vector3 Viewport::fromScreen(ScreenPoint point) const {
    const double right = (point.x - m_width / 2) / m_scaleX;
    const double up = (m_height / 2 - point.y) / m_scaleY;
    const auto step = [&](std::size_t i) { return static_cast<float>(right * m_right[i] + up * m_up[i]); };
    return {m_camera.target.x + step(0), m_camera.target.y + step(1), m_camera.target.z + step(2)};
}

ScreenPoint Viewport::directionOf(const Vector3& unit) const {
    return {dot(m_right, unit) - m_right[3], m_up[3] - dot(m_up, unit)};
}

double Viewport::nearness(const Vector3& point) const {
    return dot(m_towardsEye, point);
}

std::array<double, 16> Viewport::projectionMatrix(ScreenPoint corner, double width, double height) const {
    const double shiftX = (m_width - 2 * corner.x - width) / width;
    const double shiftY = (2 * corner.y + height - m_height) / height;
    constexpr double depthRange = 1e4; // cm, without perspective
    const double distance = m_camera.distance();
    const Row w = m_camera.perspective ? Row{0, 0, -1 / distance, 0} : Row{0, 0, 0, 1};
    // z = w − 2·near puts the near plane at z = −w and the far one at infinity.
    const Row z =
        m_camera.perspective ? Row{0, 0, w[2], -2 * nearestDepth} : Row{0, 0, -1 / depthRange, -distance / depthRange};
    std::array<double, 16> matrix{};
    matrix[0] = 2 * m_scaleX / width;
    matrix[5] = 2 * m_scaleY / height;
    for (std::size_t i = 0; i < 4; ++i) {
        matrix[i] += shiftX * w[i];
        matrix[4 + i] += shiftY * w[i];
        matrix[8 + i] = z[i];
        matrix[12 + i] = w[i];
    }
    return matrix;
}

Camera Viewport::panned(ScreenPoint by) const {
    Camera camera = m_camera;
    camera.target = fromScreen({m_width / 2 - by.x, m_height / 2 - (m_view == ViewKind::BeamLine ? 0 : by.y)});
    return camera;
}

Camera Viewport::orbited(ScreenPoint by) const {
    constexpr double radiansPerPixel = 0.007;
    Camera camera = m_camera;
    camera.yaw = std::remainder(camera.yaw - radiansPerPixel * by.x, 4 * quarterTurn);
    camera.pitch = std::clamp(camera.pitch + radiansPerPixel * by.y, -quarterTurn, quarterTurn);
    return camera;
}

Camera Viewport::zoomed(double factor, ScreenPoint fixed) const {
    factor = std::clamp(factor, m_camera.halfWidth / largestHalfSize, m_camera.halfWidth / leastHalfSize);
    const double shift = 1 - 1 / factor;
    Camera camera = panned({(m_width / 2 - fixed.x) * shift, (m_height / 2 - fixed.y) * shift});
    camera.halfWidth /= factor;
    if (m_view != ViewKind::BeamLine)
        camera.halfHeight /= factor;
    return camera;
}

Camera Viewport::framing(const std::vector<Vector3>& points) const {
    Camera camera = m_camera;
    if (points.empty())
        return camera;
    const auto middle = [&](float Vector3::* coordinate) {
        const auto [least, most] = std::ranges::minmax(points, {}, coordinate);
        return (least.*coordinate + most.*coordinate) / 2;
    };
    const bool alongBeamOnly = m_view == ViewKind::BeamLine;
    camera.target = {middle(&Vector3::x), alongBeamOnly ? camera.target.y : middle(&Vector3::y), middle(&Vector3::z)};
    constexpr double margin = 1.25;
    double halfWidth = alongBeamOnly ? 0.1 : 1;
    double halfHeight = 1;
    for (const Vector3& point : points) {
        halfWidth = std::max(halfWidth, std::abs(dot(m_right, point) - dot(m_right, camera.target)));
        halfHeight = std::max(halfHeight, std::abs(dot(m_up, point) - dot(m_up, camera.target)));
        if (camera.perspective) // keeps the eye clear of the nearest point
            halfWidth = std::max(halfWidth, std::abs(dot(m_towardsEye, point) - dot(m_towardsEye, camera.target)));
    }
    camera.halfWidth = margin * halfWidth;
    if (!alongBeamOnly)
        camera.halfHeight = margin * halfHeight;
    return camera;
}

} // namespace tracklens
