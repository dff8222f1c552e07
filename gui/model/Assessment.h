#pragma once

#include "engine/analysis/tables/ObjectTables.h"
#include "render/Snapshot.h"

namespace tracklens::gui {

/// A snapshot against truth. What is expensive is computed when first asked for.
class Assessment {
public:
    /// `truth` is null if the event has none.
    Assessment(Snapshot snapshot, std::shared_ptr<const PreparedTruth> truth, const MatchRule& rule);

    const Snapshot& snapshot() const { return m_snapshot; }
    /// Whether there is a result.
    bool isFinished() const { return m_snapshot.hasResult(); }
    /// Only of our own result, and not of a preview.
    const std::shared_ptr<const Explainer>& explainer() const;
    /// `event` is its place in the sample, and `other` what it is compared with.
    std::shared_ptr<const DataTable> table(TableKind kind, Index event, const Assessment* other, TableRows rows) const;

    /// Whether there is a result and truth; all that follows needs both.
    bool isScored() const { return isFinished() && m_truth; }
    const std::shared_ptr<const PreparedTruth>& truth() const { return m_truth; }
    const Matching& matching() const { return m_matching; }
    /// Empty for another tracker's tracks.
    const std::vector<Fate>& losses() const;
    /// Null unless the particle is selected and lost.
    const Explanation* lossOf(Index particle) const;

private:
    TableInput tableInput() const;

    Snapshot m_snapshot;
    std::shared_ptr<const PreparedTruth> m_truth;
    MatchRule m_rule;
    Matching m_matching;
    mutable std::shared_ptr<const Explainer> m_explainer;
    mutable std::optional<std::vector<Fate>> m_losses;
};

} // namespace tracklens::gui
