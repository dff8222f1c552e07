#include "render/DetectorShapes.h"

#include "engine/simulation/ModuleLayout.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tracklens {
namespace {

constexpr int circleSteps = 64;

Vector3 onCircle(double radius, double step, double z) {
    const double phi = 2 * std::numbers::pi * step / circleSteps;
    return {static_cast<float>(radius * std::cos(phi)), static_cast<float>(radius * std::sin(phi)),
            static_cast<float>(z)};
}

/// A layer as the surface between two circles around the beam: a cylinder or a disk.
struct Circles {
    std::array<double, 2> r;
    std::array<double, 2> z;

    explicit Circles(const Layer& layer) : r{layer.minR, layer.maxR}, z{layer.minZ, layer.maxZ} {
        std::array<double, 2>& same = layer.kind == LayerKind::Barrel ? r : z;
        same.fill((same[0] + same[1]) / 2);
    }
};

class DetectorDrawing {
public:
    DetectorDrawing(const DetectorOptions& options, const Palette& palette)
        : m_options(options), m_palette(palette), m_section(mix(palette.background, palette.detector, 0.8)) {
        m_faces.solid = m_edges.solid = isSolid();
        m_faces.lit = m_faces.fades = m_edges.fades = true;
    }

    void addFace(const Module& module, ObjectRef object) {
        const auto corners = cornersOf(module);
        addQuad(m_faces, corners, faceColour(module.layer), object);
        // Through glass, all the edges would be a thicket.
        for (std::size_t corner = 0; isSolid() && corner < corners.size(); ++corner)
            m_edges.add({corners[corner], corners[(corner + 1) % corners.size()]},
                        mix(m_palette.module, m_palette.detector, 0.5));
        cutAt(module.centre);
    }

    void addSections(const Module& module, ObjectRef object) {
        const auto corners = cornersOf(module);
        if (std::abs(module.axisU.x * module.axisV.y - module.axisU.y * module.axisV.x) < 0.5)
            m_rPhi.add({midpointOf(corners[0], corners[3]), midpointOf(corners[1], corners[2])}, m_section, object);
        const auto section = [&](const Vector3& point) {
            return inRzPlane(point.z, std::copysign(std::hypot(point.x, point.y), module.centre.y));
        };
        m_rz.add({section(midpointOf(corners[0], corners[1])), section(midpointOf(corners[2], corners[3]))}, m_section,
                 object);
    }

    void addSurface(const Layer& layer, Index index, bool withFaces) {
        const auto [r, z] = Circles(layer);
        for (int step = 0; step < circleSteps && (withFaces || !isSolid()); ++step) {
            const std::array corners{onCircle(r[0], step, z[0]), onCircle(r[0], step + 1, z[0]),
                                     onCircle(r[1], step + 1, z[1]), onCircle(r[1], step, z[1])};
            m_edges.add({corners[0], corners[1]}, m_section);
            m_edges.add({corners[2], corners[3]}, m_section);
            if (withFaces)
                addQuad(m_faces, corners, faceColour(index));
            cutAt(midpointOf(corners[0], corners[2]));
        }
    }

    void addSections(const Layer& layer) {
        const auto [r, z] = Circles(layer);
        for (int step = 0; layer.kind == LayerKind::Barrel && step < circleSteps; ++step)
            m_rPhi.add({onCircle(r[0], step, 0), onCircle(r[0], step + 1, 0)}, m_section);
        for (const int side : {-1, 1})
            m_rz.add({inRzPlane(z[0], side * r[0]), inRzPlane(z[1], side * r[1])}, m_section);
    }

    void addName(const Layer& layer) {
        const auto [r, z] = Circles(layer);
        const bool isBarrel = layer.kind == LayerKind::Barrel;
        const auto add = [&](const Vector3& at, ViewKind view) {
            m_scene.labels.push_back({at, layer.name, m_palette.text, bit(view)});
        };
        add(inRzPlane(isBarrel ? 0.75 * z[1] + 0.25 * z[0] : z[1], r[1]), ViewKind::RZ);
        add(isBarrel ? onCircle(r[1], 0, z[1]) : inRzPlane(z[1], -r[1]), ViewKind::Space);
        if (isBarrel)
            add(inRzPlane(0, r[1]), ViewKind::RPhi);
    }

    Scene finish() {
        if (m_options.opacity > 0)
            m_scene.add(std::move(m_faces));
        for (Collection* lines : {&m_edges, &m_rPhi, &m_rz})
            m_scene.add(std::move(*lines));
        return std::move(m_scene);
    }

private:
    bool isSolid() const { return m_options.opacity >= 1; }

    /// Neighbouring layers differ a little, so that one stands out from the next.
    Rgba faceColour(Index layer) const {
        if (isSolid())
            return mix(m_palette.module, m_palette.detector, layer % 2 == 0 ? 0.12 : 0);
        // Many faces lie behind each other, so the scale is finest where they are faintest.
        return m_palette.detector.withOpacity(std::pow(m_options.opacity, 1.4));
    }

    /// What was added since the last call is cut away together.
    void cutAt(const Vector3& centre) {
        for (Collection* part : {&m_faces, &m_edges})
            part->centres.resize(m_options.cutAway ? part->count() : 0, centre);
    }

    const DetectorOptions& m_options;
    const Palette& m_palette;
    Rgba m_section;
    Scene m_scene;
    Collection m_faces{"detector", Shape::Triangles, 1, bit(ViewKind::Space)};
    Collection m_edges{"detector outline", Shape::Lines, 1, bit(ViewKind::Space)};
    Collection m_rPhi{"detector in r-phi", Shape::Lines, 1, bit(ViewKind::RPhi)};
    Collection m_rz{"detector in r-z", Shape::Lines, 1, bit(ViewKind::RZ)};
};

} // namespace

Scene detectorScene(const Event& event, const DetectorOptions& options, const Palette& palette) {
    DetectorDrawing drawing(options, palette);
    const std::vector<Layer>& layers = event.detector->layers;
    const auto isShown = [&](Index layer) {
        return layer == noLayer ? options.otherLayers : std::ranges::count(options.hiddenLayers, layer) == 0;
    };
    std::vector<bool> hasModules(layers.size());
    for (Index index = 0; options.modules && event.modules && index < event.modules->size(); ++index) {
        const Module& module = (*event.modules)[index];
        if (!isShown(module.layer))
            continue;
        drawing.addFace(module, {ObjectKind::Module, index});
        drawing.addSections(module, {ObjectKind::Module, index});
        if (module.layer != noLayer)
            hasModules[module.layer] = true;
    }
    // Where the true modules are unknown, the generator's stand in for them in 3D. They cannot be selected.
    for (const Module& module : options.modules ? layOutModules(*event.detector) : std::vector<Module>()) {
        if (isShown(module.layer) && !hasModules[module.layer])
            drawing.addFace(module, {});
    }
    for (Index layer = 0; layer < layers.size(); ++layer) {
        if (!isShown(layer))
            continue;
        drawing.addSurface(layers[layer], layer, !options.modules);
        if (!hasModules[layer])
            drawing.addSections(layers[layer]);
        if (options.layerNames)
            drawing.addName(layers[layer]);
    }
    return drawing.finish();
}

} // namespace tracklens
