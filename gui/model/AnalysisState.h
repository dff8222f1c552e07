#pragma once

#include "engine/analysis/explain/CutFlow.h"
#include "gui/model/SessionState.h"

namespace tracklens::gui {

/// A snapshot against truth. What is dear is worked out when first asked for.
class Assessment {
public:
    /// `truth` is null if the event has none.
    Assessment(Snapshot snapshot, std::shared_ptr<const PreparedTruth> truth, const MatchRule& rule);

    const Snapshot& snapshot() const { return m_snapshot; }
    /// Whether there is a result; all that follows needs one.
    bool isFinished() const { return m_snapshot.event && m_snapshot.result->graph; }
    const std::shared_ptr<const Explainer>& explainer() const;

    /// Whether there is a result and truth; all that follows needs both.
    bool isScored() const { return isFinished() && m_truth; }
    const std::shared_ptr<const PreparedTruth>& truth() const { return m_truth; }
    const Matching& matching() const { return m_matching; }
    const std::vector<Fate>& losses() const;
    /// Null unless the particle is selected and lost.
    const Explanation* lossOf(Index particle) const;

private:
    Snapshot m_snapshot;
    std::shared_ptr<const PreparedTruth> m_truth;
    MatchRule m_rule;
    Matching m_matching;
    mutable std::shared_ptr<const Explainer> m_explainer;
    mutable std::optional<std::vector<Fate>> m_losses;
};

/// The truth selection and the baseline, and how the snapshot fares against them.
class AnalysisState : public QObject {
    Q_OBJECT

public:
    AnalysisState(AppState& state, SessionState& session);

    AppState& state() const { return m_state; }
    const TruthSelection& selection() const { return m_selection; }
    /// Throws Error.
    void setSelection(const TruthSelection& selection);

    /// Valid until another snapshot is asked for, or the selection changes.
    const Assessment& of(const Snapshot& snapshot);
    const Assessment& current() { return of(m_state.snapshot()); }

    /// It holds for every event, until the detector is another.
    void setBaseline(const std::optional<Settings>& settings) { setBaseline(settings, m_state.cuts().masks()); }
    void setBaseline(const std::optional<Settings>& settings, const std::vector<Mask>& masks);
    const std::vector<Mask>& baselineMasks() const { return m_baselineMasks; }
    const std::optional<Settings>& baselineSettings() const { return m_baselineSettings; }
    /// The snapshot's event under the baseline's settings and masks; null if there is none or it has not run.
    const Assessment* baseline() const;
    /// Why the baseline could not be reconstructed; else empty.
    const QString& baselineProblem() const { return m_baselineProblem; }

signals:
    /// The selection or the baseline; not for a new snapshot.
    void criteriaChanged();
    /// Those, the snapshot, or the baseline's result.
    void changed();
    void baselineReady();

private:
    Assessment assess(const Snapshot& snapshot);
    void updateBaseline();
    void store(Session& session) const;
    void restore(const Session& session);

    AppState& m_state;
    TruthSelection m_selection;
    std::shared_ptr<const PreparedTruth> m_truth;
    std::optional<Assessment> m_current;
    std::optional<Settings> m_baselineSettings;
    std::vector<Mask> m_baselineMasks;
    std::shared_ptr<const Detector> m_baselineDetector;
    std::shared_ptr<const Event> m_baselineEvent; ///< the last for which it was started
    std::optional<Assessment> m_baseline;
    QString m_baselineProblem;
    Job m_baselineJob{m_state.tasks(), Need::Figures};
};

inline constexpr auto noTruthText = "This event has no truth: no file says which particle made each hit.";

} // namespace tracklens::gui
