#pragma once

#include <QFrame>

#include <map>

namespace tracklens::gui {

/// The one control that a presentation shows. It is taken out of its panel, and put back afterwards.
class Spotlight : public QFrame {
public:
    Spotlight();

    /// The ids are those of a lesson's focus, such as "cut.z0Cut". The control must lie in a layout.
    void addControl(const QString& id, QWidget& control) { m_controls[id] = &control; }
    /// An unknown id chooses none.
    void choose(const QString& id);
    void setOn(bool on);
    /// Whether the control that is shown belongs in `panel`.
    bool isFrom(const QWidget& panel) const { return m_shown && panel.isAncestorOf(m_standIn); }

private:
    void refresh();

    std::map<QString, QWidget*> m_controls;
    QString m_chosen;
    bool m_isOn = false;
    QWidget* m_shown = nullptr;
    QWidget* m_standIn = new QWidget(this); ///< holds its place
};

} // namespace tracklens::gui
