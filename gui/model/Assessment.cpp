#include "gui/model/Assessment.h"

namespace tracklens::gui {

Assessment::Assessment(Snapshot snapshot, std::shared_ptr<const PreparedTruth> truth, const MatchRule& rule)
    : m_snapshot(std::move(snapshot)), m_truth(std::move(truth)), m_rule(rule) {
    if (m_truth)
        m_matching = m_truth->match(*m_snapshot.result);
}

const std::shared_ptr<const Explainer>& Assessment::explainer() const {
    if (!m_explainer)
        m_explainer = std::make_shared<Explainer>(m_snapshot.event, m_snapshot.settings, m_snapshot.result, m_rule);
    return m_explainer;
}

const std::vector<Fate>& Assessment::losses() const {
    if (!m_losses)
        m_losses = isScored() && m_snapshot.result->graph ? explainLosses(*explainer(), *m_truth, m_matching)
                                                          : std::vector<Fate>();
    return *m_losses;
}

const Explanation* Assessment::lossOf(Index particle) const {
    const auto fate = std::ranges::lower_bound(losses(), particle, {}, &Fate::particle);
    return fate != losses().end() && fate->particle == particle ? &fate->explanation : nullptr;
}

TableInput Assessment::tableInput() const {
    return {m_snapshot.event.get(),
            &m_snapshot.settings,
            m_snapshot.result.get(),
            m_rule.minQuality,
            isScored() ? m_truth.get() : nullptr,
            isScored() ? &m_matching : nullptr};
}

std::shared_ptr<const DataTable> Assessment::table(TableKind kind, Index event, const Assessment* other,
                                                   TableRows rows) const {
    TableInput input = tableInput();
    const TableInput compared = other ? other->tableInput() : TableInput();
    input.other = other && other->isScored() == isScored() ? &compared : nullptr;
    input.eventIndex = event;
    if (kind == TableKind::Particles)
        input.losses = losses();
    return std::make_shared<DataTable>(makeTable(kind, input, rows));
}

} // namespace tracklens::gui
