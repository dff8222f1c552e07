#pragma once

#include "engine/config/ParameterTable.h"
#include "engine/io/CommonOptions.h"
#include "engine/reco/Inspection.h"
#include "gui/analysis/Job.h"
#include "gui/state/Cuts.h"
#include "gui/state/Reconstructor.h"
#include "gui/state/UnsavedWork.h"
#include "render/Selection.h"

#include <QUndoStack>

namespace tracklens {

struct OpenRequest {
    std::vector<std::filesystem::path> inputs;
    std::string eventName = {};              ///< the first event if empty
    std::optional<ReadOptions> reading = {}; ///< else those of the command line
    /// Called off the GUI thread; may throw Error. Without it the cuts stay, unless the detector is another.
    std::function<Cuts(const Event&)> cuts = {};
    std::function<void()> whenShown = {}; ///< called once the event is in the snapshot
};

/// An event that is already in memory.
struct ReadyEvent {
    std::shared_ptr<const Event> event;
    EventSource source;            ///< files that read as the same event, with no options
    bool isTemporary = false;      ///< the files last only as long as the event
    std::optional<Cuts> cuts = {}; ///< without them the cuts stay, unless the detector is another
    std::function<void()> whenShown = {};
};

enum class Activity : std::uint8_t {
    Empty,
    Loading,
    Reconstructing,
    Current, ///< the snapshot is the result of the event and settings
    Stopped, ///< cancelled or failed: the snapshot is out of date, and problem() says why
};

/// Owns the events, the cuts, the result and the selection. Panels talk to it, never to each other.
///
/// currentEvent() and settings() are what the user asked for. snapshot() is what was last computed, and follows
/// a moment later: every index, and so the selection, refers to the snapshot.
class AppState : public QObject {
    Q_OBJECT

public:
    explicit AppState(CommonOptions options = {});
    ~AppState() override;

    /// Reads, and settles the conditions, off the GUI thread. If that fails, failed() is emitted and all stays as it
    /// was.
    void open(OpenRequest request);
    /// Takes the place of any event that is being read.
    void show(const ReadyEvent& ready);
    bool isEventTemporary() const { return m_isTemporary; }
    void showEvent(int index);
    void stepEvent(int by);
    const std::vector<std::filesystem::path>& inputs() const { return m_inputs; }
    const std::vector<EventSource>& sources() const { return m_sources; }
    int eventIndex() const { return m_eventIndex; }
    const std::shared_ptr<const Event>& currentEvent() const { return m_event; }
    /// Reads any of sources(), from any thread.
    const std::shared_ptr<const EventReader>& reader() const { return m_reader; }
    const CommonOptions& options() const { return m_options; }

    /// While it is hidden, currentEvent() and the snapshot have no truth.
    void setTruthHidden(bool hidden);
    bool isTruthHidden() const { return m_isTruthHidden; }
    /// With its truth, and without masks.
    const std::shared_ptr<const Event>& wholeEvent() const { return m_wholeEvent; }

    /// Keeps the event and the cuts until resumeWork() or open(). Cuts that are made meanwhile are not worth saving.
    void setWorkAside();
    void resumeWork();
    bool isWorkAside() const { return m_aside != nullptr; }

    const Cuts& cuts() const { return m_cuts; }
    const Settings& settings() const { return m_cuts.settings; }
    /// Changes between these two calls make one step of undo, as a drag should.
    void beginGesture();
    void endGesture();
    /// Each of the four is one step of undo, and starts a run. The last two throw Error and then change nothing.
    void changeCuts(const Cuts& cuts, const QString& description);
    /// A field or beam spot that changes counts as given.
    void changeSettings(const Settings& settings, const QString& description);
    void changeParameter(const ParameterSpec& spec, const ParameterValue& value);
    void usePreset(const QString& nameOrFile);
    /// currentEvent() and reader() are under these masks.
    const std::vector<Mask>& masks() const { return m_cuts.masks; }
    /// One step of undo. Throws Error and then changes nothing.
    void changeMasks(const std::vector<Mask>& masks, const QString& description);
    /// Throws Error.
    void savePresetAs(const QString& file);
    QUndoStack& undoStack() { return m_undoStack; }
    UnsavedWork& unsaved() { return m_unsaved; }
    bool hasUnsavedCuts() const { return !m_aside && m_unsaved.has(WorkPart::Cuts); }
    /// Asked before these parts of the work are replaced, whether they are saved or not; false keeps them.
    std::function<bool(WorkParts)> mayDiscard = [](WorkParts) { return true; };

    /// Of the sample to which the event belongs. These two need an event.
    const Survey& survey() const { return *m_surveyed.survey; }
    Conditions conditions() const;
    /// After a change of masks, and for a generated event, the survey and the findings follow a moment later.
    bool isSurveying() const { return m_surveyJob.isBusy(); }
    /// None during a lesson, and none that would tell of hidden truth.
    const std::vector<Finding>& findings() const { return m_findings; }

    void setBackend(BackendChoice choice);
    /// The one that made the snapshot.
    const BackendInfo& backend() const { return m_backend; }
    void reconstruct();
    void cancel();
    Activity activity() const;
    bool isBusy() const { return activity() == Activity::Loading || activity() == Activity::Reconstructing; }
    const QString& problem() const { return m_problem; }

    const Snapshot& snapshot() const { return m_snapshot; }
    /// For the snapshot, which must hold an event. Throws Error if its settings cannot be used.
    const Inspector& inspector() const;

    const Selection& selection() const { return m_selection; }
    const std::vector<Anchor>& anchors() const { return m_anchors; }
    void select(const std::vector<ObjectRef>& objects);
    void selectAnchors(std::vector<Anchor> anchors);
    void toggleSelected(ObjectRef object);

signals:
    /// Only while there is an event. Also for inputs(), sources(), eventIndex(), masks(), hidden truth and work aside.
    void eventChanged();
    void settingsChanged();
    /// The event is of another sample. `carried` holds the settings of the last, if the cuts were taken along.
    void sampleChanged(const std::optional<Settings>& carried);
    void surveyChanged(); ///< also for isSurveying()
    void findingsChanged();
    void snapshotChanged(); ///< selection() already refers to the new snapshot; selectionChanged() follows
    void selectionChanged();
    void activityChanged();
    /// Anyone may emit these two: a message for the user, and a request to show a cut's row.
    void failed(const QString& message);
    void parameterWanted(const QString& key);

private:
    class ChangeCuts;
    struct Loaded;
    struct Work;
    struct Surveyed {
        std::shared_ptr<const Survey> survey;
        std::optional<std::vector<Mask>> masks; ///< those it was made under; nothing if it has not seen the hits
    };

    void watchCuts();
    void load(OpenRequest request, int index);
    void dropLoad();
    bool mayReplaceWork(const Event* own, const Loaded& loaded);
    void adopt(Loaded loaded, const OpenRequest& request);
    Cuts startingCuts(const Detector& detector);
    void applyCuts(const Cuts& cuts);
    void updateSurvey();
    void updateFindings();
    void applyMasks();
    void applyTruth();
    void announceEvent();
    void stop(const QString& problem);
    void publish(Snapshot snapshot);

    CommonOptions m_options;
    ReadOptions m_usualReading; ///< m_options has those of the open files
    std::vector<std::filesystem::path> m_inputs;
    std::vector<EventSource> m_sources;
    std::shared_ptr<const EventReader> m_reader;
    std::shared_ptr<const Event> m_event; ///< once set, never null again; no cut changes before that
    std::shared_ptr<const Event> m_wholeEvent;
    bool m_isTemporary = false;
    bool m_isTruthHidden = false;
    std::shared_ptr<const Work> m_aside;
    int m_eventIndex = -1;
    int m_wantedIndex = -1; ///< stays on an event that could not be read, so that stepping gets past it
    int m_loadTicket = 0;   ///< only the load with the latest one is adopted
    std::stop_source m_loadStop;
    bool m_loading = false;
    std::function<void()> m_whenShown;

    Surveyed m_surveyed;
    int m_sample = 0; ///< counts the samples that were shown
    std::vector<Finding> m_findings;

    Cuts m_cuts;
    UnsavedWork m_unsaved;
    QUndoStack m_undoStack;
    int m_gesture = 0; ///< 0 outside one
    int m_gestureCount = 0;

    Snapshot m_snapshot;
    mutable std::optional<Inspector> m_inspector;
    BackendInfo m_backend;
    QString m_problem;
    std::vector<Anchor> m_anchors;
    Selection m_selection;

    Reconstructor m_reconstructor;
    Job m_surveyJob{Job::Pace::Yielding};
    Worker m_loader;
};

} // namespace tracklens
