#include "render/Picking.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tracklens {
namespace {

constexpr double pickRadius = 6; // pixels
constexpr float finestTile = 16;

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

/// A point is given three times, and the end of a line twice. Nothing for what lies behind the eye.
using Corners = std::array<ScreenPoint, 3>;

std::optional<Corners> cornersOnScreen(const Collection& collection, Index primitive, const Viewport& viewport) {
    const Vector3* corners = &collection.corners[primitive * collection.cornersEach()];
    if (collection.shape == Shape::Lines) {
        const auto ends = viewport.toScreen(corners[0], corners[1]);
        return ends ? std::optional(Corners{(*ends)[0], (*ends)[1], (*ends)[1]}) : std::nullopt;
    }
    const auto first = viewport.toScreen(corners[0]);
    const auto second = collection.shape == Shape::Points ? first : viewport.toScreen(corners[1]);
    const auto third = collection.shape == Shape::Points ? first : viewport.toScreen(corners[2]);
    return first && second && third ? std::optional(Corners{*first, *second, *third}) : std::nullopt;
}

double distanceTo(Shape shape, const Corners& corners, ScreenPoint at) {
    if (shape != Shape::Triangles)
        return distanceToSegment(at, corners[0], corners[1]);
    return isInside(at, corners[0], corners[1], corners[2]) ? 0 : INFINITY;
}

} // namespace

PickIndex::PickIndex(const Scene& scene, const Viewport& viewport)
    : m_collections(scene.collections), m_viewport(viewport) {
    for (float size = finestTile; m_grids.empty() || m_grids.back().tiles.size() > 1; size *= 2) {
        const int columns = static_cast<int>(viewport.width() / size) + 1;
        const auto rows = static_cast<std::size_t>(viewport.height() / size) + 1;
        m_grids.push_back({size, columns, std::vector<std::vector<Entry>>(columns * rows)});
    }
    for (Index collection = 0; collection < m_collections.size(); ++collection) {
        const std::vector<ObjectRef>& objects = m_collections[collection]->objects;
        for (Index primitive = 0; primitive < objects.size(); ++primitive) {
            if (objects[primitive])
                add(collection, primitive);
        }
    }
}

void PickIndex::add(Index collection, Index primitive) {
    const std::optional<Corners> corners = cornersOnScreen(*m_collections[collection], primitive, m_viewport);
    if (!corners)
        return;
    const auto reach = [&](double ScreenPoint::* axis, double size) {
        const auto [least, most] = std::minmax({(*corners)[0].*axis, (*corners)[1].*axis, (*corners)[2].*axis});
        return std::pair(static_cast<float>(std::max(least - pickRadius, 0.0)),
                         static_cast<float>(std::min(most + pickRadius, size)));
    };
    const auto [left, right] = reach(&ScreenPoint::x, m_viewport.width());
    const auto [top, bottom] = reach(&ScreenPoint::y, m_viewport.height());
    if (const bool isInPicture = left < right && top < bottom; !isInPicture)
        return;
    Grid& grid = *std::ranges::lower_bound(m_grids, std::max(right - left, bottom - top), {}, &Grid::tileSize);
    grid.tiles[static_cast<int>(top / grid.tileSize) * grid.columns + static_cast<int>(left / grid.tileSize)].push_back(
        {left, top, right, bottom, collection, primitive});
}

ObjectRef PickIndex::objectAt(ScreenPoint at) const {
    ObjectRef best;
    std::tuple<double, Index, Index> bestMerit(-INFINITY, 0, 0);
    const auto consider = [&](const Entry& entry) {
        if (at.x < entry.left || at.x > entry.right || at.y < entry.top || at.y > entry.bottom)
            return;
        const Collection& collection = *m_collections[entry.collection];
        const ObjectRef object = collection.objects[entry.primitive];
        const double distance =
            distanceTo(collection.shape, *cornersOnScreen(collection, entry.primitive, m_viewport), at);
        // What is drawn larger is easier to hit; of equals, what is drawn last lies on top.
        const std::tuple merit(-(distance + handicap(object.kind) - collection.size / 4), entry.collection,
                               entry.primitive);
        if (distance <= pickRadius && merit > bestMerit) {
            best = object;
            bestMerit = merit;
        }
    };
    if (at.x < 0 || at.y < 0 || at.x > m_viewport.width() || at.y > m_viewport.height())
        return best;
    for (const Grid& grid : m_grids) {
        const auto lastColumn = static_cast<int>(at.x / grid.tileSize);
        const auto lastRow = static_cast<int>(at.y / grid.tileSize);
        for (int row = std::max(lastRow - 1, 0); row <= lastRow; ++row) {
            for (int column = std::max(lastColumn - 1, 0); column <= lastColumn; ++column)
                std::ranges::for_each(grid.tiles[row * grid.columns + column], consider);
        }
    }
    return best;
}

} // namespace tracklens
