#pragma once

#include "gui/analysis/HistogramState.h"
#include "gui/analysis/SampleState.h"

#include <QJsonObject>

class QAction;

namespace tracklens {

class MainWindow;
class TablePanel;
class TallyPanel;
class WhyPanel;

/// Adds to a window all that compares a result with truth or with a baseline.
class Analysis : public QObject {
public:
    explicit Analysis(MainWindow& window);

    AnalysisState& state() { return m_state; }
    SampleState& sample() { return m_sample; }

    /// Draws the lost particles, and lists them.
    void showLost();
    void setLostDrawn(bool drawn);

    /// Whether the figures, explanations and histograms on the screen are those of the latest result. Of a long
    /// sample, only the first events need be done.
    bool isSettled() const;

    /// The truth selection, the baseline's cuts and the switches, for a session. A value that is missing or out of
    /// range stays as it is; a missing baseline is dropped.
    QJsonObject save() const;
    void restore(const QJsonObject& saved);

private:
    void addActions();
    void addPanels();
    void addOverlays();
    void updateActions();

    MainWindow& m_window;
    AnalysisState m_state;
    SampleState m_sample;
    HistogramState m_histograms;
    QAction* m_showLost = nullptr;
    QAction* m_showHistograms = nullptr;
    QAction* m_pin = nullptr;
    WhyPanel* m_why = nullptr;
    TablePanel* m_particles = nullptr;
    TallyPanel* m_compare = nullptr;
    std::vector<TallyPanel*> m_tabs;
};

} // namespace tracklens
