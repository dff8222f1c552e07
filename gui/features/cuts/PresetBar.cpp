#include "gui/features/cuts/PresetBar.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/PresetFile.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QFileInfo>
#include <QGridLayout>

namespace tracklens::gui {
namespace {

QComboBox* makeCombo(const char* name, const QStringList& items, const QString& toolTip) {
    QComboBox* combo = makeComboBox(name, name, items);
    combo->setToolTip(toolTip);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    ignoreWheel(combo);
    return combo;
}

} // namespace

PresetBar::PresetBar(AppState& state, const QList<QAction*>& presetActions) : m_state(state) {
    m_preset = makeCombo("preset", {}, "The preset that the cuts start from. Choose it again to reset them all.");
    connect(m_preset, &QComboBox::activated, this, &PresetBar::choosePreset);
    auto* presetLine = new QHBoxLayout;
    presetLine->addWidget(m_preset, 1);
    for (QAction* action : presetActions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        presetLine->addWidget(button);
    }

    QComboBox* backend = makeCombo("backend", {"Auto", "CPU", "CUDA"}, "The back end. Auto takes CUDA if it works.");
    backend->setCurrentIndex(static_cast<int>(m_state.run().options().backend));
    connect(backend, &QComboBox::activated, this,
            [this](int index) { m_state.run().setBackend(static_cast<BackendChoice>(index)); });
    m_fit = makeCombo("fit", {"Broken Line", "Riemann"}, "The track fit");
    connect(m_fit, &QComboBox::activated, this, [this](int index) {
        m_state.cuts().changeParameter(findParameter("useRiemannFit"), {index == 1 ? 1.0 : 0.0});
    });
    auto* engineLine = new QHBoxLayout;
    engineLine->addWidget(backend, 2);
    engineLine->addWidget(makeLabel(" Fit", "muted"));
    engineLine->addWidget(m_fit, 3);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    grid->addWidget(makeLabel("Preset", "muted"), 0, 0);
    grid->addLayout(presetLine, 0, 1);
    grid->addWidget(makeLabel("Run on", "muted"), 1, 0);
    grid->addLayout(engineLine, 1, 1);
    grid->setColumnStretch(1, 1);
    connect(&state.cuts(), &CutState::changed, this, &PresetBar::refresh);
    refresh();
}

void PresetBar::choosePreset() {
    const QString chosen = m_preset->currentData().toString();
    if (m_state.cuts().mayReplace())
        m_state.attempt([&] { m_state.cuts().usePreset(chosen); });
    refresh();
}

void PresetBar::refresh() {
    if (!m_state.currentEvent())
        return;
    const Cuts& cuts = m_state.cuts().values();
    const auto& detector = m_state.currentEvent()->detector;
    if (std::exchange(m_detector, detector) != detector) {
        m_bundledPresets.clear();
        for (const std::string& name : bundledPresetNames(*detector))
            m_bundledPresets << toQString(name);
    }
    QStringList names = m_bundledPresets;
    if (!names.contains(cuts.presetName))
        names << cuts.presetName;
    const bool isChanged = cuts.settings.parameters != cuts.preset;
    m_preset->model()->removeRows(static_cast<int>(names.size()), m_preset->count() - static_cast<int>(names.size()));
    for (int index = 0; index < names.size(); ++index) {
        const QString& name = names[index];
        const QString mark = name == cuts.presetName && isChanged ? " *" : "";
        if (index == m_preset->count())
            m_preset->addItem({});
        m_preset->setItemText(index, (name.isEmpty() ? "defaults" : QFileInfo(name).fileName()) + mark);
        m_preset->setItemData(index, name);
    }
    m_preset->setCurrentIndex(static_cast<int>(names.indexOf(cuts.presetName)));
    m_fit->setCurrentIndex(cuts.settings.parameters.fit.useRiemannFit ? 1 : 0);
}

} // namespace tracklens::gui
