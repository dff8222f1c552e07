#include "gui/features/cuts/CutRow.h"

#include "engine/config/ParameterAccess.h"
#include "gui/features/cuts/CutListModel.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTableView>

namespace tracklens::gui {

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
        auto* folded = new QWidget;
        m_below = new QVBoxLayout(folded);
        m_below->setContentsMargins({});
        m_below->setSpacing(0);
        m_layout->addWidget(folded);
        folded->hide();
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
                [this](bool on) { attempt([&] { m_state.cuts().changeParameter(m_spec, {on ? 1.0 : 0.0}); }); });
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
    connect(m_reset, &QToolButton::clicked, this, [this] {
        attempt([&] { m_state.cuts().changeParameter(m_spec, m_spec.get(m_state.cuts().values().preset)); });
    });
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
            m_state.cuts().changeParameter(m_spec, m_spec.get(parameters));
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
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        attempt([&] { m_state.cuts().changeParameter(m_spec, {m_scale.valueAt(position)}); });
    });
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
        m_below->insertWidget(0, m_table);
    }
    m_below->parentWidget()->setVisible(shown);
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
    const ParameterValue preset = m_spec.get(m_state.cuts().values().preset);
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
