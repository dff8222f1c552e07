#pragma once

#include "engine/tuning/Review.h"
#include "gui/features/tuning/TrialPanel.h"

class QCheckBox;
class QPlainTextEdit;

namespace tracklens::gui {

class CutTree;
class TrialPlot;

/// Runs a search over the ticked cuts, and shows its front as it grows.
class TunerPanel : public TrialPanel {
public:
    TunerPanel(Model& model, Shell& shell);

    const std::optional<Search>& search() const { return m_search; }
    QJsonObject saveResults() const override;

private:
    void refresh() override;
    void reset(const Detector& detector) override;
    void start() override;
    void restore(const QJsonObject& stored, const Detector& detector) override;

    QWidget* makeForm();
    QPushButton* makeFileButton();
    void resume();
    void advance(const Search& search, std::uint32_t lastGeneration);
    /// By its index in the front; past its end, the starting cuts.
    const Trial& trialAt(std::size_t index) const;
    void choose(std::size_t index);
    /// Takes back the changes of the chosen trial that do nothing, and lists the others.
    void review();
    void openSearch();
    void showSearch(Search search, std::uint32_t lastGeneration);
    void save(bool asTable);

    CutTree* m_tree;
    TrialPlot* m_plot;
    QLabel* m_figures;
    QPlainTextEdit* m_changes;
    QSpinBox* m_generations;
    QSpinBox* m_population;
    QSpinBox* m_holdOut;
    QSpinBox* m_minEfficiency;
    QSpinBox* m_seed;
    QCheckBox* m_time;
    QPushButton* m_resume;
    QPushButton* m_savePreset;
    QList<QAction*> m_saveActions;
    QAction* m_open = nullptr;

    std::optional<Search> m_search;
    std::uint32_t m_lastGeneration = 0;
    std::optional<Trial> m_chosen;  ///< kept, as it may drop off the front
    std::optional<Review> m_review; ///< of that
    Job m_reviewing{state().tasks(), Need::Figures, Pace::Yielding};
};

} // namespace tracklens::gui
