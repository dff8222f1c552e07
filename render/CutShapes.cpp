#include "render/CutShapes.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/config/ParameterAccess.h"
#include "render/Shapes.h"

#include <algorithm>
#include <numbers>

namespace tracklens {
namespace {

constexpr std::size_t mostConstructions = 80;

/// The helix through three points that are measured from the beam spot, inside out.
Helix helixThrough(const Vector3& a, const Vector3& b, const Vector3& c) {
    const double chord = std::hypot(b.x - a.x, b.y - a.y);
    const double leftTurn = 2 * ((b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x)) /
                            (chord * std::hypot(c.x - b.x, c.y - b.y) * std::hypot(c.x - a.x, c.y - a.y));
    const double phi = std::atan2(b.y - a.y, b.x - a.x) - std::asin(std::clamp(leftTurn * chord / 2, -1.0, 1.0));
    const Vector3 direction{static_cast<float>(std::cos(phi)), static_cast<float>(std::sin(phi)),
                            static_cast<float>((b.z - a.z) / chord)};
    // A positive particle of 1 GeV turns right with this curvature.
    return Helix::fromParticle(a, direction, 1, -leftTurn / gevPerTeslaCm);
}

/// An element of a list is drawn as the general cut that it replaces.
std::string_view drawnKeyOf(const CutRange& range, const Detector& detector) {
    const ParameterSpec* general = generalCutOf(*range.spec, detector, range.element);
    return (general ? general : range.spec)->key;
}

class CutDrawing {
public:
    CutDrawing(Scene& scene, const Snapshot& snapshot, const Palette& palette, const CutRange& range)
        : m_scene(scene), m_snapshot(snapshot), m_palette(palette), m_key(drawnKeyOf(range, *snapshot.event->detector)),
          m_title(range.spec->title), m_limit(limitInForce(snapshot.settings.parameters, *snapshot.event->detector,
                                                           *range.spec, range.element == noIndex ? 0 : range.element)),
          m_isOn(!switchAgainst(*range.spec, snapshot.settings.parameters)),
          m_radius(extentOfLayers(*snapshot.event->detector).radius) {}

    void draw(const CandidatesInRange& candidates) {
        const bool areFew = candidates.sample.size() <= mostConstructions;
        Collection lines{"in the range", Shape::Lines, candidates.sample.size() > 200 ? 1.F : 2.F};
        std::size_t kept = 0;
        for (const CandidatesInRange::Candidate& candidate : candidates.sample) {
            // A limit of 0 may stand for that of another cut.
            const bool passes = !m_isOn || (m_limit == 0             ? candidate.passed
                                            : candidate.isUpperLimit ? candidate.value <= m_limit
                                                                     : candidate.value >= m_limit);
            const Rgba colour = passes ? m_palette.skyBlue : m_palette.vermilion;
            kept += passes;
            std::vector<Vector3> points;
            points.reserve(candidate.hits.size());
            for (const Index hit : candidate.hits)
                points.push_back(m_snapshot.hitPosition(hit));
            addPath(lines, points, colour);
            // In r–z, a line that crosses y = 0 is drawn on one side, and its hits would lie apart from it.
            const auto isAcross = [&](const Vector3& point) { return point.y * points[0].y < 0; };
            if (!areFew || std::ranges::any_of(points, isAcross))
                continue;
            for (const Vector3& point : points)
                m_hits.add({point}, colour);
            if (points.size() > 1)
                construct(candidate.hits, points, colour.withOpacity(0.75));
        }
        const std::string title(m_title);
        m_scene.addToLegend(title, {groupedDigits(std::max(kept, m_twins.count())) + " kept", m_palette.skyBlue});
        m_scene.addToLegend(title, {groupedDigits(candidates.sample.size() - kept) + " cut away", m_palette.vermilion});
        if (areFew && m_isOn)
            drawLimit();
        if (m_bounds.count() > 0)
            m_scene.addToLegend(
                title,
                {m_key == "ptCut" || m_key == "hardCurvCut" ? "sharpest bend allowed" : "the limit", m_palette.text});
        for (Collection* collection : {&m_guides, &m_bands, &lines, &m_twins, &m_hits, &m_bounds})
            m_scene.add(std::move(*collection));
    }

private:
    /// Along the r–z line from `a` to `b`, to the radius `r` in the azimuth of `b`.
    Vector3 alongRzLine(const Vector3& a, const Vector3& b, float r) const {
        const Vector3 from = m_snapshot.fromBeamSpot(a);
        const Vector3 to = m_snapshot.fromBeamSpot(b);
        const float fromR = std::hypot(from.x, from.y);
        const float toR = std::hypot(to.x, to.y);
        return m_snapshot.toDetectorFrame(
            {to.x * r / toR, to.y * r / toR, std::lerp(from.z, to.z, toR == fromR ? 0 : (r - fromR) / (toR - fromR))});
    }

    /// The inner hit of the other cell that ends on `outer` at the smallest angle.
    Index nearestTwin(Index inner, Index outer) const {
        const auto direction = [&, end = m_snapshot.hitPosition(outer)](Index hit) {
            const Vector3& at = m_snapshot.hitPosition(hit);
            const float length = std::hypot(at.x - end.x, at.y - end.y, at.z - end.z);
            return Vector3{(at.x - end.x) / length, (at.y - end.y) / length, (at.z - end.z) / length};
        };
        const Vector3 own = direction(inner);
        std::pair nearest(INFINITY, inner);
        for (const Cell& cell : m_snapshot.graph().cells) {
            if (cell.outer != outer || cell.inner == inner)
                continue;
            const Vector3 other = direction(cell.inner);
            nearest = std::min(nearest, {std::hypot(other.x - own.x, other.y - own.y, other.z - own.z), cell.inner});
        }
        return nearest.second;
    }

    void construct(const std::vector<Index>& hits, const std::vector<Vector3>& points, Rgba colour) {
        const auto local = [&](std::size_t k) { return m_snapshot.fromBeamSpot(points[k]); };
        const double period = m_radius / 40;
        const auto dashHelix = [&](const Helix& helix, const Vector3& to, double from) {
            addDashes(m_guides, helixPath(helix, m_snapshot.settings.beamSpot, from, helix.arcLengthTo(to), 0.02),
                      m_key.starts_with("dca") ? period / 12 : period, colour);
        };
        if (m_key == "z0Cut") {
            addDashes(m_guides, {points[0], alongRzLine(points[1], points[0], 0)}, period, colour);
        } else if (m_key == "ptCut") {
            dashHelix(helixThrough({0, 0, alongRzLine(points[0], points[1], 0).z}, local(0), local(1)), local(1), 0);
        } else if (m_key.starts_with("CATheta")) {
            addDashes(m_guides, {points[1], alongRzLine(points[0], points[1], std::hypot(local(2).x, local(2).y))},
                      period, m_palette.text);
        } else if (m_key == "hardCurvCut" || m_key.starts_with("dcaCut")) {
            dashHelix(helixThrough(local(0), local(1), local(2)), local(2), -m_radius / 30);
        } else if (m_key.ends_with("DCurv") && points.size() == 4) { // where the first three hits would lead
            const Helix helix = helixThrough(local(0), local(1), local(2));
            addDashes(m_guides,
                      helixPath(helix, m_snapshot.settings.beamSpot, helix.arcLengthTo(local(0)),
                                helix.arcLengthTo(local(3)), 0.02),
                      period, m_palette.text);
        } else if (m_key == "fishboneCut") {
            m_bands.add({points[0], points[1]}, colour);
            const Vector3 twin = m_snapshot.hitPosition(nearestTwin(hits[0], hits[1]));
            m_twins.add({twin, points[1]}, m_palette.skyBlue);
            m_hits.add({twin}, m_palette.skyBlue);
        } else if (m_key.starts_with("maxDY")) {
            constexpr float halfLengthPerUnit = 0.015F; // cm for an eighth of a pixel: about 16 times too long
            for (std::size_t k = 0; k < hits.size(); ++k) {
                const auto [x, y, z] = points[k];
                const float half =
                    halfLengthPerUnit * std::abs(static_cast<float>(m_snapshot.event->hits[hits[k]].sizeY));
                m_bands.add({{x, y, z - half}, {x, y, z + half}}, colour);
            }
        }
    }

    void drawLimit() {
        const Vector3& beam = m_snapshot.settings.beamSpot;
        const double field = std::abs(m_snapshot.settings.field.at(beam).z);
        const auto limit = static_cast<float>(m_limit);
        if (m_key == "z0Cut") {
            for (const float side : {-1.F, 1.F}) {
                const Vector3 end = m_snapshot.toDetectorFrame({0, 0, side * limit});
                m_bounds.add({beam, end}, m_palette.text);
                m_scene.labels.push_back({end, side < 0 ? "−z0Cut" : "+z0Cut", m_palette.text});
            }
        } else if (m_key == "ptCut" || m_key == "hardCurvCut") {
            const double curvature = m_key == "ptCut" ? gevPerTeslaCm * field / m_limit
                                                      : m_limit * field / m_snapshot.event->detector->nominalField;
            for (const double side : {-1.0, 1.0}) {
                const Helix arc{.phi = std::numbers::pi_v<float> / 2,
                                .curvature = static_cast<float>(side * curvature)};
                addPath(m_bounds, helixPath(arc, beam, 0, std::fmin(m_radius, 3 / curvature), 0.02), m_palette.text);
            }
        } else if (m_key.starts_with("dcaCut")) {
            const Helix ring{.tip = -limit, .curvature = 1 / limit};
            addPath(m_bounds, helixPath(ring, beam, 0, 2 * std::numbers::pi * m_limit, 0.1), m_palette.text);
        }
    }

    Scene& m_scene;
    const Snapshot& m_snapshot;
    const Palette& m_palette;
    std::string_view m_key;
    std::string_view m_title;
    double m_limit;
    bool m_isOn;
    double m_radius;
    Collection m_guides{"what the cut measures"};
    Collection m_bands{"clusters or twins", Shape::Lines, 8};
    Collection m_twins{"winning twins", Shape::Lines, 3};
    Collection m_hits{"hits in the range", Shape::Points, 6};
    Collection m_bounds{"limit of the cut", Shape::Lines, 3};
};

} // namespace

void addCutShapes(Scene& scene, const Snapshot& snapshot, const Palette& palette, const CutRange& range,
                  const CandidatesInRange& candidates) {
    CutDrawing(scene, snapshot, palette, range).draw(candidates);
}

} // namespace tracklens
