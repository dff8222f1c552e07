#pragma once

#include "gui/model/ElementState.h"
#include "gui/widgets/SliderScale.h"

#include <QVBoxLayout>
#include <QWidget>

class QAbstractButton;
class QLabel;
class QLineEdit;
class QSlider;
class QToolButton;

namespace tracklens::gui {

/// The editor of one parameter: a check box, a number with a slider, or a few numbers. Of a list by layer or layer pair
/// it edits the chosen element. Its widgets are named "KEY slider", "KEY value" and "KEY reset".
class CutRow : public QWidget {
    Q_OBJECT

public:
    CutRow(const ParameterSpec& spec, ElementState& elements);

    const ParameterSpec& spec() const { return m_spec; }
    /// Whether the value, or any of its elements, differs from the preset's.
    bool isChanged() const { return m_changed; }
    void refresh();
    void focusEditor();
    /// Lets the slider span the axis of the histogram below it; without one, the parameter's whole range.
    void setAxis(const std::optional<ParameterRange>& axis);
    /// For more widgets.
    QBoxLayout& below() const { return *m_layout; }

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
    Index element() const { return m_elements.chosen(m_spec.shape); }
    /// Of the element, if it is a list by layer or pair.
    ParameterValue valueIn(const Parameters& parameters) const;
    void showValue(const ParameterValue& value);
    void attempt(const std::function<void()>& change);
    QString help() const;

    const ParameterSpec& m_spec;
    ElementState& m_elements;
    AppState& m_state;
    SliderScale m_scale;
    std::optional<ParameterRange> m_axis;
    const ParameterSpec* m_switch = nullptr; ///< that keeps it from having any effect
    ParameterValue m_value;
    double m_limit = 0; ///< that is in force, where the slider stands
    bool m_changed = false;
    QVBoxLayout* m_layout;
    QWidget* m_name = nullptr;
    QLabel* m_key;
    QAbstractButton* m_checkBox = nullptr;
    QLineEdit* m_field = nullptr;
    QSlider* m_slider = nullptr;
    QToolButton* m_reset;
};

} // namespace tracklens::gui
