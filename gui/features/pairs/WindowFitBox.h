#pragma once

#include "gui/model/Model.h"

#include <QWidget>

class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace tracklens::gui {

/// Fits the windows of all layer pairs to the truth of the open events. Its parts are named "fit windows", "fit
/// windows share" and "fit windows outcome".
class WindowFitBox : public QWidget {
public:
    explicit WindowFitBox(Model& model);

private:
    void start();
    void showOutcome(const QString& text, const char* tone);

    Model& m_model;
    QPushButton* m_button;
    QDoubleSpinBox* m_share;
    QLabel* m_outcome;
    Job m_job{m_model.state.tasks(), Need::Figures};
};

} // namespace tracklens::gui
