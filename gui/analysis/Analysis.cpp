#include "gui/analysis/Analysis.h"

#include "engine/io/PresetFile.h"
#include "gui/MainWindow.h"
#include "gui/Menus.h"
#include "gui/Text.h"
#include "gui/analysis/ComparePanel.h"
#include "gui/analysis/CutFlowPanel.h"
#include "gui/analysis/CutPlot.h"
#include "gui/analysis/FiguresBar.h"
#include "gui/analysis/Overlays.h"
#include "gui/analysis/PlotsPanel.h"
#include "gui/analysis/WhyPanel.h"
#include "gui/cuts/CutsPanel.h"
#include "gui/panels/InspectorPanel.h"
#include "gui/style/Theme.h"
#include "gui/tables/TablePanel.h"

#include <QDockWidget>
#include <QLayout>
#include <QMenuBar>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>
#include <QUrl>
#include <QWidgetAction>

namespace tracklens {

Analysis::Analysis(MainWindow& window)
    : m_window(window), m_state(window.state()), m_sample(m_state), m_histograms(m_state, window.scene()) {
    addActions();
    addPanels();
    addOverlays();
    connect(&m_state, &AnalysisState::changed, this, &Analysis::updateActions);
    updateActions();
}

void Analysis::addActions() {
    auto* menu = new QMenu("&Analysis", &m_window);
    m_window.menuBar()->insertMenu(m_window.menuBar()->actions().back(), menu);
    const auto addSwitch = [&](const QString& text, const QString& icon, const QKeySequence& keys) {
        QAction* action = addNamedSwitch(*menu, text, keys);
        action->setIcon(themedIcon(icon));
        return action;
    };
    m_showLost = addSwitch("&Lost particles", "lost", {"Ctrl+L"});
    m_pin = addSwitch("&Pin baseline", "pin", {"Ctrl+B"});
    m_showHistograms = addSwitch("&Histograms on the cuts", "histogram", {"Ctrl+H"});
    m_showHistograms->setChecked(true);
    connect(m_showLost, &QAction::toggled, &m_window.scene(), &SceneState::rebuildScene);
    connect(m_pin, &QAction::triggered, this, [this](bool pinned) {
        m_state.setBaseline(pinned ? std::optional(m_window.state().settings()) : std::nullopt);
    });

    QMenu* selection = menu->addMenu("&Truth selection");
    selection->menuAction()->setObjectName("Truth selection");
    auto* form = new QWidgetAction(selection);
    form->setDefaultWidget(makeSelectionForm(m_state));
    selection->addAction(form);

    QToolBar& bar = m_window.toolBar();
    bar.addSeparator();
    for (QAction* action : {m_showLost, m_pin, selection->menuAction()}) {
        bar.addAction(action);
        auto* button = static_cast<QToolButton*>(bar.widgetForAction(action));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setPopupMode(QToolButton::InstantPopup);
    }
}

void Analysis::addPanels() {
    AppState& state = m_window.state();
    InspectorPanel& inspector = m_window.inspector();
    inspector.layout()->addWidget(m_why = new WhyPanel(m_state, m_window.scene()));
    m_why->hide();
    inspector.addText([this] { return m_why->html(); },
                      [this](const QUrl& url) {
                          if (url.scheme() == "analysis")
                              showLost();
                      });
    auto* figures = new FiguresBar(m_state, m_sample, [this] { showLost(); });
    m_window.addStatusWidget(figures);
    connect(&m_window.scene(), &SceneState::optionsChanged, figures, &FiguresBar::refresh);

    QTabWidget& tabs = m_window.tabs();
    m_particles = m_window.addTable(particleTable(m_state), 2);
    auto* plots = new PlotsPanel(m_state, m_sample, m_histograms);
    m_compare = new ComparePanel(m_state, m_sample, m_pin);
    m_tabs = {new CutFlowPanel(m_state, m_sample), plots, m_compare};
    tabs.addTab(m_tabs.front(), "Cut flow");
    tabs.addTab(plots, "Plots");
    tabs.addTab(m_compare, "Compare");
    for (CutRow* row : m_window.cuts().rows()) {
        if (row->spec().type == ParameterType::Bool)
            continue;
        new CutPlot(*row, m_histograms, state, *m_showHistograms, [&tabs, plots](const CutName& cut) {
            plots->showCut(cut);
            tabs.show();
            tabs.setCurrentWidget(plots);
        });
    }
    connect(&m_state, &AnalysisState::criteriaChanged, this, [this, &inspector] {
        m_particles->invalidate();
        inspector.refresh();
    });
}

void Analysis::addOverlays() {
    SceneState& scene = m_window.scene();
    const auto differences = [this, &scene](Scene& to, const Snapshot& snapshot, const Palette& palette) {
        if (const Assessment* baseline = m_state.baseline(); baseline && snapshot.result->graph)
            addDifferences(to, baseline->snapshot(), snapshot, m_state.selection(), palette, scene.options().region);
    };
    scene.addColourMode(truthColourMode(m_state));
    scene.addOverlay([this, &scene](Scene& to, const Snapshot& snapshot, const Palette& palette) {
        if (m_showLost->isChecked())
            addLostParticles(to, m_state.of(snapshot), palette, scene.options().region);
    });
    scene.addOverlay(differences);
    scene.addHighlight([this, differences](Scene& to, const Snapshot& snapshot, const Palette& palette) {
        // With the comparison in front and nothing selected, the differences stand out above the dimmed event.
        if (m_window.tabs().currentWidget() == m_compare && to.collections.empty()) {
            Scene marks;
            differences(marks, snapshot, palette);
            to.collections = std::move(marks.collections);
        }
        m_why->mark(to, snapshot, palette);
    });
    const auto redraw = [&scene] {
        scene.rebuildScene();
        scene.rebuildHighlight();
    };
    connect(&m_state, &AnalysisState::criteriaChanged, this, redraw);
    connect(&m_state, &AnalysisState::baselineReady, this, redraw);
    connect(&m_window.tabs(), &QTabWidget::currentChanged, &scene, &SceneState::rebuildHighlight);
}

void Analysis::updateActions() {
    const std::shared_ptr<const Event>& event = m_window.state().snapshot().event;
    const bool hasTruth = event && event->hasTruth();
    m_showLost->setEnabled(hasTruth);
    m_showLost->setToolTip(hasTruth ? "Draw the particles that have no track; click one to read why (Ctrl+L)"
                                    : noTruthText);
    m_pin->setEnabled(event != nullptr);
    m_pin->setChecked(m_state.baselineSettings().has_value());
    m_pin->setToolTip(m_pin->isChecked() ? "Stop comparing with the baseline (Ctrl+B)"
                                         : "Compare later cuts with these (Ctrl+B)");
    QTabWidget& tabs = m_window.tabs();
    tabs.setTabToolTip(tabs.indexOf(m_particles), hasTruth ? "" : noTruthText);
}

void Analysis::showLost() {
    m_showLost->setChecked(true);
    m_window.tabs().show();
    m_window.tabs().setCurrentWidget(m_particles);
}

void Analysis::setLostDrawn(bool drawn) {
    m_showLost->setChecked(drawn);
}

bool Analysis::isSettled() const {
    return !m_state.isBusy() && !m_histograms.isBusy() && !m_why->isBusy() &&
           (m_sample.isCurrent() || !m_sample.isBusy()) && std::ranges::none_of(m_tabs, &TallyPanel::isBusy);
}

QJsonObject Analysis::save() const {
    const TruthSelection& selection = m_state.selection();
    QJsonObject saved{{"minPt", selection.minPt},
                      {"minLayers", selection.minLayers},
                      {"maxProductionRadius", selection.maxProductionRadius},
                      {"vertexWindow", selection.vertexWindow},
                      {"matchFraction", selection.match.fraction},
                      {"minQuality", toQString(qualityName(selection.match.minQuality))},
                      {"lostParticles", m_showLost->isChecked()},
                      {"histograms", m_showHistograms->isChecked()}};
    // A baseline outlasts its detector until the next event is reconstructed.
    const std::shared_ptr<const Event>& event = m_window.state().currentEvent();
    if (const std::optional<Settings>& baseline = m_state.baselineSettings();
        baseline && event->detector == m_state.baselineDetector()) {
        saved["baseline"] = toQString(formatPreset(baseline->parameters, *event->detector));
        saved["baselineConditions"] = storeConditions(*baseline, m_state.baselineMasks());
    }
    return saved;
}

void Analysis::restore(const QJsonObject& saved) {
    AppState& state = m_window.state();
    m_showLost->setChecked(saved["lostParticles"].toBool(m_showLost->isChecked()));
    m_showHistograms->setChecked(saved["histograms"].toBool(m_showHistograms->isChecked()));
    TruthSelection selection = m_state.selection();
    selection.minPt = saved["minPt"].toDouble(selection.minPt);
    selection.minLayers = saved["minLayers"].toInt(selection.minLayers);
    selection.maxProductionRadius = saved["maxProductionRadius"].toDouble(selection.maxProductionRadius);
    selection.vertexWindow = saved["vertexWindow"].toDouble(selection.vertexWindow);
    selection.match.fraction = saved["matchFraction"].toDouble(selection.match.fraction);
    selection.match.minQuality =
        parseQuality(saved["minQuality"].toString().toStdString()).value_or(selection.match.minQuality);
    try {
        m_state.setSelection(selection);
        std::optional<Settings> baseline;
        std::vector<Mask> masks;
        if (saved["baseline"].isString() && state.currentEvent()) {
            baseline = state.settings();
            baseline->parameters = parsePreset(saved["baseline"].toString().toStdString(), "the session's baseline",
                                               *state.currentEvent()->detector);
            restoreConditions(saved["baselineConditions"].toObject(), *state.currentEvent()->detector, *baseline,
                              masks);
        }
        m_state.setBaseline(baseline, masks);
    } catch (const Error& error) {
        emit state.failed(toQString(error.what()));
    }
}

} // namespace tracklens
