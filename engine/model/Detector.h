#pragma once

#include "engine/model/ModuleRing.h"
#include "engine/model/Portable.h"

#include <string>
#include <vector>

namespace tracklens {

inline constexpr Index maxLayers = 256;
/// The most layers on one path through the layer pairs.
inline constexpr Index maxLayersOnTrack = 24;

enum class LayerKind : std::uint8_t { Barrel, Disk };

/// Lengths are in cm.
struct Layer {
    std::string name;
    LayerKind kind = LayerKind::Barrel;
    Index volumeId = 0; ///< how a hits file names this layer
    Index layerId = 0;
    double minR = 0; ///< the envelope of the sensors
    double maxR = 0;
    double minZ = 0;
    double maxZ = 0;
    double sigmaU = 0; ///< errors of hits that bring none
    double sigmaV = 0;
    double radiationLengths = 0; ///< thickness at normal incidence
    /// Modules are numbered from 1 along each ladder, and the second, fourth... ladders lie inward, or outward if the
    /// first ring has an oddStepR above 0. It is 0 if there are no such ladders.
    Index modulesPerLadder = 0;
    bool hasClusterSizes = true; ///< a cell that ends on a layer without them is cut as one that ends on a disk
    /// Where its modules lie, if that is known; else they are spread over the envelope.
    std::vector<ModuleRing> rings = {};
};

struct Interval {
    double min = 0;
    double max = 0;

    bool operator==(const Interval&) const = default;
};

/// When a layer pair is used. Triplet mode is minHitsPerNtuplet = 3.
enum class PairUse : std::uint8_t {
    Always,
    TripletMode,
    JumpingForward, ///< in triplet mode, with includeJumpingForwardDoublets
    Never,
};

/// Two layers between which cells are made. The windows are the defaults of the parameters of the same names.
/// Two layers may be listed again, with other windows; a cell belongs to the first listing whose cuts it passes.
struct LayerPair {
    Index inner = 0;
    Index outer = 0;
    PairUse built = PairUse::Always;
    PairUse starts = PairUse::Never; ///< when a track may begin with a cell of this pair
    double phiCut = 0;               ///< in units of π/32768
    double minZ = 0;                 ///< cm, of the inner hit
    double maxZ = 0;
    double maxR = 0; ///< cm, the largest radial step
    // In cm, and open by default.
    Interval innerR = {0, 500};
    Interval outerWindow = {-1000, 1000}; ///< of the outer hit: z in the barrel, r on a disk
    Interval stepZ = {-1000, 1000};

    bool hasWindows() const {
        const LayerPair open;
        return innerR != open.innerR || outerWindow != open.outerWindow || stepZ != open.stepZ;
    }
};

struct Detector {
    std::string name;
    std::string title;
    std::string defaultPreset;
    double nominalField = 0;          ///< T, along +z
    double radiationLengthsPerCm = 0; ///< the material spread evenly along the path
    double beamPipeRadius = 0;        ///< cm
    double beamPipeRadiationLengths = 0;
    std::vector<Layer> layers;
    std::vector<LayerPair> pairs;
};

/// Whether two pairs join the same layers with the same windows, which a detector may not have.
bool repeats(const LayerPair& a, const LayerPair& b);

/// The number of layers on the longest path through the pairs. Throws Error if a pair names no layer,
/// if the pairs form a loop, or if a limit above is passed.
Index longestPath(const Detector& detector);

/// How many barrel layers lie inside this one: 0 for the innermost. noIndex for a disk.
Index barrelRank(const Detector& detector, Index layer);

/// Such as "BPix1 → BPix2", or "BPix1 → BPix2 (2)" for the second listing of those layers.
std::string pairName(const Detector& detector, Index pair);

/// The layer at the opposite z; a barrel layer is its own. noIndex if there is none.
Index mirrorLayer(const Detector& detector, Index layer);

/// The pair that is this one reflected in z, which may be itself. noIndex if there is none.
Index mirrorPair(const Detector& detector, Index pair);

} // namespace tracklens
