#pragma once

#include "engine/analysis/tables/TableKind.h"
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
    bool modules = true; ///< else ideal cylinders and disks
    bool cutAway = true; ///< leaves out the half that is nearer to the camera
    double opacity = 1;
    std::vector<Index> hiddenLayers;
    bool otherLayers = false; ///< those that are not reconstructed
    bool layerNames = false;

    bool operator==(const DetectorOptions&) const = default;
};

/// What is drawn. None of it changes the reconstruction.
struct SceneOptions {
    DetectorOptions detector;

    /// Whether minPt, leadingInFull, cellStride and hitStates are chosen for each event; see adaptedTo().
    bool adaptive = true;
    double minPt = 0;           ///< GeV, of tracks; and of cells, by the circle through the beam and their hits
    bool leadingInFull = false; ///< minPt spares the tracks of the leading vertex
    std::string filter;         ///< only what belongs to the rows that pass is drawn
    TableKind filterTable = TableKind::Tracks;
    Index cellStride = 1; ///< of the cells and links that are on no track shown, one in this many is drawn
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
    bool ranks = true;  ///< else nothing tells the leading vertex from the others; for lessons
    bool field = false; ///< its strength, behind the r–z view
    bool axes = true;
    bool legend = true;
    bool etaGuides = false; ///< in the r–z view
    bool isolate = false;   ///< draws the selection and what it is linked to, whatever the filters above
    bool automaton = false; ///< shows the cells and rivals around a selected track
    Region region;
    std::string colourMode = "vertex";
    double fisheye = 0;      ///< d · ρmax
    Index maxLines = 60'000; ///< the most cells, links, n-tuplets or tracks drawn; of more, an even sample

    bool operator==(const SceneOptions&) const = default;
};

/// Whether the picture is chiefly one of the highPurity tracks, and needs no others and no table.
bool restsOnGoodTracks(const SceneOptions& options);

/// `options`, changed to leave out no track, hit or cell of the kinds that they show.
SceneOptions showingAll(SceneOptions options = {});

/// `options`, changed to show what a stage makes.
SceneOptions showingStage(SceneOptions options, Stage stage);

} // namespace tracklens
