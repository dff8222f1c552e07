#pragma once

#include "engine/analysis/plots/TablePlots.h"
#include "engine/analysis/tables/Filter.h"
#include "gui/model/SampleState.h"

namespace tracklens::gui {

/// The tables from which the tabs, the plots and the report are made, and the filter that they share with the views.
class TableState : public QObject {
    Q_OBJECT

public:
    TableState(SceneState& scene, ViewState& views, SessionState& session, AnalysisState& analysis,
               SampleState& sample);

    /// Whether the tabs are of all events. Each workspace has its own choice; with one event it is false.
    bool coversAll() const;
    void setCoversAll(bool all);

    /// Of the shown event, with the tracks of every quality; or of all events, as far as they are done.
    TableParts parts(TableKind kind, bool all, Side side = Side::Current);
    /// The baseline, if there is one, and then the current cuts, by their names.
    std::vector<PlotSource> sources(TableKind kind, bool all);
    /// Nothing if there are no figures.
    std::optional<Tally> figures(bool all) const;
    /// Such as "this event", "16 events", or "412 of 1,000 events" with the reason.
    QString coverage(TableKind kind, bool all) const;
    /// Why there are no rows or figures.
    QString whyNone(bool all) const;

    /// The scene's filter, if it is on this table, or on a related one and names only columns of this; else none.
    Filter focusOn(TableKind kind) const;
    /// Throws Error.
    void setFocus(TableKind kind, const std::string& filter);

    /// Shows an event of the sample, and calls `then` once it and its baseline are there.
    void visit(Index event, std::function<void()> then);

signals:
    /// Any of the above would now give something else.
    void changed();
    /// Anyone may emit this.
    void tableWanted(TableKind kind);

private:
    const std::shared_ptr<const DataTable>& eventTable(TableKind kind, Side side, const Snapshot& snapshot);
    Narrowing narrowing(const Snapshot& snapshot, const SceneOptions& options);
    void arrive();

    SceneState& m_scene;
    ViewState& m_views;
    AnalysisState& m_analysis;
    SampleState& m_sample;
    std::array<bool, 2> m_coversAll{false, true}; ///< by WorkspaceKind
    std::pair<TableKind, std::string> m_focus;
    std::map<std::pair<Side, TableKind>, std::shared_ptr<const DataTable>> m_cache;
    std::tuple<std::shared_ptr<const Result>, std::shared_ptr<const Result>, TruthSelection> m_cacheKey;
    std::optional<std::pair<Index, std::function<void()>>> m_visit;
};

} // namespace tracklens::gui
