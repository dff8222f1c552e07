#pragma once

#include "engine/model/CellGraph.h"
#include "engine/model/Stage.h"
#include "engine/model/Track.h"
#include "render/Scene.h"

namespace tracklens {

enum class CellState : std::uint8_t { Unlinked, Linked, Killed, OnTrack };

inline constexpr std::array<std::string_view, 4> cellStateNames{"unlinked", "linked", "killed", "on a track"};

constexpr CellState stateOf(const Cell& cell) {
    return cell.killed    ? CellState::Killed
           : cell.onTrack ? CellState::OnTrack
           : cell.linked  ? CellState::Linked
                          : CellState::Unlinked;
}

/// A hit is used if it lies on a track of one of the qualities that are shown.
enum class HitState : std::uint8_t { Used, Unused, NotReconstructed };

/// A window in η and φ, seen from the beam spot. If minPhi > maxPhi it passes through φ = ±π.
struct Region {
    bool enabled = false;
    double minEta = -1;
    double maxEta = 1;
    double minPhi = 0;
    double maxPhi = 1.57;

    bool contains(double eta, double phi) const;
    bool contains(const Vector3& direction) const;
    bool operator==(const Region&) const = default;
};

struct DetectorOptions {
    bool visible = true;
    bool modules = true; ///< where the event brings their frames; otherwise ideal cylinders and disks
    bool cutAway = true; ///< leaves out the quarter with x < 0 and y > 0
    double opacity = 0.2;

    bool operator==(const DetectorOptions&) const = default;
};

/// What is drawn. None of it changes the reconstruction.
struct SceneOptions {
    DetectorOptions detector;
    bool hits = true;
    unsigned hitStates = ~0U; ///< bits of HitState
    std::vector<Index> hiddenLayers;
    bool cells = true;
    unsigned cellStates = bit(CellState::Linked) | bit(CellState::OnTrack);
    std::vector<Index> hiddenPairs;
    bool links = false;
    bool ntuplets = false;
    bool tracks = true;
    unsigned qualities = bit(Quality::HighPurity);
    bool vertices = true;
    bool field = false; ///< its strength, behind the r–z view
    bool axes = true;
    bool legend = true;
    bool isolate = false; ///< draws the selection and what it is linked to, whatever the filters above
    Region region;
    std::string colourMode = "vertex";
    double fisheye = 0;      ///< d · ρmax
    Index maxLines = 60'000; ///< the most cells, links, n-tuplets or tracks drawn; of more, an even sample

    bool operator==(const SceneOptions&) const = default;
};

/// `options`, changed to show what a stage makes.
SceneOptions showingStage(SceneOptions options, Stage stage);

} // namespace tracklens
