#pragma once

#include "gui/model/GeneratorState.h"
#include "gui/widgets/SliderScale.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;

namespace tracklens::gui {

/// The editor of one of the generator's settings. Its widgets are named "generator KEY value" and
/// "generator KEY slider".
class SettingRow : public QWidget {
    Q_OBJECT

public:
    SettingRow(const GeneratorSetting& setting, GeneratorState& generator);

    const GeneratorSetting& setting() const { return m_setting; }
    void refresh();

signals:
    /// The help to show, when the pointer or the focus arrives; or why a value was refused.
    void explained(const QString& text, bool isError);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeEditor();
    QWidget* makeSlider();
    void take(SettingValue value);
    QString help() const;

    const GeneratorSetting& m_setting;
    GeneratorState& m_generator;
    SliderScale m_scale;
    QComboBox* m_choice = nullptr;
    QCheckBox* m_switch = nullptr;
    QLineEdit* m_field = nullptr;
    QSlider* m_slider = nullptr;
};

} // namespace tracklens::gui
