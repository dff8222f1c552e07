#include "gui/features/analysis/ComparePanel.h"
#include "gui/features/analysis/CutFlowPanel.h"
#include "gui/features/analysis/CutPlot.h"
#include "gui/features/analysis/FiguresBar.h"
#include "gui/features/analysis/FocusBar.h"
#include "gui/features/analysis/Overlays.h"
#include "gui/features/analysis/PlotsPanel.h"
#include "gui/features/analysis/SelectionForm.h"
#include "gui/features/analysis/WhyPanel.h"
#include "gui/shell/Shell.h"

#include <QFileDialog>
#include <QWidgetAction>

namespace tracklens::gui {
namespace {

/// All that compares a result with truth or with a baseline.
class Analysis : public QObject {
public:
    Analysis(Model& model, Shell& shell)
        : QObject(&shell), m_model(model), m_analysis(model.analysis), m_shell(shell),
          m_histograms(model.analysis, model.scene, model.elements) {
        addActions();
        addPanels();
        addOverlays();
        shell.launchSteps.emplace_back([this](const LaunchOptions& options) { launch(options); });
        keepUpdated(m_analysis, &AnalysisState::changed, *this, [this] { updateActions(); });
        connect(&model.session, &SessionState::capturing, this, [this](Session& session) {
            session.addToLayout("analysis", {{"lostParticles", m_showLost->isChecked()},
                                             {"differences", m_showDifferences->isChecked()},
                                             {"histograms", m_showHistograms->isChecked()}});
        });
        connect(&model.session, &SessionState::restoring, this, [this](const Session& session) {
            m_showLost->setChecked(session.layout["analysis"]["lostParticles"].toBool(m_showLost->isChecked()));
            m_showDifferences->setChecked(session.layout["analysis"]["differences"].toBool(true));
            m_showHistograms->setChecked(
                session.layout["analysis"]["histograms"].toBool(m_showHistograms->isChecked()));
        });
    }

private:
    void addActions();
    void addPanels();
    void addOverlays();
    void updateActions();
    void explain();
    void chooseTracks();
    void launch(const LaunchOptions& options);

    Model& m_model;
    AnalysisState& m_analysis;
    Shell& m_shell;
    HistogramState m_histograms;
    QAction* m_showLost = nullptr;
    QAction* m_showHistograms = nullptr;
    QAction* m_pin = nullptr;
    QAction* m_showDifferences = nullptr;
    WhyPanel* m_why = nullptr;
    QAction* m_showBaseline = nullptr;
    QAction* m_openTracks = nullptr;
    std::function<void()> m_whenShown; ///< for the command line
    Delay m_launch{m_model.state.tasks(), Need::Picture, 0,
                   [this] { m_model.state.attempt(std::exchange(m_whenShown, {})); }};
};

void Analysis::addActions() {
    Actions& actions = m_shell.actions();
    m_showLost = actions.addSwitch({"analysis.lost", Group::Truth, "&Lost particles", {"Ctrl+L"}, "lost"});
    connect(m_showLost, &QAction::toggled, &m_model.scene, &SceneState::rebuildScene);
    m_pin = actions.addSwitch({"analysis.pin", Group::Truth, "&Pin baseline", {"Ctrl+B"}, "pin"}, [this](bool on) {
        m_analysis.setBaseline(valueIf(on, Baseline::of(m_model.state.cuts().values())));
    });
    m_showDifferences =
        actions.addSwitch({"analysis.differences", Group::Truth, "Draw the &differences", {"D"}, "differences"});
    m_showDifferences->setChecked(true);
    m_showBaseline =
        actions.addSwitch({"analysis.baseline", Group::Truth, "Draw all the &baseline's tracks", {"Shift+D"}});
    m_openTracks = m_shell.needingEvent(
        actions.add({"open.tracks", Group::Open, "Open another &tracker's tracks…", {"Ctrl+Shift+B"}, "open"},
                    [this] { chooseTracks(); }));
    m_openTracks->setIconText("Other tracks…");
    QAction* why = actions.add({"analysis.explain", Group::Truth, "&Explain the selection", {"E"}, {}, true},
                               [this] { explain(); });
    SelectionState& selected = m_model.state.selection();
    keepUpdated(selected, &SelectionState::changed, *this,
                [why, &selected] { why->setEnabled(!selected.objects().empty()); });
    m_showHistograms =
        actions.addSwitch({"analysis.histograms", Group::Truth, "&Histograms on the cuts", {"Ctrl+H"}, "histogram"});
    m_showHistograms->setChecked(true);
    QMenu* selection = actions.addMenu({"analysis.selection", Group::Truth, "&Truth selection"});
    auto* form = new QWidgetAction(selection);
    form->setDefaultWidget(makeSelectionForm(m_analysis));
    selection->addAction(form);
    for (QAction* action : {m_showLost, m_pin, m_showDifferences, selection->menuAction()})
        actions.addButton(Group::Truth, action,
                          action == m_showDifferences ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
}

void Analysis::chooseTracks() {
    const QString file = QFileDialog::getOpenFileName(
        &m_shell.window(), "Open the tracks of this event; those beside them serve for the others", {},
        "Tracks (*track* *submission* *.root *.parquet);;All files (*)");
    if (!file.isEmpty() && m_model.state.attempt([&] { m_analysis.openTracks(toPath(file)); }))
        m_shell.panels().showTab("compare");
}

void Analysis::launch(const LaunchOptions& options) {
    if (options.baseline.empty() && options.tracks.empty())
        return;
    AppState& state = m_model.state;
    m_whenShown = [this, &state, preset = options.baseline, tracks = options.tracks] {
        if (preset.empty())
            return m_analysis.openTracks(tracks);
        m_analysis.setBaseline(
            Baseline::of(withPreset(state.cuts().values(), preset, *state.currentEvent()->detector)));
    };
    // After a session has restored its own.
    connect(&state.run(), &RunState::snapshotChanged, &m_launch, qOverload<>(&QTimer::start), Qt::SingleShotConnection);
}

/// The inspector explains a particle, a track or several hits; so other objects give way to those.
void Analysis::explain() {
    SelectionState& selection = m_model.state.selection();
    const Snapshot& snapshot = m_model.state.snapshot();
    const ObjectRef object = selection.objects().size() == 1 ? selection.objects().front() : ObjectRef();
    std::vector<ObjectRef> subject;
    if (object.kind == ObjectKind::Cell || object.kind == ObjectKind::Link) {
        for (const Index hit : hitsOf(snapshot, object))
            subject.push_back({ObjectKind::Hit, hit});
    } else if (object.kind == ObjectKind::Hit && snapshot.event->hasTruth()) {
        if (const Index particle = snapshot.event->truth.particleOfHit[object.index]; particle != noIndex)
            subject.push_back({ObjectKind::Particle, particle});
    }
    if (!subject.empty())
        selection.set(subject);
    m_shell.panels().showDock("inspector");
}

void Analysis::addPanels() {
    Panels& panels = m_shell.panels();
    const auto showLost = [this] {
        m_showLost->setChecked(true);
        m_shell.panels().showTab("particles");
    };
    panels.addToSlot("inspector", m_why = new WhyPanel(m_analysis, m_model.scene));
    m_shell.inspectorTexts.emplace_back([this] { return m_why->html(); });
    connect(&m_shell, &Shell::linkFollowed, this, [showLost](const QUrl& url) {
        if (url.scheme() == "analysis")
            showLost();
    });
    auto* figures = new FiguresBar(m_analysis, m_model.sample, showLost);
    panels.addToSlot("status", figures);
    connect(&m_model.scene, &SceneState::optionsChanged, figures, &FiguresBar::refresh);

    auto* plots = new PlotsPanel(m_model, m_histograms);
    panels.addTab(new CutFlowPanel(m_model), "Cut flow");
    panels.addTab(plots, "Plots", true);
    panels.setLeadingTab(plots);
    panels.addTab(new ComparePanel(m_model, {m_pin, m_openTracks}), "Compare");
    panels.addToSlot("views.above", makeFocusBar(m_model, panels));
    panels.addToSlot("cuts.legend", makeCutLegend(m_model, *m_showHistograms));
    for (const ParameterSpec& spec : parameterTable()) {
        if (spec.type == ParameterType::Bool || spec.shape == ParameterShape::Learned)
            continue;
        auto* plot =
            new CutPlot(spec, m_histograms, m_model.elements, m_shell, *m_showHistograms, [&panels, plots](auto& cut) {
                plots->showCut(cut);
                panels.showTab("plots");
            });
        panels.addToSlot("cut." + toQString(spec.key), plot);
        plot->parentWidget()->installEventFilter(plot);
    }
    connect(&m_analysis, &AnalysisState::criteriaChanged, &m_shell, &Shell::inspectorTextChanged);
}

void Analysis::addOverlays() {
    SceneState& scene = m_model.scene;
    QTabWidget& tabs = m_shell.panels().tabs();
    const auto differences = [this, &scene](Scene& to, const Snapshot& snapshot, const Palette& palette) {
        const Assessment* baseline = m_analysis.baseline();
        if (baseline && m_showBaseline->isChecked())
            addBaselineTracks(to, baseline->snapshot(), m_analysis.baselineChoice()->name,
                              m_analysis.selection().match.minQuality, palette, scene.options());
        else if (baseline && m_showDifferences->isChecked() && scene.options().filter.empty() &&
                 m_analysis.of(snapshot).isFinished())
            addDifferences(to, *baseline, m_analysis.of(snapshot), m_analysis.selection(), palette, scene.options());
    };
    scene.addColourMode(truthColourMode(m_analysis));
    scene.addOverlay([this, &scene](Scene& to, const Snapshot& snapshot, const Palette& palette) {
        const bool isAsked = !scene.options().filter.empty() && scene.options().filterTable == TableKind::Particles;
        if (!m_showLost->isChecked() && !isAsked)
            return;
        const Filter focus = m_model.tables.focusOn(TableKind::Particles);
        const std::vector<char> passes = focus.isEmpty()
                                             ? std::vector<char>()
                                             : focus.rowsOf(*m_model.tables.parts(TableKind::Particles, false).front());
        addLostParticles(to, m_analysis.of(snapshot), palette, scene.options().region,
                         [&](Index particle) { return passes.empty() || passes[particle]; });
    });
    scene.addOverlay(differences);
    scene.addHighlight([this, &tabs, differences](Scene& to, const Snapshot& snapshot, const Palette& palette) {
        // With the comparison in front and nothing selected, the differences stand out above the dimmed event.
        if (tabs.isVisible() && tabs.currentWidget()->objectName() == "compare" && to.collections.empty()) {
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
    connect(&m_analysis, &AnalysisState::criteriaChanged, this, redraw);
    connect(&m_analysis, &AnalysisState::baselineReady, this, redraw);
    connect(m_showDifferences, &QAction::toggled, this, redraw);
    connect(m_showBaseline, &QAction::toggled, this, redraw);
    connect(&m_model.views, &ViewState::layoutChanged, &scene, &SceneState::rebuildHighlight);
    connect(&tabs, &QTabWidget::currentChanged, this, [&scene] { scene.rebuildHighlight(); });
}

void Analysis::updateActions() {
    const std::shared_ptr<const Event>& event = m_model.state.snapshot().event;
    const bool hasTruth = event && event->hasTruth();
    m_showLost->setEnabled(hasTruth);
    m_showLost->setToolTip(hasTruth ? "Draw the particles that have no track; click one to read why (Ctrl+L)"
                                    : noTruthText);
    m_pin->setEnabled(event != nullptr);
    m_pin->setChecked(m_analysis.baselineChoice().has_value());
    m_showDifferences->setEnabled(m_pin->isChecked());
    m_showBaseline->setEnabled(m_pin->isChecked());
    m_pin->setToolTip(m_pin->isChecked() ? "Stop comparing with the baseline (Ctrl+B)"
                                         : "Compare later cuts with these (Ctrl+B)");
}

} // namespace

void addAnalysis(Model& model, Shell& shell) {
    new Analysis(model, shell);
}

} // namespace tracklens::gui
