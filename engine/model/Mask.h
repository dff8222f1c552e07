#pragma once

#include "engine/model/Event.h"

#include <cmath>

namespace tracklens {

enum class MaskKind : std::uint8_t { Hit, Module, Layer, Modules, Region, Shift };

/// All of it at first. A range of φ whose ends are in descending order passes through ±π.
struct MaskRange {
    double low = -HUGE_VAL;
    double high = HUGE_VAL;

    bool operator==(const MaskRange&) const = default;
};

/// What is done to hits before the reconstruction. It keeps a hit, or those of some modules, a region or a layer, out
/// of it; or it shifts a layer. It goes by the input's ids and positions.
struct Mask {
    MaskKind kind = MaskKind::Hit;
    std::string owner = {};  ///< the name of the layer; for a hit that of its event, or empty for every event
    std::int64_t id = 0;     ///< of the hit, or of the (first) module within its layer
    std::int64_t lastId = 0; ///< of several modules
    MaskRange phi = {};      ///< these three bound a region
    MaskRange z = {};
    MaskRange r = {};
    Vector3 shift = {}; ///< cm

    bool operator==(const Mask&) const = default;
};

/// "hit:ID", "hit:EVENT:ID", "module:LAYER:ID", "modules:LAYER:ID..ID", "layer:LAYER",
/// "region:LAYER:phi=0.5..1,z=-10..5" (also r) or "shift:LAYER:x=0.02,z=-0.01" (also y). Parsing throws Error.
Mask parseMask(const std::string& text);
std::string maskText(const Mask& mask);

/// Throws Error if a mask names a layer that the detector lacks.
void validate(const std::vector<Mask>& masks, const Detector& detector);

/// The event as it was read.
inline const Event& withoutMasks(const Event& event) {
    return event.unmasked ? *event.unmasked : event; // NOLINT(bugprone-return-const-ref-from-parameter)
}

inline bool isMasked(const Event& event, Index hit) {
    return event.hits[hit].layer != withoutMasks(event).hits[hit].layer;
}

/// The mask of this kind that covers a hit. The hit must lie on a layer, and for a module's mask on a module.
Mask maskAround(const Event& event, Index hit, MaskKind kind);

/// The hits that a mask covers, whether or not it is applied, in ascending order.
std::vector<Index> hitsUnder(const Mask& mask, const Event& event);

/// The event under these masks in place of its own: the same hits at the same indices, with the masked ones on no
/// layer and the shifted ones moved. If the masks cover no hit, that is the event as it was read. Throws Error as
/// validate() does.
std::shared_ptr<const Event> withMasks(const std::shared_ptr<const Event>& event, const std::vector<Mask>& masks);

} // namespace tracklens
