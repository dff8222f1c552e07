#pragma once

#include "engine/analysis/Validation.h"
#include "gui/model/AnalysisState.h"

#include <map>

namespace tracklens::gui {

enum class Side : std::uint8_t { Current, Baseline };

/// What some events give under the current cuts and under the baseline.
struct Tally {
    Validation current; ///< these two hold only what figuresOf() needs; the rest is in the tables
    std::optional<Validation> baseline;
    std::map<std::pair<Side, TableKind>, TableParts> tables;
    int events = 0;
    int skipped = 0; ///< events that could not be read or reconstructed, lack truth, or are of another detector
    QString firstProblem;

    /// Without tables.
    static Tally of(const Assessment& current, const Assessment* baseline);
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

    /// From now on the tally keeps such tables, for as many events as a quarter of the memory budget holds. They
    /// have only the tracks that count.
    void keepTables(TableKind kind);

    /// Shows the events that are done, and leaves the others until resume() or the next change.
    void stop();
    void resume();
    bool isStopped() const { return m_isStopped; }

signals:
    void changed();
    void progressed();

private:
    struct Store;
    /// Which tables are kept: none, the small ones, or those of the hits too.
    enum class Detail : std::uint8_t { Figures, Objects, Hits };

    static Detail detailOf(TableKind kind);
    void restart();
    void doNext();
    void add(const Tally& part);
    void publish();

    AnalysisState& m_analysis;
    std::shared_ptr<Store> m_store;
    Detail m_detail = Detail::Figures;
    std::optional<Tally> m_shown;
    bool m_isCurrent = false;
    bool m_isStopped = false;
    Tally m_growing;
    std::array<std::size_t, 2> m_bytes{}; ///< that the tables of m_growing would take: all others, and those of hits
    int m_next = 0;
    Pending m_firstEvents; ///< of a long sample, the figures wait only for these
    Delay m_delay;
    Job m_job;
};

} // namespace tracklens::gui
