#include "render/playback/StepShapes.h"

#include "render/playback/StepScene.h"

#include <cmath>

namespace tracklens {
namespace {

const Layer& outerLayer(const Playback& playback, const SearchWindow& window) {
    const Detector& detector = *playback.event->detector;
    return detector.layers[detector.pairs[window.pair].outer];
}

} // namespace

Vector3 onSideOf(const Playback& playback, const PlaybackStep& step, const Vector3& point) {
    const float side = playback.event->hits[step.focus.back()].position.y < 0 ? -1 : 1;
    // A point on the beam must not lose its side either.
    return {0, side * std::max(std::hypot(point.x, point.y), 1e-6F), point.z};
}

std::vector<std::array<Vector3, 2>> windowSector(const Playback& playback, const SearchWindow& window) {
    const Vector3& hit = playback.event->hits[window.hit].position;
    const Vector3& beam = playback.settings.beamSpot;
    const double phi = std::atan2(hit.y - beam.y, hit.x - beam.x);
    const auto at = [&](double radius, double turn) {
        return Vector3{static_cast<float>(beam.x + radius * std::cos(phi + turn)),
                       static_cast<float>(beam.y + radius * std::sin(phi + turn)), hit.z};
    };
    constexpr int halfSteps = 6;
    std::vector<std::array<Vector3, 2>> spokes;
    for (int step = -halfSteps; step <= halfSteps; ++step) {
        const double turn = window.halfAngle * step / halfSteps;
        spokes.push_back(
            {at(std::hypot(hit.x - beam.x, hit.y - beam.y), turn), at(outerLayer(playback, window).maxR, turn)});
    }
    return spokes;
}

std::vector<std::array<Vector3, 2>> windowFan(const Playback& playback, const SearchWindow& window) {
    const Vector3& hit = playback.event->hits[window.hit].position;
    const Vector3& beam = playback.settings.beamSpot;
    const Layer& layer = outerLayer(playback, window);
    const double radius = std::hypot(hit.x - beam.x, hit.y - beam.y);
    std::vector<std::array<Vector3, 2>> edges;
    if (!window.z0 || radius == 0)
        return edges;
    for (const double z0 : {beam.z - *window.z0, beam.z + *window.z0}) {
        const double rise = hit.z - z0;
        const double toEnd = rise == 0 ? INFINITY : ((rise > 0 ? layer.maxZ : layer.minZ) - z0) / rise;
        const auto t = static_cast<float>(toEnd > 1 ? std::min(layer.maxR / radius, toEnd) : layer.maxR / radius);
        const Vector3 start{beam.x, beam.y, static_cast<float>(z0)};
        edges.push_back({start, pointBetween(start, hit, t)});
    }
    return edges;
}

unsigned viewsOf(const PlaybackStep& step) {
    return step.view == StepView::BeamLine      ? bit(ViewKind::BeamLine)
           : step.view == StepView::Projections ? bit(ViewKind::RPhi) | bit(ViewKind::RZ)
                                                : spatialViews;
}

Camera stepCamera(const Playback& playback, const PlaybackStep& step, const Projection& projection,
                  const Camera& current) {
    const ViewKind view = projection.view;
    Camera camera = homeCamera(view, extentOfLayers(*playback.event->detector));
    if (view == ViewKind::BeamLine) {
        if (step.highZ > step.lowZ) {
            camera.target.x = (step.lowZ + step.highZ) / 2;
            camera.halfWidth = (step.highZ - step.lowZ) / 2;
        }
        return camera;
    }
    if (view == ViewKind::Space) {
        camera.yaw = current.yaw;
        camera.pitch = current.pitch;
        camera.perspective = current.perspective;
    }
    std::vector<Vector3> points;
    points.reserve(step.focus.size() + 2);
    for (const Index hit : step.focus)
        points.push_back(playback.event->hits[hit].position);
    if (points.empty())
        return camera;
    camera.stretched &= !step.closeUp; // angles matter there
    if (step.window && view == ViewKind::RZ) {
        for (const auto& edge : windowFan(playback, *step.window))
            points.push_back(edge[0]);
    } else if (step.window) {
        for (const auto& spoke : windowSector(playback, *step.window))
            points.push_back(spoke[1]);
    } else if (step.view == StepView::Detector || step.chapter == Chapter::Fit) {
        points.push_back(playback.settings.beamSpot);
    }
    for (Vector3& point : points)
        point = projection.apply(step.closeUp && view == ViewKind::RZ ? onSideOf(playback, step, point) : point);
    const Viewport framed(view, Viewport(view, camera, 2, 2).framing(points), 2, 2);
    // One path needs some of the detector around it, and the legend some room.
    return framed.zoomed(!step.closeUp ? 1 : view == ViewKind::Space ? 0.6 : view == ViewKind::RPhi ? 0.88 : 1, {1, 1});
}

Camera cameraBetween(const Camera& from, const Camera& to, double fraction) {
    Camera camera = to;
    camera.target = pointBetween(from.target, to.target, static_cast<float>(fraction));
    camera.halfWidth = std::lerp(from.halfWidth, to.halfWidth, fraction);
    camera.halfHeight = std::lerp(from.halfHeight, to.halfHeight, fraction);
    return camera;
}

} // namespace tracklens
