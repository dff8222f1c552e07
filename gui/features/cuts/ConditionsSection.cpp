#include "gui/features/cuts/ConditionsSection.h"

#include "gui/model/ConditionText.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QLineEdit>
#include <QPushButton>

namespace tracklens::gui {
namespace {

constexpr auto title = "Beam spot and field";
constexpr std::array valueNames{"beam spot x", "beam spot y", "beam spot z", "field along z"};
constexpr std::size_t fieldIndex = 3;

QLabel* namedLabel(const char* name, const char* tone) {
    QLabel* label = makeLabel({}, tone);
    label->setObjectName(name);
    return label;
}

QString measurementText(const std::optional<BeamFit>& beam) {
    if (!beam)
        return "It cannot be measured: too few tracks meet in one place.";
    return QString("%1 tracks give\nx = %2\ny = %3")
        .arg(countText(beam->tracks), measuredText(beam->position.x, beam->error.x),
             measuredText(beam->position.y, beam->error.y));
}

} // namespace

ConditionsSection::ConditionsSection(AppState& state, std::function<void(const QString&)> complain)
    : Section(title, false), m_state(state), m_complain(std::move(complain)),
      m_beamSource(namedLabel("beam spot source", "muted")), m_fieldSource(namedLabel("field source", "muted")),
      m_unitSource(namedLabel("unit source", "muted")), m_unit(namedLabel("unit", "")),
      m_measurement(namedLabel("beam measurement", "muted")), m_measure(new QPushButton("Measure")),
      m_resetBeam(makeReset("beam spot", &Cuts::beamSpotSource)), m_resetField(makeReset("field", &Cuts::fieldSource)) {
    for (std::size_t index = 0; index < m_values.size(); ++index) {
        auto* value = m_values[index] = new QLineEdit;
        value->setObjectName(valueNames[index]);
        value->setAccessibleName(valueNames[index]);
        value->setAlignment(Qt::AlignRight);
        connect(value, &QLineEdit::editingFinished, this, [this, index] { applyTyped(index); });
    }
    m_measurement->setWordWrap(true);
    m_measure->setObjectName("measure the beam spot");
    m_measure->setToolTip("Take x and y from the tracks of the sample's first events. Undo takes it back.");
    connect(m_measure, &QPushButton::clicked, this, &ConditionsSection::measure);

    const auto addLine = [this](std::initializer_list<QWidget*> widgets, QWidget* stretched) {
        auto* whole = new QWidget;
        auto* line = new QHBoxLayout(whole);
        line->setContentsMargins({});
        line->setSpacing(4);
        for (QWidget* widget : widgets)
            line->addWidget(widget, widget == stretched ? 1 : 0);
        body()->addWidget(whole);
        return whole;
    };
    addLine({makeLabel("Beam spot (cm)"), m_beamSource, m_resetBeam}, m_beamSource);
    addLine({makeLabel("x", "muted"), m_values[0], makeLabel("y", "muted"), m_values[1], makeLabel("z", "muted"),
             m_values[2]},
            nullptr);
    addLine({m_measurement, m_measure}, m_measurement);
    m_values[fieldIndex]->setFixedWidth(8 * fontMetrics().horizontalAdvance(u'0'));
    m_fieldLine =
        addLine({makeLabel("Field along z (T)"), m_fieldSource, m_resetField, m_values[fieldIndex]}, m_fieldSource);
    addLine({makeLabel("Unit of the hits"), m_unitSource, m_unit}, m_unitSource);
    m_unit->setContentsMargins(0, 2, 7, 0);
    m_unit->setToolTip("Start TrackLens with --units to read them in another unit");

    connect(&state.cuts(), &CutState::changed, this, &ConditionsSection::refresh);
    connect(&state.conditions(), &ConditionState::surveyChanged, this, &ConditionsSection::refresh);
}

QToolButton* ConditionsSection::makeReset(const QString& name, Source Cuts::* source) {
    QToolButton* button = makeIconButton("reset", "Go back to the sample's own " + name, name + " reset");
    button->setIconSize({12, 12});
    connect(button, &QToolButton::clicked, this, [this, name, source] {
        Cuts cuts = m_state.cuts().values();
        cuts.*source = Source::Assumed;
        const Cuts own = settled(cuts, m_state.conditions().survey());
        cuts.*source = own.*source;
        if (source == &Cuts::fieldSource)
            cuts.settings.field = own.settings.field;
        else
            cuts.settings.beamSpot = own.settings.beamSpot;
        m_state.cuts().change(cuts, name);
    });
    return button;
}

void ConditionsSection::focusField() {
    m_values[fieldIndex]->setFocus();
}

void ConditionsSection::applyTyped(std::size_t index) {
    QLineEdit* typed = m_values[index];
    if (!typed->isModified())
        return;
    const float limit = index == fieldIndex ? 100 : 1000;
    bool isNumber = false;
    const float value = parsableNumber(typed->text()).toFloat(&isNumber);
    typed->setModified(false);
    if (isNumber && std::abs(value) <= limit) {
        Cuts cuts = m_state.cuts().values();
        if (index == fieldIndex)
            cuts.settings.field = Field::alongZ(value);
        else
            cuts.settings.beamSpot.*std::array{&Vector3::x, &Vector3::y, &Vector3::z}[index] = value;
        (index == fieldIndex ? cuts.fieldSource : cuts.beamSpotSource) = Source::Given;
        m_state.cuts().change(cuts, typed->objectName());
    } else {
        m_complain(QString("The %1 must be a number from −%2 to %2.").arg(typed->objectName()).arg(limit));
    }
    refresh();
}

void ConditionsSection::measure() {
    const std::optional<BeamFit>& beam = m_state.conditions().survey().beam;
    if (!beam)
        return;
    Cuts cuts = m_state.cuts().values();
    const Vector3 measured = toMicrons(beam->position);
    cuts.settings.beamSpot = {measured.x, measured.y, cuts.settings.beamSpot.z};
    cuts.beamSpotSource = Source::Measured;
    m_state.cuts().change(cuts, "measured beam spot");
}

void ConditionsSection::refresh() {
    if (!m_state.currentEvent())
        return;
    const auto& [field, beamSpot, cmPerUnit] = m_state.conditions().inUse();
    const std::array values{beamSpot.value.x, beamSpot.value.y, beamSpot.value.z, field.value.at({}).z};
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (!m_values[index]->isModified()) // a survey may end while the user types
            m_values[index]->setText(QString::number(values[index]));
    }
    m_values[fieldIndex]->setToolTip(field.value.map
                                         ? plainToolTip("At the origin of " + toQString(field.value.map->source) +
                                                        ". Typing a value replaces the map.")
                                         : "");
    m_unit->setText(unitText(cmPerUnit.value));
    for (const auto& [label, source] :
         {std::pair(m_beamSource, beamSpot.source), std::pair(m_fieldSource, field.source),
          std::pair(m_unitSource, cmPerUnit.source)}) {
        label->setText(sourceText(source, m_state));
        label->setToolTip(sourceHelp(source, m_state));
        setTone(label, source == Source::Given ? "changed" : source == Source::Measured ? "good" : "muted");
    }
    const Settings own = settled({}, m_state.conditions().survey()).settings;
    m_resetBeam->setVisible(beamSpot.source == Source::Given || beamSpot.value != own.beamSpot);
    m_resetField->setVisible(field.source == Source::Given || field.value != own.field);
    m_measurement->setText(m_state.conditions().isSurveying() ? "Measuring…\n\n"
                                                              : measurementText(m_state.conditions().survey().beam));
    m_measure->setEnabled(!m_state.conditions().isSurveying() && m_state.conditions().survey().beam);

    const bool isGiven = beamSpot.source == Source::Given || field.source == Source::Given;
    header()->setText(QString(title) + (beamSpot.source == Source::Measured ? " · measured"
                                        : isGiven                           ? " · given"
                                                                            : ""));
}

} // namespace tracklens::gui
