#include "gui/features/cuts/CutRow.h"

#include "engine/analysis/explain/Change.h"
#include "engine/config/ParameterAccess.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QGraphicsOpacityEffect>
#include <QKeyEvent>
#include <QLineEdit>

namespace tracklens::gui {
namespace {

/// One element goes without the brackets of its list.
QString valueText(const ParameterSpec& spec, const ParameterValue& value) {
    const QString text = toQString(formatValue(spec, value));
    return isListed(spec) ? text.mid(1).chopped(1) : text;
}

} // namespace

CutRow::CutRow(const ParameterSpec& spec, ElementState& elements)
    : m_spec(spec), m_elements(elements), m_state(elements.state()), m_scale(spec), m_layout(new QVBoxLayout(this)),
      m_key(makeLabel({}, "muted")),
      m_reset(makeIconButton("reset", "Reset to the preset's value", toQString(spec.key) + " reset")) {
    const QString key = toQString(spec.key);
    setObjectName(key + " row");
    m_layout->setContentsMargins({});
    m_layout->setSpacing(0);
    auto* line = new QHBoxLayout;
    line->setSpacing(3);
    m_layout->addLayout(line);
    auto* names = new QVBoxLayout;
    names->setSpacing(0);
    line->addLayout(names, 1);
    const QString title = toQString(spec.title);

    if (spec.type == ParameterType::Bool) {
        m_name = m_checkBox = new QCheckBox(title);
        m_checkBox->setObjectName(key + " value");
        connect(m_checkBox, &QCheckBox::clicked, this,
                [this](bool on) { attempt([&] { m_elements.change(m_spec, element(), on ? 1 : 0); }); });
    } else {
        m_name = makeLabel(title);
        addField();
        if (spec.shape != ParameterShape::Coefficients) {
            line->addWidget(m_field);
            addSlider();
        } else {
            m_layout->addWidget(m_field);
        }
    }

    m_key->setObjectName(key + " key");
    m_key->setIndent(m_field ? 0 : 19);
    for (QWidget* name : std::initializer_list<QWidget*>{m_name, m_key}) {
        name->setMinimumWidth(1); // a long one must not widen the whole list
        names->addWidget(name);
    }
    m_reset->setIconSize({12, 12});
    m_reset->setFixedSize(20, 20);
    m_reset->setFocusPolicy(Qt::TabFocus);
    line->addWidget(m_reset);
    connect(m_reset, &QToolButton::clicked, this, [this] { attempt([&] { m_elements.reset(m_spec); }); });
    m_reset->setEnabled(false);
    setToolTip(plainToolTip(help()));
    for (QWidget* widget : std::initializer_list<QWidget*>{this, m_name, m_field, m_slider}) {
        if (widget)
            widget->installEventFilter(this);
    }
}

void CutRow::addField() {
    m_field = new QLineEdit;
    m_field->setObjectName(toQString(m_spec.key) + " value");
    m_field->setAccessibleName(toQString(m_spec.key));
    if (m_spec.shape != ParameterShape::Coefficients) {
        m_field->setAlignment(Qt::AlignRight);
        m_field->setFixedWidth(fontMetrics().horizontalAdvance("0.0328407") + 12);
    }
    connect(m_field, &QLineEdit::editingFinished, this, [this] {
        if (!m_field->isModified())
            return;
        // In a list, commas separate the numbers.
        const QString text = m_spec.shape != ParameterShape::Coefficients ? parsableNumber(m_field->text())
                                                                          : m_field->text().replace(u'−', u'-');
        attempt([&] {
            Parameters parameters = m_state.settings().parameters;
            const bool defers = text.trimmed().isEmpty() && !m_field->placeholderText().isEmpty();
            setParameter(parameters, keyOf(m_spec.key, element()), defers ? "0" : text.toStdString());
            if (isListed(m_spec))
                m_elements.change(m_spec, element(), valueIn(parameters).front());
            else
                m_state.cuts().changeParameter(m_spec, m_spec.get(parameters));
        });
    });
}

void CutRow::addSlider() {
    m_slider = new QSlider(Qt::Horizontal);
    m_slider->setObjectName(toQString(m_spec.key) + " slider");
    m_slider->setAccessibleName(toQString(m_spec.key));
    applyAxis();
    ignoreWheel(m_slider);
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        attempt([&] { m_elements.change(m_spec, element(), m_scale.valueAt(position)); });
    });
    connect(m_slider, &QSlider::sliderReleased, this, &CutRow::applyAxis);
    m_layout->addWidget(m_slider);
}

void CutRow::setAxis(const std::optional<ParameterRange>& axis) {
    m_axis = axis;
    if (m_slider && !m_slider->isSliderDown())
        applyAxis();
}

void CutRow::applyAxis() {
    m_scale = SliderScale(m_spec, m_axis);
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, m_scale.steps());
    m_slider->setSingleStep(m_scale.singleStep());
    if (!m_value.empty())
        m_slider->setValue(m_scale.positionOf(m_limit));
}

ParameterValue CutRow::valueIn(const Parameters& parameters) const {
    const ParameterValue all = m_spec.get(parameters);
    return isListed(m_spec) ? ParameterValue{all.at(element())} : all;
}

void CutRow::attempt(const std::function<void()>& change) {
    emit touched();
    try {
        change();
        emit explained(help(), false);
    } catch (const Error& error) {
        emit explained(toQString(error.what()), true);
    }
    m_value.clear();
    refresh();
}

QString CutRow::help() const {
    QString text = toQString(m_spec.key) + ": " + toQString(m_spec.help);
    if (m_spec.type != ParameterType::Bool)
        text += QString(" From %1 to %2 %3").arg(m_spec.range.min).arg(m_spec.range.max).arg(toQString(m_spec.unit));
    if (m_switch)
        return QString("%1 has no effect while %2 is %3.")
            .arg(toQString(m_spec.key), toQString(m_switch->key),
                 m_switch->get(m_state.settings().parameters).front() != 0 ? "on" : "off");
    return (m_state.cuts().lacksInCmssw(m_spec) ? "Not in CMSSW. " : "") + text.trimmed();
}

void CutRow::refresh() {
    if (!m_state.currentEvent())
        return;
    const Parameters& parameters = m_state.settings().parameters;
    const Parameters& preset = m_state.cuts().values().preset;
    // While other events take the place of these, the lists may still be those of the detector before.
    if (isListed(m_spec) && element() >= std::min(m_spec.get(parameters).size(), m_spec.get(preset).size()))
        return;
    m_key->setText((m_state.cuts().lacksInCmssw(m_spec) ? "† " : "") + toQString(keyOf(m_spec.key, element())) +
                   (m_spec.unit.empty() ? "" : " (" + toQString(m_spec.unit) + ")"));
    m_changed = m_spec.get(parameters) != m_spec.get(preset);
    const bool differs = valueIn(parameters) != valueIn(preset);
    m_reset->setEnabled(differs);
    if (differs)
        m_reset->setToolTip(plainToolTip("Reset to the preset's " + valueText(m_spec, valueIn(preset))));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_name, m_slider}) {
        if (widget)
            setTone(widget, differs ? "changed" : "");
    }
    if (const ParameterSpec* against = switchAgainst(m_spec, m_state.settings().parameters); against != m_switch) {
        m_switch = against;
        auto* veil = against ? new QGraphicsOpacityEffect : nullptr;
        if (veil)
            veil->setOpacity(0.35);
        setGraphicsEffect(veil);
    }
    showValue(valueIn(parameters));
}

/// An element that defers to a general cut is left empty, with that cut's value in grey.
void CutRow::showValue(const ParameterValue& value) {
    const Parameters& parameters = m_state.settings().parameters;
    const ParameterSpec* general =
        isListed(m_spec) ? generalCutOf(m_spec, *m_state.currentEvent()->detector, element()) : nullptr;
    const bool defers = general && value[0] == 0;
    const double limit = defers ? general->get(parameters).front() : value[0];
    if (m_field && general)
        m_field->setPlaceholderText(valueText(*general, general->get(parameters)));
    const bool isSameLimit = std::exchange(m_limit, limit) == limit;
    if (std::exchange(m_value, value) == value && isSameLimit)
        return;
    if (m_checkBox)
        m_checkBox->setChecked(value[0] != 0);
    if (m_field) {
        m_field->setText(defers ? "" : valueText(m_spec, value));
        m_field->setCursorPosition(0);
    }
    if (m_slider && m_scale.valueAt(m_slider->value()) != limit) {
        const QSignalBlocker quiet(m_slider);
        m_slider->setValue(m_scale.positionOf(limit));
    }
}

void CutRow::focusEditor() {
    (m_slider ? m_slider : m_field ? static_cast<QWidget*>(m_field) : m_name)->setFocus();
}

bool CutRow::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::ShortcutOverride && watched == m_field && !m_field->isModified()) {
        // With nothing typed, these keys are meant for the cuts and not for the field's text.
        const auto* key = static_cast<QKeyEvent*>(event);
        return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo) ||
               key->keyCombination() == (Qt::CTRL | Qt::Key_Y);
    }
    if ((type == QEvent::Enter && watched == this) || type == QEvent::FocusIn)
        emit explained(help(), false);
    else if (watched == m_slider && (type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick))
        m_state.cuts().beginGesture();
    else if (watched == m_slider && type == QEvent::MouseButtonRelease)
        m_state.cuts().endGesture();
    return false;
}

} // namespace tracklens::gui
