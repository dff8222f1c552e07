#pragma once

#include "engine/analysis/explain/Recovery.h"
#include "gui/model/AnalysisState.h"
#include "gui/model/SceneState.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace tracklens::gui {

class MendButton;

/// Answers for the selection: why a particle or some chosen hits make no track, or what a fake is made of.
/// The words go into the inspector and the marks into the views. The widget itself holds the change that would recover
/// the particle or remove the fake; its parts are named "remedy" and "apply remedy". Above them, "finding first" and
/// "mend first" name the sample's findings, if it has any.
class WhyPanel : public QFrame {
public:
    WhyPanel(AnalysisState& analysis, SceneState& scene);

    /// For the inspector.
    QString html();
    /// For SceneState::addHighlight.
    void mark(Scene& scene, const Snapshot& snapshot, const Palette& palette);

private:
    struct Subject {
        std::vector<ObjectRef> objects;
        std::shared_ptr<const Result> result;
        TruthSelection selection;
        std::vector<Index> hits = {};
        std::optional<Explanation> explanation = {};
        std::optional<FakeExplanation> fake = {};
    };

    const Subject& subject();
    QString lossHtml(const Explanation& explanation);
    QString trackHtml(Index track);
    void nameFindings();
    void reconsider();
    void search();
    void offer(const std::optional<Recovery>& recovery);

    AnalysisState& m_analysis;
    AppState& m_state;
    Subject m_subject;
    std::vector<ObjectRef> m_considered;
    std::vector<Change> m_changes;
    QLabel* m_findings;
    MendButton* m_mend;
    QLabel* m_text;
    QPushButton* m_apply;
    Delay m_delay;
    std::optional<Trials> m_trials; ///< belongs to the job's thread
    Job m_job{m_state.tasks(), Need::Figures};
};

} // namespace tracklens::gui
