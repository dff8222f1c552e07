#pragma once

#include "engine/analysis/explain/CutFlow.h"
#include "engine/analysis/tables/Filter.h"

#include <map>

namespace tracklens {

/// The selected particles of some tables, by what lost them.
struct Losses {
    struct Loss {
        RowRef at;
        LossStage stage = LossStage::Found;
        std::string cause;
        std::string place = {}; ///< see Fate
    };

    std::size_t particles = 0; ///< found or lost
    std::vector<Loss> lost;    ///< those that have an explanation
    CutFlow flow;
    std::map<std::string, CutFlow> byPlace = {}; ///< of the losses that have one
};

/// Of the rows that pass `filter`, in tables of particles. Throws Error.
Losses lossesOf(const TableParts& parts, const Filter& filter = Filter());

/// The stages that have a row, the largest loss first.
std::vector<LossStage> rankedStages(const CutFlow& flow);

/// Their names, the largest loss first.
std::vector<std::string> rankedByLoss(const std::map<std::string, CutFlow>& flows);

std::size_t totalLoss(const CutFlow& flow);

} // namespace tracklens
