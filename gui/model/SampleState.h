#pragma once

#include "engine/analysis/Validation.h"
#include "gui/model/AnalysisState.h"

namespace tracklens::gui {

/// A lost particle of any event, as a list shows it.
struct ListedLoss {
    int event = 0; ///< into AppState::sources()
    Index particle = noIndex;
    std::uint64_t id = 0;
    Kinematics at;
    LossStage stage = LossStage::Found;
    std::string cause;
    std::string reason;
};

/// What some events give under the current cuts and under the baseline.
struct Tally {
    Validation current;
    std::optional<Validation> baseline;
    std::vector<ListedLoss> losses;
    CutFlow flow;
    CutFlow baselineFlow;
    int skipped = 0; ///< events that could not be read or reconstructed, lack truth, or are of another detector
    QString firstProblem;

    /// Both assessments must be scored.
    static Tally of(int event, const Assessment& current, const Assessment* baseline);
    Tally& operator+=(const Tally& other);
};

/// Keeps a tally of all the loaded events up to date, in the background.
class SampleState : public QObject {
    Q_OBJECT

public:
    explicit SampleState(AnalysisState& analysis);

    /// The last that was complete, or the start of a long one; null if there is none, or just one event is loaded.
    const Tally* tally() const { return m_shown ? &*m_shown : nullptr; }
    /// Whether tally() is of the current cuts, though it may not cover every event yet.
    bool isCurrent() const { return m_isCurrent; }
    bool isBusy() const { return m_delay.isActive() || m_job.isBusy(); }
    int eventsDone() const { return m_next; }

    /// That of all events if `all` and there are several, else that of the snapshot; nothing if there is none.
    std::optional<Tally> tallyOf(bool all) const;

signals:
    void changed();
    void progressed();

private:
    struct Store;

    void restart();
    void doNext();
    void add(const Tally& part);

    AnalysisState& m_analysis;
    std::shared_ptr<Store> m_store;
    std::optional<Tally> m_shown;
    bool m_isCurrent = false;
    Tally m_growing;
    int m_next = 0;
    Pending m_firstEvents; ///< of a long sample, the figures wait only for these
    Delay m_delay;
    Job m_job;
};

} // namespace tracklens::gui
