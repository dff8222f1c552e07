#pragma once

#include "gui/model/AppState.h"
#include "gui/widgets/Widgets.h"

class QLineEdit;
class QPushButton;

namespace tracklens::gui {

/// The beam spot, the field and the unit of length, each with its source. The first two can be typed.
class ConditionsSection : public Section {
public:
    /// `complain` is told of a value that cannot be used.
    ConditionsSection(AppState& state, std::function<void(const QString&)> complain);

    void focusField();
    QWidget& fieldLine() const { return *m_fieldLine; }

private:
    QToolButton* makeReset(const QString& name, Source Cuts::* source);
    void applyTyped(std::size_t index);
    void measure();
    void refresh();

    AppState& m_state;
    std::function<void(const QString&)> m_complain;
    std::array<QLineEdit*, 4> m_values{}; ///< the beam spot's x, y and z, and Bz
    QLabel* m_beamSource;
    QLabel* m_fieldSource;
    QLabel* m_unitSource;
    QLabel* m_unit;
    QLabel* m_measurement;
    QPushButton* m_measure;
    QToolButton* m_resetBeam;
    QToolButton* m_resetField;
    QWidget* m_fieldLine = nullptr;
};

} // namespace tracklens::gui
