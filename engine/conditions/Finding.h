#pragma once

#include "engine/model/Field.h"
#include "engine/model/Mask.h"

#include <optional>

namespace tracklens {

enum class FindingKind : std::uint8_t {
    BeamSpot,
    Field,
    NoBending,
    MomentumUnit,
    VertexUnit,
    HitErrors,
    ClusterLengths,
    Truth,
    Detector,
    Preset,
    Occupancy,
    Layer,
    Selector,
};

/// "beam-spot", "field", "no-bending", ...
std::string_view findingKindName(FindingKind kind);

/// The options that mend a finding; the lists add to those in use.
struct Mend {
    std::optional<double> fieldTesla = {};
    std::optional<Vector3> beamSpot = {}; ///< cm
    std::string detector = {};
    std::string preset = {};
    std::vector<std::string> assignments = {}; ///< KEY=VALUE
    std::vector<std::string> columns = {};     ///< for ReadOptions::columns
    std::vector<Mask> masks = {};

    bool empty() const { return *this == Mend{}; }
    /// As on the command line, such as "--field 3".
    std::string text() const;

    bool operator==(const Mend&) const = default;
};

/// Something in the data that speaks against what is assumed of them.
struct Finding {
    FindingKind kind = FindingKind::BeamSpot;
    std::string seen;      ///< whole sentences: what was seen, and what follows from it
    std::string certainty; ///< what it rests on, such as "2.998 ± 0.004 T from 10 particles"
    Mend mend = {};        ///< empty if only the files can be mended; `seen` then says how

    /// All three in one line.
    std::string text() const;

    bool operator==(const Finding&) const = default;
};

} // namespace tracklens
