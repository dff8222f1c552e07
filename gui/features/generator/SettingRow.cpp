#include "gui/features/generator/SettingRow.h"

#include "engine/io/GeneratorFile.h"
#include "engine/io/text/Strings.h"
#include "gui/model/Text.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QLineEdit>
#include <QPushButton>

namespace tracklens::gui {
namespace {

using Kind = GeneratorSetting::Kind;

SliderScale scaleOf(const GeneratorSetting& setting) {
    ParameterSpec spec;
    spec.type = setting.kind == Kind::Whole ? ParameterType::Integer : ParameterType::Real;
    spec.range = {setting.min, setting.max, setting.min > 0 && setting.max > 100 * setting.min};
    // The slider spans what is quick enough to drag through; more can be typed.
    if (setting.kind == Kind::Whole && setting.min == 0)
        spec.range.max /= 5;
    return SliderScale(spec);
}

} // namespace

SettingRow::SettingRow(const GeneratorSetting& setting, GeneratorState& generator)
    : m_setting(setting), m_generator(generator), m_scale(scaleOf(setting)) {
    const QString key = toQString(setting.key);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 4, 2);
    grid->setVerticalSpacing(0);
    QWidget* editor = makeEditor();
    editor->setObjectName("generator " + key + " value");
    editor->setAccessibleName(key);
    editor->installEventFilter(this);
    setFocusProxy(editor);
    if (m_switch) {
        grid->addWidget(editor, 0, 0);
    } else {
        grid->addWidget(makeLabel(setting.unit.empty() ? key : key + " (" + toQString(setting.unit) + ")"), 0, 0);
        grid->addWidget(editor, 0, 1);
        grid->setColumnStretch(0, 3);
        grid->setColumnStretch(1, 2);
    }
    if (setting.key == "seed") {
        auto* another = new QPushButton("Another event");
        another->setObjectName("generator another event");
        connect(another, &QPushButton::clicked, this, [this] {
            const double seed = m_setting.get(m_generator.settings()).low;
            const double next = seed < m_setting.max ? seed + 1 : m_setting.min;
            take({next, next});
        });
        grid->addWidget(another, 1, 0, 1, 2);
        grid->setVerticalSpacing(3);
    } else if (m_field) {
        grid->addWidget(makeSlider(), 1, 0, 1, 2);
    }
    setToolTip(plainToolTip(help()));
    installEventFilter(this);
}

QWidget* SettingRow::makeEditor() {
    const auto takeIndex = [this](int index) { take({static_cast<double>(index), static_cast<double>(index)}); };
    if (m_setting.kind == Kind::Switch) {
        m_switch = new QCheckBox(toQString(m_setting.key));
        connect(m_switch, &QCheckBox::clicked, this, takeIndex);
        return m_switch;
    }
    if (m_setting.kind == Kind::Choice) {
        m_choice = new QComboBox;
        for (const std::string_view name : m_setting.choices)
            m_choice->addItem(toQString(name));
        ignoreWheel(m_choice);
        connect(m_choice, &QComboBox::activated, this, takeIndex);
        return m_choice;
    }
    m_field = new QLineEdit;
    m_field->setAlignment(Qt::AlignRight);
    m_field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(m_field, &QLineEdit::editingFinished, this, [this] {
        if (!m_field->isModified())
            return;
        m_field->setModified(false);
        const std::string text = parsableNumber(m_field->text()).remove(u' ').toStdString();
        if (const std::optional<SettingValue> value = parseSetting(m_setting, text))
            take(*value);
        else
            emit explained(toQString(excerpt(text) + " is not " + allowedValuesText(m_setting) + "."), true);
        refresh();
    });
    return m_field;
}

QWidget* SettingRow::makeSlider() {
    m_slider = new QSlider(Qt::Horizontal);
    m_slider->setObjectName("generator " + toQString(m_setting.key) + " slider");
    m_slider->setAccessibleName(toQString(m_setting.key));
    m_slider->setRange(0, m_scale.steps());
    m_slider->setSingleStep(std::max(1, m_scale.steps() / 200));
    m_slider->setPageStep(std::max(1, m_scale.steps() / 20));
    ignoreWheel(m_slider);
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        const double value = m_scale.valueAt(position);
        take({value, value});
    });
    return m_slider;
}

void SettingRow::take(SettingValue value) {
    GeneratorSettings settings = m_generator.settings();
    m_setting.set(settings, value);
    emit explained(help(), false);
    if (settings != m_generator.settings())
        m_generator.change(settings);
}

void SettingRow::refresh() {
    const SettingValue value = m_setting.get(m_generator.settings());
    if (m_choice)
        m_choice->setCurrentIndex(static_cast<int>(value.low));
    if (m_switch)
        m_switch->setChecked(value.low != 0);
    if (m_field && !m_field->isModified())
        m_field->setText(toQString(value.low == value.high
                                       ? settingText(m_setting, value)
                                       : roundedText(value.low, 4) + ":" + roundedText(value.high, 4)));
    if (m_slider && !m_slider->isSliderDown() && m_scale.valueAt(m_slider->value()) != value.low) {
        const QSignalBlocker blocker(m_slider);
        m_slider->setValue((m_scale.positionOf(value.low) + m_scale.positionOf(value.high)) / 2);
    }
}

QString SettingRow::help() const {
    return toQString(m_setting.help) + (m_setting.kind == Kind::Range ? ". Type LOW:HIGH for a range." : ".");
}

bool SettingRow::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Enter || event->type() == QEvent::FocusIn)
        emit explained(help(), false);
    return false;
}

} // namespace tracklens::gui
