#pragma once

#include "gui/model/SampleState.h"

#include <QWidget>

class QLabel;

namespace tracklens::gui {

/// Efficiency, fake rate and duplicate rate of this event and of all, with their change from the baseline.
/// Its labels are named "event figures" and "sample figures".
class FiguresBar : public QWidget {
public:
    FiguresBar(AnalysisState& analysis, SampleState& sample, const std::function<void()>& showLost);

    void refresh();

private:
    void showSample();

    AnalysisState& m_analysis;
    SampleState& m_sample;
    QLabel* m_event;
    QLabel* m_all;
};

} // namespace tracklens::gui
