#include "render/playback/RiemannScene.h"

#include <cmath>
#include <numbers>

namespace tracklens {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double largestMagnification = 60;

/// The arguments are in units of L.
Vector3 placed(double x, double y, double height) {
    return {static_cast<float>(x), static_cast<float>(height), static_cast<float>(-y)};
}

Vector3 lifted(double x, double y) {
    return placed(x, y, x * x + y * y);
}

double shownRadius(const FitAnatomy& anatomy, double reach) {
    double near = 0;
    for (const FittedHit& hit : anatomy.hits)
        near = std::max(near, 1.12 * std::hypot(hit.position.x, hit.position.y));
    const Helix& helix = anatomy.riemann.helix;
    const double whole = 1.03 * (2 / std::max<double>(std::abs(helix.curvature), 1e-9) + std::abs(helix.tip));
    return near * std::pow(std::clamp(whole / near, 1.0, largestMagnification), reach);
}

void addParaboloid(Scene& scene, const Palette& palette) {
    constexpr int around = 72;
    constexpr int outward = 18;
    const auto point = [](int ring, int spoke) {
        const double radius = 1.0 * ring / outward;
        return lifted(radius * std::cos(2 * pi * spoke / around), radius * std::sin(2 * pi * spoke / around));
    };
    Collection floor{"transverse plane", Shape::Lines, 1};
    Collection mesh{"paraboloid", Shape::Lines, 1};
    for (int spoke = 0; spoke < around; ++spoke) {
        for (int ring = 1; ring <= outward; ++ring) {
            if (ring % 3 == 0)
                mesh.add({point(ring, spoke), point(ring, spoke + 1)},
                         palette.detector.withOpacity(ring == outward ? 0.9 : 0.4));
        }
        for (int ring = 1; spoke % 6 == 0 && ring <= outward; ++ring)
            mesh.add({point(ring - 1, spoke), point(ring, spoke)}, palette.detector.withOpacity(0.3));
        const Vector3 from = point(outward, spoke);
        const Vector3 to = point(outward, spoke + 1);
        floor.add({{from.x, 0, from.z}, {to.x, 0, to.z}}, palette.faint.withOpacity(0.5));
    }
    for (const auto& [end, name] : {std::pair{placed(1.1, 0, 0), "x"}, {placed(0, 1.1, 0), "y"}}) {
        floor.add({{-end.x, 0, -end.z}, end}, palette.faint.withOpacity(0.7));
        scene.labels.push_back({end, name, palette.faint});
    }
    floor.add({{}, placed(0, 0, 1.3)}, palette.faint.withOpacity(0.7));
    scene.labels.push_back({placed(0, 0, 1.3), "w = x² + y²", palette.faint});
    scene.add(std::move(floor));
    scene.add(std::move(mesh));
}

void addPlane(Scene& scene, const RiemannPlane& plane, double radius, const Palette& palette) {
    // The plane holds a level line at each height; it has none if the circle is centred on the beam.
    const double slope = std::hypot(plane.normalX, plane.normalY);
    if (slope < 1e-3)
        return;
    const auto corner = [&](double height, double along) {
        const double across = -(plane.normalW * radius * height + plane.offset / radius) / slope;
        return placed((across * plane.normalX + along * plane.normalY) / slope,
                      (across * plane.normalY - along * plane.normalX) / slope, height);
    };
    const std::array corners{corner(-0.06, -1.05), corner(-0.06, 1.05), corner(1.06, 1.05), corner(1.06, -1.05)};
    Collection face{"fitted plane", Shape::Triangles};
    addQuad(face, corners, palette.orange.withOpacity(0.13));
    Collection edge{"edge of the fitted plane", Shape::Lines, 1.3F};
    addPath(edge, {corners[0], corners[1], corners[2], corners[3], corners[0]}, palette.orange.withOpacity(0.8));
    scene.add(std::move(face));
    scene.add(std::move(edge));
}

void addCircle(Scene& scene, const Helix& helix, double radius, const Palette& palette) {
    // The arc from the beam to the rim, or half of the circle if that lies within.
    const double bend = std::abs(helix.curvature) * radius / 2;
    const double arc = bend >= 1     ? pi / std::abs(helix.curvature)
                       : bend > 1e-9 ? radius * std::asin(bend) / bend
                                     : radius;
    constexpr int halfSteps = 90;
    std::vector<Vector3> flat;
    std::vector<Vector3> section;
    for (int step = -halfSteps; step <= halfSteps; ++step) {
        const Vector3 point = helix.positionAt(arc * step / halfSteps);
        flat.push_back(placed(point.x / radius, point.y / radius, 0));
        section.push_back(lifted(point.x / radius, point.y / radius));
    }
    Collection circle{"fitted circle", Shape::Lines, 2.5F};
    Collection cut{"section", Shape::Lines, 3};
    addPath(circle, flat, palette.skyBlue);
    addPath(cut, section, palette.orange);
    scene.add(std::move(circle));
    scene.add(std::move(cut));
}

} // namespace

Scene riemannScene(const FitAnatomy& anatomy, double reach, const Palette& palette) {
    Scene scene;
    if (!anatomy.valid())
        return scene;
    const double radius = shownRadius(anatomy, reach);
    addParaboloid(scene, palette);
    addPlane(scene, anatomy.plane, radius, palette);
    addCircle(scene, anatomy.riemann.helix, radius, palette);
    Collection lifts{"lifts", Shape::Lines, 1.3F};
    Collection hits{"hits", Shape::Points, 8};
    Collection images{"lifted hits", Shape::Points, 10};
    for (const FittedHit& hit : anatomy.hits) {
        const Vector3 top = lifted(hit.position.x / radius, hit.position.y / radius);
        const Vector3 foot{top.x, 0, top.z};
        lifts.add({foot, top}, palette.text.withOpacity(0.5));
        hits.add({foot}, palette.text);
        images.add({top}, palette.green);
    }
    for (Collection* collection : {&lifts, &hits, &images})
        scene.add(std::move(*collection));
    scene.legends.push_back({"Rim at r = " + groupedDigits(std::llround(radius)) + " cm",
                             {{"hits", palette.text},
                              {"lifted hits", palette.green},
                              {"plane and its cut", palette.orange},
                              {"fitted circle", palette.skyBlue}}});
    return scene;
}

Camera riemannCamera(const FitAnatomy& anatomy) {
    constexpr double aslant = 0.75;
    return {{0, 0.5F, 0}, 1.25, 1.0, anatomy.riemann.helix.phi + aslant, 0.42};
}

} // namespace tracklens
