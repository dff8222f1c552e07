#pragma once

#include "engine/analysis/explain/CutFlow.h"
#include "engine/analysis/tables/DataTable.h"
#include "engine/analysis/tables/TableKind.h"

namespace tracklens {

/// A collection of tracks in its event. All that it points to must outlive it.
struct TableInput {
    const Event* event = nullptr;
    const Settings* settings = nullptr;
    const Result* result = nullptr;
    Quality minQuality = Quality::HighPurity; ///< of the tracks that count
    const PreparedTruth* truth = nullptr;     ///< this and the next are null without truth
    const Matching* matching = nullptr;
    std::span<const Fate> losses = {};
    const TableInput* other = nullptr; ///< what it is compared with
    Index eventIndex = 0;
};

enum class TableRows : std::uint8_t {
    All,
    Counted,  ///< only the tracks that count
    Selected, ///< and only the particles that should be found
};

/// The columns of a kind are the same whatever the input.
DataTable makeTable(TableKind kind, const TableInput& input, TableRows rows = TableRows::All);

/// Those columns, without a row.
const std::shared_ptr<const DataTable>& emptyTable(TableKind kind);

} // namespace tracklens
