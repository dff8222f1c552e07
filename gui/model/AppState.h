#pragma once

#include "engine/cli/options/CommonOptions.h"
#include "gui/model/ConditionState.h"
#include "gui/model/CutState.h"
#include "gui/model/EventState.h"
#include "gui/model/RunState.h"
#include "gui/model/SelectionState.h"
#include "gui/model/Text.h"
#include "gui/model/UnsavedWork.h"

namespace tracklens::gui {

struct OpenRequest {
    std::vector<std::filesystem::path> inputs;
    std::string eventName = {};              ///< the first event if empty
    std::optional<ReadOptions> reading = {}; ///< else those of the command line
    /// Called off the GUI thread; may throw Error. Without it the cuts stay, unless the detector is another.
    std::function<Cuts(const Event&)> cuts = {};
    std::function<void()> whenShown = {}; ///< called once the event is in the snapshot
};

/// Events that are in memory, ready to take the place of the open ones.
struct Loaded {
    OpenEvents events;
    std::optional<Cuts> cuts = {}; ///< without them the cuts stay, unless the detector is another
    Surveyed surveyed = {};        ///< empty if the sample stays
    std::function<void()> whenShown = {};

    /// `source` names files that read as the same event, with no options.
    static Loaded of(const std::shared_ptr<const Event>& event, const EventSource& source);
};

enum class Activity : std::uint8_t {
    Empty,
    Loading,
    Reconstructing,
    Current, ///< the snapshot is the result of the event and settings
    Stopped, ///< cancelled or failed: the snapshot is out of date, and run().problem() says why
};

/// Keeps events, cuts, conditions, result and selection in step. Each of them has a class and signals of its own.
///
/// currentEvent() and settings() are what the user asked for. snapshot() is what was last computed, and follows
/// a moment later: every index, and so the selection, refers to the snapshot.
class AppState : public QObject {
    Q_OBJECT

public:
    explicit AppState(CommonOptions options = {});

    TaskPool& tasks() { return m_tasks; }
    UnsavedWork& unsaved() { return m_unsaved; }
    const EventState& events() const { return m_events; }
    CutState& cuts() { return m_cuts; }
    const CutState& cuts() const { return m_cuts; }
    ConditionState& conditions() { return m_conditions; }
    const ConditionState& conditions() const { return m_conditions; }
    RunState& run() { return m_run; }
    const RunState& run() const { return m_run; }
    SelectionState& selection() { return m_selection; }
    const SelectionState& selection() const { return m_selection; }

    const std::shared_ptr<const Event>& currentEvent() const { return m_events.current(); }
    const Settings& settings() const { return m_cuts.values().settings; }
    const Snapshot& snapshot() const { return m_run.snapshot(); }
    /// Those of the command line.
    const CommonOptions& options() const { return m_options; }
    /// The same, for what is opened first.
    CommonOptions takeOptions();

    /// Reads, and settles the conditions, off the GUI thread. If that fails, failed() is emitted and nothing changes.
    void open(OpenRequest request);
    void showEvent(int index);
    void stepEvent(int by);
    /// Takes the place of any event that is being read.
    void show(const Loaded& loaded);
    /// The same without asking mayReplace, and without stopping the reading.
    void adopt(Loaded loaded);
    /// Asked before other events take the place of the open ones; false keeps those.
    std::function<bool(const Loaded&)> mayReplace = [](const Loaded&) { return true; };
    void setTruthHidden(bool hidden);

    Activity activity() const;
    bool isBusy() const { return m_isLoading || m_run.isBusy(); }
    void cancel();
    /// Reports what `action` throws through failed(), and is then false.
    bool attempt(const std::function<void()>& action);

signals:
    void activityChanged();
    /// Anyone may emit these two: a message for the user, and a request to show a cut's row.
    void failed(const QString& message);
    void parameterWanted(const QString& key);

private:
    friend class ConditionState;
    friend class CutState;

    void load(const std::function<OpenEvents()>& list, const OpenRequest& request);
    void offer(const Loaded& loaded);
    Cuts startingCuts(const Detector& detector);
    void applyCuts(const Cuts& cuts);

    CommonOptions m_options;
    TaskPool m_tasks;
    UnsavedWork m_unsaved;
    EventState m_events;
    CutState m_cuts{*this};
    ConditionState m_conditions{*this};
    RunState m_run{*this, m_options.engine};
    SelectionState m_selection{m_run.snapshot()};
    int m_wantedIndex = -1;   ///< stays on an event that could not be read, so that stepping gets past it
    bool m_isLoading = false; ///< until the events are adopted or refused
    Job m_loader{m_tasks, Need::Picture};
};

} // namespace tracklens::gui
