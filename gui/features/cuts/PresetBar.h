#pragma once

#include "gui/model/AppState.h"

#include <QWidget>

class QComboBox;

namespace tracklens::gui {

/// Chooses the preset, the back end and the fit. Its lists are named "preset", "backend" and "fit".
class PresetBar : public QWidget {
public:
    /// The actions become the buttons beside the list of presets.
    PresetBar(AppState& state, const QList<QAction*>& presetActions);

private:
    void choosePreset();
    void refresh();

    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    QStringList m_bundledPresets; ///< those that suit m_detector
    QComboBox* m_preset = nullptr;
    QComboBox* m_fit = nullptr;
};

} // namespace tracklens::gui
