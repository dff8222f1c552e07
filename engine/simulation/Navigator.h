#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Field.h"
#include "engine/model/Module.h"
#include "engine/simulation/Flight.h"

#include <optional>

namespace tracklens {

namespace simulation {

/// Where a particle meets material.
struct Crossing {
    Index module = noIndex;      ///< noIndex for the beam pipe
    double radiationLengths = 0; ///< along its path
};

} // namespace simulation

// Release 0.1 had it in tracklens. A using-declaration would collide with the Crossing of io/event/LayerPairing.h.
using namespace simulation;

/// Carries particles along helices from one module, or the beam pipe, to the next.
class Navigator {
public:
    using Crossing = simulation::Crossing;

    /// The detector and the modules must outlive it.
    Navigator(const Detector& detector, const std::vector<Module>& modules);

    /// Moves `flight` to its next crossing, in the field's z component. `from` is the crossing that it is at, if any.
    /// Nothing if it leaves the detector first, or uses up the `turn` (rad) that is left to it.
    std::optional<Crossing> advance(Flight& flight, const FieldView& field, std::optional<Crossing> from,
                                    double& turn) const;

private:
    struct Plane {
        Point centre;
        Point normal;
    };
    class Step;

    bool hasLeft(const Flight& flight, double bending) const;
    Eigen::Array3i cellOf(const Point& point) const;
    std::size_t indexOf(const Eigen::Array3i& cell) const;
    std::optional<Crossing> firstCrossing(Step& step, const std::optional<Crossing>& from) const;

    const Detector& m_detector;
    const std::vector<Module>& m_modules;
    std::vector<Plane> m_planes;
    Eigen::AlignedBox3d m_box;
    double m_radius = 0;
    /// The side of a cell of the grid, and the longest step. A cell lists the modules within half a step of it.
    double m_cellSize = 0;
    Eigen::Array3i m_cellCounts;
    std::vector<std::vector<Index>> m_cells;
};

} // namespace tracklens
