#include "render/Projection.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

/// The factor by which the fisheye stretches a distance.
float stretch(float distance, double fisheye, float largest) {
    return static_cast<float>((1 + fisheye) / (1 + fisheye * std::abs(distance) / largest));
}

Vector3 flatten(const Projection& projection, const Vector3& point, bool above) {
    const float r = std::sqrt(point.x * point.x + point.y * point.y);
    const float radial = stretch(r, projection.fisheye, projection.extent.radius);
    if (projection.view == ViewKind::RPhi)
        return {point.x * radial, point.y * radial, 0};
    return {point.z * stretch(point.z, projection.fisheye, projection.extent.halfLength), (above ? r : -r) * radial, 0};
}

void addSegment(Collection& flat, const Projection& projection, const Vector3& from, const Vector3& to, Rgba colour,
                ObjectRef object) {
    // A segment stays on one side of the beam, so that no line crosses the r–z picture.
    const bool above = from.y + to.y >= 0;
    int pieces = 1;
    if (projection.isDistorted()) {
        const float length = std::max(std::hypot(to.x - from.x, to.y - from.y) / projection.extent.radius,
                                      std::abs(to.z - from.z) / projection.extent.halfLength);
        pieces += static_cast<int>(std::fmin(12 * length, 12));
    }
    Vector3 start = flatten(projection, from, above);
    for (int piece = 1; piece <= pieces; ++piece) {
        const float t = static_cast<float>(piece) / static_cast<float>(pieces);
        const Vector3 end = flatten(projection, piece == pieces ? to : pointBetween(from, to, t), above);
        flat.add({start, end}, colour, object);
        start = end;
    }
}

/// The cut runs along the beam, unless the camera looks along it.
std::shared_ptr<const Collection> withoutNearHalf(const Collection& whole, const Vector3& eye) {
    const bool isEndOn = std::hypot(eye.x, eye.y) < 0.1F;
    Collection half = whole.emptyCopy();
    for (std::size_t i = 0; i < whole.count(); ++i) {
        const Vector3& centre = whole.centres[i];
        if ((isEndOn ? centre.z * eye.z : centre.x * eye.x + centre.y * eye.y) > 0)
            continue;
        const auto corners = std::span(whole.corners).subspan(i * whole.cornersEach(), whole.cornersEach());
        half.corners.insert(half.corners.end(), corners.begin(), corners.end());
        half.colours.push_back(whole.colours[i]);
        half.objects.push_back(whole.objects[i]);
        half.centres.push_back(centre);
    }
    return std::make_shared<const Collection>(std::move(half));
}

bool isFlat(ViewKind view) {
    return view == ViewKind::RPhi || view == ViewKind::RZ;
}

} // namespace

double Projection::horizontal(double distance) const {
    const float largest = view == ViewKind::RZ ? extent.halfLength : extent.radius;
    return isDistorted() ? distance * stretch(static_cast<float>(distance), fisheye, largest) : distance;
}

Vector3 Projection::apply(const Vector3& point) const {
    return isFlat(view) ? flatten(*this, point, point.y >= 0) : point;
}

std::shared_ptr<const Collection> Projection::apply(const std::shared_ptr<const Collection>& collection) const {
    if (!isFlat(view))
        return collection->centres.empty() ? collection : withoutNearHalf(*collection, towardsEye);
    Collection flat = collection->emptyCopy();
    flat.solid = flat.fades = false;
    flat.corners.reserve(collection->corners.size());
    flat.colours.reserve(collection->count());
    flat.objects.reserve(collection->count());
    for (std::size_t i = 0; i < collection->count(); ++i) {
        const Vector3* corners = &collection->corners[i * collection->cornersEach()];
        const Rgba colour = collection->colours[i];
        const ObjectRef object = collection->objects[i];
        if (collection->shape == Shape::Points) {
            flat.add({apply(corners[0])}, colour, object);
        } else if (collection->shape == Shape::Lines) {
            addSegment(flat, *this, corners[0], corners[1], colour, object);
        } else {
            const bool above = corners[0].y + corners[1].y + corners[2].y >= 0;
            flat.add({flatten(*this, corners[0], above), flatten(*this, corners[1], above),
                      flatten(*this, corners[2], above)},
                     colour, object);
        }
    }
    return std::make_shared<const Collection>(std::move(flat));
}

Scene Projection::apply(const Scene& scene) const {
    return ProjectionCache().apply(*this, scene);
}

Scene ProjectionCache::apply(const Projection& projection, const Scene& scene) {
    if (projection != m_projection)
        m_sources.clear();
    const unsigned view = bit(projection.view);
    Scene projected;
    std::vector<std::shared_ptr<const Collection>> sources;
    for (const auto& collection : scene.collections) {
        if (!(collection->views & view))
            continue;
        const auto known = std::ranges::find(m_sources, collection);
        projected.collections.push_back(known == m_sources.end() ? projection.apply(collection)
                                                                 : m_projected[known - m_sources.begin()]);
        sources.push_back(collection);
    }
    for (const Label& label : scene.labels) {
        if (label.views & view)
            projected.labels.emplace_back(label).position = projection.apply(label.position);
    }
    for (const Legend& legend : scene.legends) {
        if (legend.views & view)
            projected.legends.push_back(legend);
    }
    projected.notes = scene.notes;
    projected.omissions = scene.omissions;
    m_projection = projection;
    m_sources = std::move(sources);
    m_projected = projected.collections;
    return projected;
}

} // namespace tracklens
