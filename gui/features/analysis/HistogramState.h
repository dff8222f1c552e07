#pragma once

#include "engine/analysis/plots/CutHistograms.h"
#include "gui/model/AnalysisState.h"
#include "gui/model/ElementState.h"
#include "gui/model/SceneState.h"

#include <map>
#include <set>

namespace tracklens::gui {

class PlotWidget;
struct PlotPicture;

/// A cut, or one element of a list of them.
struct CutName {
    const ParameterSpec* spec = nullptr;
    Index element = noIndex;

    bool operator==(const CutName&) const = default;
};

/// Fills the cuts' histograms in the background, only for the groups that a plot on the screen asks for, and
/// highlights the objects in a selected range.
class HistogramState : public QObject {
    Q_OBJECT

public:
    HistogramState(AnalysisState& analysis, SceneState& scene, ElementState& elements);

    /// Whether show() knows if the cut has a histogram.
    bool isFilled(const CutName& cut) const;

    /// Puts the cut's histogram into a widget, or why there is none. chi2Coeff has the plot of χ² against pT.
    /// `adjust` may change the picture first. Returns whether there is one. If it is out of date, a new one follows
    /// with changed().
    bool show(PlotWidget& widget, const CutName& cut, const std::function<void(PlotPicture&)>& adjust);
    /// Lets drags in the widget change the cut that it shows, and select a range of it.
    void attach(PlotWidget& widget, const std::function<CutName()>& cut);

signals:
    /// Whatever shows a cut of this group should ask again.
    void changed(Stage group);

private:
    /// Histograms that are filled together: those of a stage, of one layer pair, or of all layers.
    struct Source {
        Stage stage = Stage::Cells;
        ParameterShape shape = ParameterShape::Scalar;
        Index pair = noIndex;

        static Source of(const CutName& cut);
        auto operator<=>(const Source&) const = default;
    };
    struct Group {
        InspectedRun run; ///< of which the histograms are
        std::vector<CutHistogram> histograms;
        Plot chi2;
        QString problem;
    };

    InspectedRun currentRun() const;
    bool isStale(const Source& source) const;
    void want(const Source& source);
    void announce(const Source& source);
    bool isFilling() const { return m_firstFill.isBusy() || m_refill.isBusy(); }
    void invalidate();
    void fillNext();
    void selectRange(const std::optional<CutRange>& range);
    void highlight(Scene& scene, const Snapshot& snapshot, const Palette& palette) const;

    AnalysisState& m_analysis;
    SceneState& m_scene;
    ElementState& m_elements;
    std::map<Source, Group> m_groups;
    std::set<Source> m_wanted;
    std::optional<Source> m_filling;
    std::shared_ptr<const Event> m_event;
    std::optional<CutRange> m_range;
    std::optional<CandidatesInRange> m_inRange;
    TaskPool& m_tasks = m_analysis.state().tasks();
    Delay m_delay{m_tasks, Need::Figures, 0, [this] { fillNext(); }};
    Job m_firstFill{m_tasks, Need::Figures};
    Job m_refill{m_tasks, Need::Figures, Pace::Yielding};
    Job m_rangeJob{m_tasks, Need::Figures};
};

} // namespace tracklens::gui
