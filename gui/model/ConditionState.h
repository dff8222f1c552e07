#pragma once

#include "gui/model/Cuts.h"
#include "gui/model/Tasks.h"

namespace tracklens::gui {

class AppState;

struct Surveyed {
    std::shared_ptr<const Survey> survey;
    std::optional<std::vector<Mask>> masks; ///< those it was made under; nothing if it has not seen the hits
};

/// The survey of the sample to which the event belongs, and its findings under the present cuts.
class ConditionState : public QObject {
    Q_OBJECT

public:
    explicit ConditionState(AppState& state);

    const Surveyed& surveyed() const { return m_surveyed; }
    /// These three need an event.
    const Survey& survey() const { return *m_surveyed.survey; }
    Conditions inUse() const;
    std::vector<std::string> notes() const;
    /// After a change of masks, and for a generated event, the survey and the findings follow a moment later.
    bool isSurveying() const { return m_job.isBusy(); }
    /// None while it is quiet, and none that would tell of hidden truth.
    const std::vector<Finding>& findings() const { return m_findings; }
    /// A displaced layer takes the measured beam spot along. So once a layer was shifted, that follows each survey.
    Cuts afterShifts(const Cuts& cuts) const;
    void setQuiet(bool quiet);
    /// Brings the findings up to date.
    void check();

signals:
    void surveyChanged(); ///< also for isSurveying()
    void findingsChanged();

private:
    friend class AppState;

    void followMasks();

    AppState& m_state;
    Surveyed m_surveyed;
    std::vector<Finding> m_findings;
    bool m_isQuiet = false;
    bool m_followsShifts = false;
    Job m_job;
};

} // namespace tracklens::gui
