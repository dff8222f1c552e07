#include "render/Picking.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

constexpr double pickRadius = 6; // pixels

/// Added to an object's distance, in pixels.
double handicap(ObjectKind kind) {
    switch (kind) {
    case ObjectKind::Vertex:
        return -3;
    case ObjectKind::Hit:
        return 0;
    case ObjectKind::Track:
    case ObjectKind::Particle:
        return 1;
    case ObjectKind::Module:
        return 2 * pickRadius;
    default:
        return 3;
    }
}

double distanceToSegment(ScreenPoint at, ScreenPoint from, ScreenPoint to) {
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double along = (at.x - from.x) * dx + (at.y - from.y) * dy;
    const double t = std::clamp(along / std::max(dx * dx + dy * dy, 1e-12), 0.0, 1.0);
    const double x = from.x + t * dx - at.x;
    const double y = from.y + t * dy - at.y;
    return std::sqrt(x * x + y * y);
}

bool isInside(ScreenPoint at, ScreenPoint a, ScreenPoint b, ScreenPoint c) {
    const auto isLeft = [&](ScreenPoint from, ScreenPoint to) {
        return (to.x - from.x) * (at.y - from.y) > (to.y - from.y) * (at.x - from.x);
    };
    return isLeft(a, b) == isLeft(b, c) && isLeft(b, c) == isLeft(c, a) && (isLeft(a, b) || isLeft(b, a));
}

double distanceTo(Shape shape, const Vector3* corners, const Viewport& viewport, ScreenPoint at) {
    if (shape == Shape::Lines) {
        const auto ends = viewport.toScreen(corners[0], corners[1]);
        return ends ? distanceToSegment(at, (*ends)[0], (*ends)[1]) : INFINITY;
    }
    const auto first = viewport.toScreen(corners[0]);
    if (shape == Shape::Points)
        return first ? distanceToSegment(at, *first, *first) : INFINITY;
    const auto second = viewport.toScreen(corners[1]);
    const auto third = viewport.toScreen(corners[2]);
    return first && second && third && isInside(at, *first, *second, *third) ? 0 : INFINITY;
}

} // namespace

ObjectRef pick(const Scene& scene, const Viewport& viewport, ScreenPoint at) {
    ObjectRef best;
    double bestScore = INFINITY;
    for (const auto& collection : scene.collections) {
        for (std::size_t i = 0; i < collection->count(); ++i) {
            const ObjectRef object = collection->objects[i];
            if (!object)
                continue;
            const double distance =
                distanceTo(collection->shape, &collection->corners[i * collection->cornersEach()], viewport, at);
            if (distance > pickRadius)
                continue;
            // What is drawn larger is easier to hit; of equals, what is drawn last lies on top.
            const double score = distance + handicap(object.kind) - collection->size / 4;
            if (score <= bestScore) {
                best = object;
                bestScore = score;
            }
        }
    }
    return best;
}

} // namespace tracklens
