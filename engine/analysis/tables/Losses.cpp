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
        const DataColumn& place = table.column("place");
        const std::vector<char> passes = filter.rowsOf(table);
        for (Index row = 0; row < table.rowCount(); ++row) {
            if (!passes[row] || selected.number(row) != 1)
                continue;
            ++losses.particles;
            if (!(stage.number(row) < static_cast<int>(LossStage::Found)))
                continue;
            const Losses::Loss& loss =
                losses.lost.emplace_back(RowRef{part, row}, static_cast<LossStage>(static_cast<int>(stage.number(row))),
                                         cause.text(row), place.text(row));
            losses.flow.add(loss.stage, loss.cause);
            if (!loss.place.empty())
                losses.byPlace[loss.place].add(loss.stage, loss.cause);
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

std::vector<std::string> rankedByLoss(const std::map<std::string, CutFlow>& flows) {
    std::vector<std::string> names;
    names.reserve(flows.size());
    for (const auto& [name, flow] : flows)
        names.push_back(name);
    std::ranges::stable_sort(names, std::greater{}, [&](const std::string& name) { return totalLoss(flows.at(name)); });
    return names;
}

std::size_t totalLoss(const CutFlow& flow) {
    std::size_t count = 0;
    for (const CutFlow::Row& row : flow.rows())
        count += row.count;
    return count;
}

} // namespace tracklens
