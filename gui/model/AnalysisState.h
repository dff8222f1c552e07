#pragma once

#include "gui/model/Assessment.h"
#include "gui/model/Baseline.h"
#include "gui/model/SessionState.h"

namespace tracklens::gui {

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

    /// Cuts hold for every event, until the detector is another; tracks, until other events are opened.
    void setBaseline(const std::optional<Baseline>& baseline);
    /// Makes another tracker's tracks the baseline. Throws Error, and then changes nothing, if it has none for this
    /// event, or for the one that is named.
    void openTracks(const std::filesystem::path& path, const std::string& eventName = {});
    /// Always for the detector of the current event, which the snapshot may not have yet.
    const std::optional<Baseline>& baselineChoice() const;
    /// The snapshot's event under the baseline; null if there is none or it has not run.
    const Assessment* baseline() const;
    bool isBusy() const { return m_baselineJob.isBusy(); }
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
    std::optional<Assessment> m_preview;
    std::optional<Baseline> m_choice;
    std::vector<std::filesystem::path> m_baselineInputs;
    std::shared_ptr<const Detector> m_baselineDetector;
    std::shared_ptr<const Event> m_baselineEvent; ///< the last for which it was started
    std::optional<Assessment> m_baseline;
    QString m_baselineProblem;
    Job m_baselineJob{m_state.tasks(), Need::Figures};
};

/// The denominator in words.
QString selectionText(const TruthSelection& selection);

inline constexpr auto noTruthText = "This event has no truth: no file says which particle made each hit.";

} // namespace tracklens::gui
