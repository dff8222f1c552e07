#pragma once

#include "gui/features/cuts/CutRow.h"

class QCheckBox;
class QLayout;
class QScrollArea;

namespace tracklens::gui {

class ConditionsSection;
class Section;

/// All that changes the reconstruction: the preset, the back end, the conditions, and a row for each parameter.
class CutsPanel : public QWidget {
public:
    /// The actions become the buttons beside the list of presets.
    CutsPanel(ElementState& elements, const QList<QAction*>& presetActions, const std::function<void()>& showMatrix);

    /// One for each parameter, but for the numbers of a selector.
    const std::vector<CutRow*>& rows() const { return m_rows; }
    /// Opens a parameter's group, scrolls to it and gives it the focus. "KEY[3]" also chooses that element.
    void reveal(const QString& key);
    /// Above the list.
    QBoxLayout& legend() const { return *m_legend; }
    QWidget& fieldControl() const;
    void focusSearch();
    void search(const QString& text);

private:
    /// The cuts of a stage, of the chosen pair or layer, or of the selector.
    struct Group {
        QString name;
        Section* section = nullptr;
        Section* others = nullptr; ///< within it, for the cuts that matter less; null if it has no such
        std::vector<CutRow*> rows = {};
    };

    void addGroup(const QString& name, QBoxLayout& list, QWidget* first);
    Group& group(const QString& name);
    void clearSearch();
    void scrollTo(const Group& wanted);
    QLayout* makeHeader(const QList<QAction*>& presetActions);
    void refresh();
    void followCmssw();
    void filter();
    void explain(const QString& text, bool isError);

    ElementState& m_elements;
    AppState& m_state;
    QCheckBox* m_cmssw = nullptr;
    std::vector<const ParameterSpec*> m_leftOut; ///< while the cuts keep to CMSSW
    QLineEdit* m_search = nullptr;
    QToolButton* m_changedOnly = nullptr;
    QScrollArea* m_scroll = nullptr;
    QLabel* m_help = nullptr;
    QLabel* m_nothingFound = nullptr;
    ConditionsSection* m_conditions = nullptr;
    std::vector<Group> m_groups;
    QLabel* m_selector = nullptr;
    bool m_usesSelector = false;
    QVBoxLayout* m_legend = new QVBoxLayout;
    std::vector<CutRow*> m_rows;
};

} // namespace tracklens::gui
