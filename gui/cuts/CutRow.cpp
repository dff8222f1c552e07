#include "gui/cuts/CutRow.h"

#include "engine/config/ParameterAccess.h"
#include "gui/Text.h"
#include "gui/cuts/CutListModel.h"
#include "gui/style/Theme.h"
#include "gui/style/Widgets.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTableView>

namespace tracklens {
namespace {

constexpr int finestSteps = 1000;

/// To a multiple of 10^exponent, as the number that one would type.
double roundedTo(double value, int exponent) {
    const double power = std::pow(10.0, std::abs(exponent));
    return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

} // namespace

SliderScale::SliderScale(const ParameterSpec& spec)
    : m_range(spec.range), m_whole(spec.type != ParameterType::Real), m_steps(finestSteps) {
    if (m_whole && !m_range.logarithmic)
        m_steps = static_cast<int>(std::min(m_range.max - m_range.min, 2.0 * finestSteps));
}

double SliderScale::valueAt(int position) const {
    const double fraction = static_cast<double>(position) / m_steps;
    const double exact = m_range.logarithmic ? m_range.min * std::pow(m_range.max / m_range.min, fraction)
                                             : std::lerp(m_range.min, m_range.max, fraction);
    const double step = m_range.logarithmic ? exact / 100 : (m_range.max - m_range.min) / m_steps;
    const int exponent = static_cast<int>(std::floor(std::log10(step) + 1e-6));
    return std::clamp(roundedTo(exact, m_whole ? std::max(exponent, 0) : exponent), m_range.min, m_range.max);
}

int SliderScale::positionOf(double value) const {
    const double fraction = m_range.logarithmic ? std::log(value / m_range.min) / std::log(m_range.max / m_range.min)
                                                : (value - m_range.min) / (m_range.max - m_range.min);
    return static_cast<int>(std::lround(fraction * m_steps));
}

CutRow::CutRow(const ParameterSpec& spec, AppState& state)
    : m_spec(spec), m_state(state), m_scale(spec), m_layout(new QVBoxLayout(this)),
      m_reset(makeIconButton("reset", "Reset to the preset's value", toQString(spec.key) + " reset")) {
    const QString key = toQString(spec.key);
    setObjectName(key + " row");
    m_layout->setContentsMargins({});
    m_layout->setSpacing(0);
    auto* line = new QHBoxLayout;
    line->setSpacing(3);
    m_layout->addLayout(line);

    if (spec.shape == ParameterShape::PerLayer || spec.shape == ParameterShape::PerPair) {
        auto* disclosure = makeDisclosure(key, "disclosure");
        disclosure->setObjectName(key + " value");
        connect(disclosure, &QToolButton::toggled, this, &CutRow::showTable);
        line->addWidget(m_name = disclosure);
        line->addWidget(makeLabel(spec.shape == ParameterShape::PerLayer ? "by layer" : "by layer pair", "muted"), 1,
                        Qt::AlignRight);
    } else if (spec.type == ParameterType::Bool) {
        m_name = m_checkBox = new QCheckBox(key);
        m_checkBox->setObjectName(key + " value");
        connect(m_checkBox, &QCheckBox::clicked, this,
                [this](bool on) { attempt([&] { m_state.changeParameter(m_spec, {on ? 1.0 : 0.0}); }); });
        line->addWidget(m_checkBox, 1);
    } else {
        line->addWidget(m_name = makeLabel(key), 1);
        m_name->setMinimumWidth(1); // a long key must not widen the whole list
        addField();
        if (spec.shape == ParameterShape::Scalar) {
            line->addWidget(m_field);
            addSlider();
        } else {
            m_layout->addWidget(m_field);
        }
    }

    m_reset->setIconSize({12, 12});
    m_reset->setFixedSize(20, 20);
    m_reset->setFocusPolicy(Qt::TabFocus);
    line->addWidget(m_reset);
    connect(m_reset, &QToolButton::clicked, this,
            [this] { attempt([&] { m_state.changeParameter(m_spec, m_spec.get(m_state.cuts().preset)); }); });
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
    if (m_spec.shape == ParameterShape::Scalar) {
        m_field->setAlignment(Qt::AlignRight);
        m_field->setFixedWidth(fontMetrics().horizontalAdvance("0.0328407") + 16);
    }
    connect(m_field, &QLineEdit::editingFinished, this, [this] {
        if (!m_field->isModified())
            return;
        // In a list, commas part the numbers.
        const QString text = m_spec.shape == ParameterShape::Scalar ? parsableNumber(m_field->text())
                                                                    : m_field->text().replace(u'−', u'-');
        attempt([&] {
            Parameters parameters = m_state.settings().parameters;
            setParameter(parameters, m_spec.key, text.toStdString());
            m_state.changeParameter(m_spec, m_spec.get(parameters));
        });
    });
}

void CutRow::addSlider() {
    m_slider = new QSlider(Qt::Horizontal);
    m_slider->setObjectName(toQString(m_spec.key) + " slider");
    m_slider->setAccessibleName(toQString(m_spec.key));
    m_slider->setRange(0, m_scale.steps());
    m_slider->setSingleStep(std::max(1, m_scale.steps() / 200));
    m_slider->setPageStep(std::max(1, m_scale.steps() / 20));
    ignoreWheel(m_slider);
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int position) { attempt([&] { m_state.changeParameter(m_spec, {m_scale.valueAt(position)}); }); });
    auto* unit = makeLabel(toQString(m_spec.unit), "muted");
    unit->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    unit->setMinimumWidth(fontMetrics().horizontalAdvance("pixel/8") + 6);
    auto* line = new QHBoxLayout;
    line->setContentsMargins(0, 0, 4, 2);
    line->addWidget(m_slider, 1);
    line->addWidget(unit);
    m_layout->addLayout(line);
}

void CutRow::showTable(bool shown) {
    if (!m_table) {
        m_table = new QTableView;
        m_table->setObjectName(toQString(m_spec.key) + " table");
        auto* model = new CutListModel(m_spec, m_state, m_table);
        connect(model, &CutListModel::refused, this, [this](const QString& why) { emit explained(why, true); });
        m_table->setModel(model);
        m_table->horizontalHeader()->setStretchLastSection(true);
        m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
        m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        m_table->setEditTriggers(QAbstractItemView::AllEditTriggers);
        m_table->setFixedHeight(11 * (fontMetrics().height() + 6) + 4);
        m_layout->insertWidget(1, m_table);
    }
    m_table->setVisible(shown);
}

void CutRow::attempt(const std::function<void()>& change) {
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
    return text.trimmed();
}

void CutRow::refresh() {
    if (!m_state.currentEvent())
        return;
    const ParameterValue value = m_spec.get(m_state.settings().parameters);
    const ParameterValue preset = m_spec.get(m_state.cuts().preset);
    m_changed = value != preset;
    m_reset->setEnabled(m_changed);
    if (m_changed)
        m_reset->setToolTip(plainToolTip("Reset to the preset's " + toQString(formatValue(m_spec, preset))));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_name, m_slider}) {
        if (widget)
            setTone(widget, m_changed ? "changed" : "");
    }
    if (std::exchange(m_value, value) == value)
        return;
    if (m_checkBox)
        m_checkBox->setChecked(value[0] != 0);
    if (m_field) {
        m_field->setText(toQString(formatValue(m_spec, value)));
        m_field->setCursorPosition(0);
    }
    if (m_slider && m_scale.valueAt(m_slider->value()) != value[0]) {
        const QSignalBlocker quiet(m_slider);
        m_slider->setValue(m_scale.positionOf(value[0]));
    }
}

void CutRow::focusEditor() {
    (m_slider ? m_slider : m_field ? static_cast<QWidget*>(m_field) : m_name)->setFocus();
}

void CutRow::addBelow(QWidget* widget) {
    m_layout->addWidget(widget);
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
        m_state.beginGesture();
    else if (watched == m_slider && type == QEvent::MouseButtonRelease)
        m_state.endGesture();
    return false;
}

} // namespace tracklens
