#include "engine/simulation/Navigator.h"

#include <algorithm>

namespace tracklens {
namespace {

constexpr double widestStepTurn = 0.5; // rad
/// A particle comes back from outside if its circle is at most this many times the detector's radius across.
constexpr double farthestCurl = 2;
/// A path through a layer is at most 1/grazing times its thickness.
constexpr double grazing = 0.02;

Eigen::AlignedBox3d boundsOf(const Module& module) {
    const Point reach =
        module.halfUAtMaxV * toPoint(module.axisU).cwiseAbs() + module.halfV * toPoint(module.axisV).cwiseAbs();
    return {toPoint(module.centre) - reach, toPoint(module.centre) + reach};
}

} // namespace

/// A piece of a helix, which ends at the first surface found so far.
class Navigator::Step {
public:
    /// `bending` is in rad per cm of path, anticlockwise.
    Step(const Flight& start, double bending, double length)
        : m_start(start), m_bending(bending), m_length(length), m_end(after(length)) {}

    const Flight& start() const { return m_start; }
    const Flight& end() const { return m_end; }
    double length() const { return m_length; }

    bool passes(const auto& distance) const { return distance(m_start.position) * distance(m_end.position) < 0; }

    /// Ends the step at a surface that it passes, where `distance` is zero, if `isInside` holds there.
    template <class Distance, class Inside>
    bool stopAt(const Distance& distance, const Inside& isInside) {
        double near = 0;
        double far = m_length;
        double nearDistance = distance(m_start.position);
        double farDistance = distance(m_end.position);
        double path = 0;
        Flight there = m_start;
        for (int round = 0; round < 50; ++round) { // regula falsi, halving the side that stays
            path = near + (far - near) * nearDistance / (nearDistance - farDistance);
            there = after(path);
            const double left = distance(there.position);
            if (std::fabs(left) < 1e-8)
                break;
            const bool passed = left * nearDistance < 0;
            (passed ? far : near) = path;
            (passed ? farDistance : nearDistance) = left;
            if (round >= 4)
                (passed ? nearDistance : farDistance) /= 2;
        }
        if (!isInside(there.position))
            return false;
        m_length = path;
        m_end = there;
        return true;
    }

private:
    Flight after(double path) const {
        const double half = m_bending * path / 2;
        const double sine = std::sin(half);
        const double cosine = std::cos(half);
        const auto turned = [&](const Point& v) {
            return Point(cosine * v.x() - sine * v.y(), sine * v.x() + cosine * v.y(), v.z());
        };
        const Point midway = turned(m_start.direction);
        const double chord = half == 0 ? path : path * sine / half;
        Flight flight = m_start;
        flight.position += Point(chord * midway.x(), chord * midway.y(), path * midway.z());
        flight.direction = turned(midway);
        return flight;
    }

    Flight m_start;
    double m_bending;
    double m_length;
    Flight m_end;
};

Navigator::Navigator(const Detector& detector, const std::vector<Module>& modules)
    : m_detector(detector), m_modules(modules), m_box(Point::Zero()) {
    for (const Module& module : modules) {
        m_planes.push_back({toPoint(module.centre), toPoint(module.axisU).cross(toPoint(module.axisV))});
        m_box.extend(boundsOf(module));
    }
    m_radius = 1 + std::max(m_box.max().head<2>().maxCoeff(), -m_box.min().head<2>().minCoeff());
    m_cellSize = std::max({2.0, std::cbrt(m_box.volume() / 100'000), m_box.sizes().maxCoeff() / 300});
    m_cellCounts = (m_box.sizes() / m_cellSize).array().cast<int>() + 1;
    m_cells.resize(m_cellCounts.prod());
    const Point margin = Point::Constant(m_cellSize / 2);
    for (Index i = 0; i < modules.size(); ++i) {
        const Eigen::AlignedBox3d bounds = boundsOf(modules[i]);
        const Eigen::Array3i first = cellOf(bounds.min() - margin);
        const Eigen::Array3i last = cellOf(bounds.max() + margin);
        for (int x = first.x(); x <= last.x(); ++x) {
            for (int y = first.y(); y <= last.y(); ++y) {
                for (int z = first.z(); z <= last.z(); ++z)
                    m_cells[indexOf({x, y, z})].push_back(i);
            }
        }
    }
}

Eigen::Array3i Navigator::cellOf(const Point& point) const {
    return ((point - m_box.min()) / m_cellSize).array().cast<int>().max(0).min(m_cellCounts - 1);
}

std::size_t Navigator::indexOf(const Eigen::Array3i& cell) const {
    return (cell.x() * m_cellCounts.y() + cell.y()) * m_cellCounts.z() + cell.z();
}

bool Navigator::hasLeft(const Flight& flight, double bending) const {
    const Point& at = flight.position;
    const Point& heading = flight.direction;
    const bool curlsBack = 2 * heading.head<2>().norm() < farthestCurl * m_radius * std::fabs(bending);
    return (at.z() > m_box.max().z() && heading.z() >= 0) || (at.z() < m_box.min().z() && heading.z() <= 0) ||
           (!curlsBack && at.head<2>().squaredNorm() > m_radius * m_radius && at.head<2>().dot(heading.head<2>()) >= 0);
}

std::optional<simulation::Crossing> Navigator::firstCrossing(Step& step, const std::optional<Crossing>& from) const {
    std::optional<Crossing> first;
    const auto thickness = [&](double normalThickness, const Point& normal) {
        return normalThickness / std::max(std::fabs(normal.dot(step.end().direction)), grazing);
    };
    const auto fromPipe = [&](const Point& point) { return point.head<2>().norm() - m_detector.beamPipeRadius; };
    if (m_detector.beamPipeRadiationLengths > 0 && !(from && from->module == noIndex) && step.passes(fromPipe) &&
        step.stopAt(fromPipe, [](const Point&) { return true; })) {
        const Point outward = Point(step.end().position.x(), step.end().position.y(), 0).normalized();
        first = {noIndex, thickness(m_detector.beamPipeRadiationLengths, outward)};
    }
    // No point of the step is farther than `reach` from `middle`.
    const Point middle = (step.start().position + step.end().position) / 2;
    const double reach = step.length() / 2;
    if (m_box.squaredExteriorDistance(middle) > reach * reach)
        return first;
    for (const Index i : m_cells[indexOf(cellOf(middle))]) {
        const Plane& plane = m_planes[i];
        const Module& module = m_modules[i];
        const auto fromPlane = [&](const Point& point) { return plane.normal.dot(point - plane.centre); };
        const auto isInside = [&](const Point& point, double margin = 0) {
            return std::fabs(toPoint(module.axisU).dot(point - plane.centre)) <= module.halfUAtMaxV + margin &&
                   std::fabs(toPoint(module.axisV).dot(point - plane.centre)) <= module.halfV + margin;
        };
        if (step.passes(fromPlane) && isInside(middle, reach) && !(from && from->module == i) &&
            step.stopAt(fromPlane, isInside))
            first = {i, thickness(m_detector.layers[module.layer].radiationLengths, plane.normal)};
    }
    return first;
}

std::optional<simulation::Crossing> Navigator::advance(Flight& flight, const FieldView& field,
                                                       std::optional<Crossing> from, double& turn) const {
    for (; turn > 0; from.reset()) {
        const double bending =
            -flight.charge * gevPerTeslaCm * field.at(toVector3(flight.position)).z / flight.momentum;
        if (hasLeft(flight, bending))
            break;
        Step step(flight, bending,
                  bending == 0 ? m_cellSize : std::min(m_cellSize, widestStepTurn / std::fabs(bending)));
        const std::optional<Crossing> crossing = firstCrossing(step, from);
        flight = step.end();
        turn -= std::fabs(bending) * step.length();
        if (crossing)
            return crossing;
    }
    return std::nullopt;
}

} // namespace tracklens
