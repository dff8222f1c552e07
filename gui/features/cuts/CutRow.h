#pragma once

#include "gui/model/AppState.h"
#include "gui/widgets/SliderScale.h"

#include <QVBoxLayout>
#include <QWidget>

class QAbstractButton;
class QLabel;
class QLineEdit;
class QSlider;
class QTableView;
class QToolButton;

namespace tracklens::gui {

/// The editor of one parameter: a check box, a number with a slider, a list, or a table by layer or layer pair.
/// Its widgets are named "KEY slider", "KEY value", "KEY reset" and "KEY table".
class CutRow : public QWidget {
    Q_OBJECT

public:
    CutRow(const ParameterSpec& spec, AppState& state);

    const ParameterSpec& spec() const { return m_spec; }
    /// Whether the value differs from the preset's.
    bool isChanged() const { return m_changed; }
    void refresh();
    void focusEditor();
    /// Lets the slider span the axis of the histogram below it; without one, the parameter's whole range.
    void setAxis(const std::optional<ParameterRange>& axis);
    /// For more widgets. Below a table by layer or pair, they are folded away with it.
    QBoxLayout& below() const { return *m_below; }

signals:
    /// The help to show, when the pointer or the focus arrives; or why a value was refused.
    void explained(const QString& text, bool isError);
    /// The user has changed it, or is about to.
    void touched();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addField();
    void addSlider();
    void applyAxis();
    void showTable(bool shown);
    void attempt(const std::function<void()>& change);
    QString help() const;

    const ParameterSpec& m_spec;
    AppState& m_state;
    SliderScale m_scale;
    std::optional<ParameterRange> m_axis;
    const ParameterSpec* m_switch = nullptr; ///< that keeps it from having any effect
    ParameterValue m_value;
    bool m_changed = false;
    QVBoxLayout* m_layout;
    QVBoxLayout* m_below = m_layout;
    QWidget* m_name = nullptr;
    QLabel* m_key;
    QAbstractButton* m_checkBox = nullptr;
    QLineEdit* m_field = nullptr;
    QSlider* m_slider = nullptr;
    QTableView* m_table = nullptr;
    QToolButton* m_reset;
};

} // namespace tracklens::gui
