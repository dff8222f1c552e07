#pragma once

#include "gui/features/cuts/CutRow.h"

class QCheckBox;
class QComboBox;
class QLayout;
class QScrollArea;

namespace tracklens::gui {

class ConditionsSection;
class Section;

/// All that changes the reconstruction: the preset, the back end, the conditions, and a row for each parameter.
class CutsPanel : public QWidget {
public:
    /// The actions become the buttons beside the list of presets.
    CutsPanel(AppState& state, const QList<QAction*>& presetActions);

    /// In the order of parameterTable().
    const std::vector<CutRow*>& rows() const { return m_rows; }
    /// Opens a parameter's group, scrolls to it and gives it the focus.
    void reveal(const QString& key);
    /// Above the list.
    QBoxLayout& legend() const { return *m_legend; }
    QWidget& fieldControl() const;
    void focusSearch();
    void search(const QString& text);

private:
    QLayout* makeHeader(const QList<QAction*>& presetActions);
    void choosePreset();
    void refresh();
    void refreshHeader();
    void followCmssw();
    void filter();
    void explain(const QString& text, bool isError);

    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    QStringList m_bundledPresets; ///< those that suit m_detector
    QComboBox* m_preset = nullptr;
    QComboBox* m_backend = nullptr;
    QComboBox* m_fit = nullptr;
    QCheckBox* m_cmssw = nullptr;
    std::vector<const ParameterSpec*> m_leftOut; ///< while the cuts keep to CMSSW
    QLineEdit* m_search = nullptr;
    QToolButton* m_changedOnly = nullptr;
    QScrollArea* m_scroll = nullptr;
    QLabel* m_help = nullptr;
    QLabel* m_nothingFound = nullptr;
    ConditionsSection* m_conditions = nullptr;
    std::array<Section*, stageCount> m_sections{};
    std::array<Section*, stageCount> m_others{}; ///< within each of those, for the cuts that matter less
    QVBoxLayout* m_legend = new QVBoxLayout;
    std::vector<CutRow*> m_rows;
};

} // namespace tracklens::gui
