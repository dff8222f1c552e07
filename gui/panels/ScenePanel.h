#pragma once

#include "gui/state/SceneState.h"

#include <QWidget>

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QGridLayout;

namespace tracklens {

/// The display filters. Each widget is named "show …", after its label.
class ScenePanel : public QWidget {
public:
    explicit ScenePanel(SceneState& scene);

    /// Adds a check box, or any widget, to those at the top.
    void addToggle(QWidget* toggle);

private:
    using Flag = std::function<bool&(SceneOptions&)>;
    using Number = std::function<double&(SceneOptions&)>;

    QCheckBox* checkBox(const QString& text, const Flag& flag);
    QLayout* bitBoxes(unsigned SceneOptions::* member, const QStringList& names);
    QLayout* slider(const QString& text, double maximum, const Number& number);
    QLayout* regionLine(const QString& text, double limit, double Region::* least, double Region::* most);
    void addList(QBoxLayout* layout, std::vector<Index> SceneOptions::* hidden);
    QBoxLayout* addSection(const QString& title);
    void addSections();
    void refreshColourModes();
    void refresh();

    SceneState& m_scene;
    QBoxLayout* m_layout = nullptr;
    QGridLayout* m_toggles = nullptr;
    QComboBox* m_colourMode = nullptr;
    std::shared_ptr<const Detector> m_detector;
    std::vector<std::function<void(SceneOptions&)>> m_refreshers; ///< each shows the options in one widget
};

} // namespace tracklens
