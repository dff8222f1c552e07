#include "engine/analysis/tables/Losses.h"

#include <algorithm>

namespace tracklens {

Losses lossesOf(const TableParts& parts, const Filter& filter) {
    Losses losses;
    for (Index part = 0; part < parts.size(); ++part) {
        const DataTable& table = *parts[part];
        const DataColumn& selected = table.column("selected");
        const DataColumn& stage = table.column("stage");
        const DataColumn& cause = table.column("cause");
        const std::vector<char> passes = filter.rowsOf(table);
        for (Index row = 0; row < table.rowCount(); ++row) {
            if (!passes[row] || selected.number(row) != 1)
                continue;
            ++losses.particles;
            if (!(stage.number(row) < static_cast<int>(LossStage::Found)))
                continue;
            losses.lost.push_back(
                {{part, row}, static_cast<LossStage>(static_cast<int>(stage.number(row))), cause.text(row)});
            losses.flow.add(losses.lost.back().stage, losses.lost.back().cause);
        }
    }
    return losses;
}

std::vector<LossStage> rankedStages(const CutFlow& flow) {
    std::vector<LossStage> stages;
    for (const CutFlow::Row& row : flow.rows()) {
        if (std::ranges::count(stages, row.stage) == 0)
            stages.push_back(row.stage);
    }
    std::ranges::stable_sort(stages, std::greater{}, [&](LossStage stage) { return flow.lostAt(stage); });
    return stages;
}

} // namespace tracklens
