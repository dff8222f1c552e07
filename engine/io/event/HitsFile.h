#pragma once

#include "engine/io/event/LayerId.h"
#include "engine/model/Hit.h"

namespace tracklens {

/// The sigmaU or sigmaV of a hit that brings none.
inline constexpr float unknownSigma = -1;

/// A hits file before its detector is known. The lists are in ascending order of id.
struct HitTable {
    std::string origin;
    std::vector<Hit> hits; ///< Hit::layer is an index into `layerIds`
    std::vector<std::int64_t> ids;
    std::vector<LayerId> layerIds;
    std::vector<std::uint64_t> particleIds;  ///< if the file has its truth inline; see ParticleIds::read()
    std::vector<std::uint64_t> measurements; ///< of ACTS space points
    bool isActs = false;
    bool hasSizes = false;
    bool unitStated = false; ///< by the columns or by an option
    double cmPerUnit = cmPerMm;
    double cmPerErrorUnit = 0;             ///< 0 if the file has no errors
    bool hasIds = true;                    ///< false if `ids` count the rows, from 1
    std::size_t sharedHits = 0;            ///< rows that gave an earlier hit to another particle
    std::string eventKey = {};             ///< see EventColumns; empty if the file has none
    std::vector<std::string> renamed = {}; ///< see Header

    /// Nothing if no hit has this id.
    std::optional<std::size_t> indexOf(std::int64_t id) const;
};

/// Reads TrackML hits, ACTS space points or simulated hits, or plain CSV.
HitTable parseHits(std::string_view text, const std::string& origin, std::optional<double> cmPerUnit, bool withTruth,
                   const TableOptions& options = {});

} // namespace tracklens
