#include "gui/debug/Debugging.h"

#include "engine/analysis/debug/BackendComparison.h"
#include "gui/MainWindow.h"
#include "gui/Menus.h"
#include "gui/analysis/Analysis.h"
#include "gui/analysis/RichText.h"
#include "gui/debug/MaskPanel.h"
#include "gui/debug/Reproducer.h"
#include "gui/panels/InspectorPanel.h"
#include "gui/views/ViewArea.h"
#include "render/MaskShapes.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>

namespace tracklens {
namespace {

void tell(QWidget& parent, bool isGood, const QString& title, const QString& html) {
    auto* box = new QMessageBox(isGood ? QMessageBox::Information : QMessageBox::Warning, title, html,
                                QMessageBox::Close, &parent);
    box->setTextFormat(Qt::RichText);
    box->setTextInteractionFlags(Qt::TextSelectableByMouse);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

QString htmlOf(const SavedReproducer& saved) {
    QString html = saved.difference.empty() ? "<b>The small event reproduces the selection.</b>"
                                            : "<b>The small event does not reproduce the selection.</b>" +
                                                  rich::paragraph(rich::escaped(saved.difference) + ".");
    html += rich::paragraph("It has " + countText(saved.hits) + (saved.hits == 1 ? " hit" : " hits") +
                            (saved.addedHits > 0 ? ", of which " + countText(saved.addedHits) +
                                                       " are neighbours that the outcome depends on."
                                                 : "."));
    return html + rich::paragraph("To see it, open " + rich::escaped(saved.session.string()));
}

QString htmlOf(const BackendComparison& comparison, const BackendInfo& backend) {
    const auto row = [](const QStringList& cells) {
        return "<tr><td>" + cells[0] + "</td><td align='right'>" + cells[1] + "</td><td align='right'>" + cells[2] +
               "</td><td>" + cells[3] + "</td></tr>";
    };
    const std::optional<StageDifference>& difference = comparison.difference;
    QString html = difference ? "<b>They differ.</b>" + rich::paragraph(rich::escaped(comparison.verdict) + ".")
                              : "<b>Every stage is identical, bit for bit.</b>";
    html += "<table cellspacing='0' cellpadding='4'>" +
            row({"", rich::muted("One CPU thread"), rich::muted(rich::escaped(backend.device)), ""});
    for (const Stage stage : allStages) {
        const auto k = static_cast<std::size_t>(stage);
        html += row({toQString(stageName(stage)), countText(comparison.reference[k].count),
                     countText(comparison.tested[k].count),
                     !difference || stage < difference->stage ? rich::tinted("identical", Theme::current().good)
                     : stage == difference->stage             ? rich::tinted("first difference", Theme::current().bad)
                                                              : QString()});
    }
    return html + "</table>";
}

} // namespace

Debugging::Debugging(MainWindow& window)
    : QObject(&window), m_window(window), m_masks(new MaskPanel(window.state())), m_menu(new QMenu("&Debug", &window)) {
    setObjectName("debugging");
    m_menu->setObjectName("debug menu");
    m_menu->setToolTipsVisible(true);
    window.menuBar()->insertMenu(window.menuBar()->actions().back(), m_menu);
    window.inspector().addPage(m_masks);
    window.inspector().addText([this] { return m_masks->html(); },
                               [this](const QUrl& url) { m_masks->followLink(url); });
    window.scene().addOverlay(markMaskedHits);
    addMaskActions();
    m_menu->addSeparator();

    AppState& state = window.state();
    QAction* save =
        addNamedAction(*m_menu, "&Save the selection as a small event…", {}, *this, [this] { chooseReproducer(); });
    const auto update = [save, &state] {
        save->setEnabled(state.activity() == Activity::Current && !state.selection().objects.empty());
    };
    connect(&state, &AppState::selectionChanged, this, update);
    connect(&state, &AppState::activityChanged, this, update);
    update();
    addComparison();
}

void Debugging::addMaskActions() {
    AppState& state = m_window.state();
    const auto toggle = [this](MaskKind kind) {
        return [this, kind] { m_masks->toggle(m_masks->masksAroundSelection(kind)); };
    };
    QAction* hits =
        addNamedAction(*m_menu, "Mask or unmask the selection's &hits", {"M"}, *this, toggle(MaskKind::Hit));
    QAction* modules =
        addNamedAction(*m_menu, "Mask or unmask their &modules", {"Shift+M"}, *this, toggle(MaskKind::Module));
    QMenu* layers = m_menu->addMenu("Mask a &layer");
    layers->setObjectName("masked layers");
    QAction* none = addNamedAction(*m_menu, "&Unmask all", {}, *this, [this] { m_masks->unmaskAll(); });
    connect(layers, &QMenu::aboutToShow, this, [this, layers, &state] {
        layers->clear();
        for (const Layer& layer : state.currentEvent()->detector->layers) {
            const std::vector<Mask> mask{{MaskKind::Layer, layer.name}};
            QAction* action = layers->addAction(toQString(layer.name).replace("&", "&&"), this,
                                                [this, mask] { m_masks->toggle(mask); });
            action->setCheckable(true);
            action->setChecked(m_masks->hasAll(mask));
        }
    });
    const auto update = [=, &state] {
        const auto hasHits = [](const ObjectRef& object) { return object.kind != ObjectKind::Vertex; };
        const bool any = std::ranges::any_of(state.selection().objects, hasHits);
        hits->setEnabled(any);
        modules->setEnabled(any && std::ranges::any_of(state.snapshot().event->hits,
                                                       [](const Hit& hit) { return hit.module != noIndex; }));
        layers->setEnabled(state.snapshot().event != nullptr);
        none->setEnabled(!state.masks().empty());
    };
    connect(&state, &AppState::selectionChanged, this, update);
    connect(&state, &AppState::eventChanged, this, update);
    update();
}

void Debugging::addComparison() {
    QAction* compare = addNamedAction(*m_menu, "&Compare the CPU and the GPU", {}, *this,
                                      [this] { compareBackends(BackendChoice::Cuda); });
    QAction* reason = m_menu->addAction(QString());
    reason->setObjectName("why no GPU");
    reason->setEnabled(false);
    compare->setEnabled(false);
    // Only now is CUDA tried, as that takes a moment which a user of the CPU should not pay at the start.
    connect(m_menu, &QMenu::aboutToShow, this, [this, compare, reason] {
        compare->setEnabled(whyNoGpu().isEmpty() && m_window.state().currentEvent());
        compare->setToolTip(whyNoGpu().isEmpty() ? "" : plainToolTip(whyNoGpu()));
        reason->setText("    No GPU: " + m_menu->fontMetrics().elidedText(whyNoGpu(), Qt::ElideRight, 480));
        reason->setVisible(!whyNoGpu().isEmpty());
    });
}

const QString& Debugging::whyNoGpu() {
    if (!m_whyNoGpu)
        m_whyNoGpu = toQString(Pipeline().backend().note);
    return *m_whyNoGpu;
}

void Debugging::compareBackends(BackendChoice tested) {
    AppState& state = m_window.state();
    EngineOptions engine = state.options().engine;
    engine.backend = tested;
    m_window.announce("Comparing…");
    m_comparing.start(
        [this, engine, event = state.currentEvent(), settings = state.settings()](const std::stop_token& stop) {
            Pipeline pipeline(engine);
            const Result result = pipeline.run(event, settings, everyStage(stop));
            return [this, event, backend = pipeline.backend(),
                    comparison =
                        compareWithCpu(event, settings, result, pipeline.backend().name, engine.memoryBudget, stop)] {
                m_window.announce({});
                AppState& now = m_window.state();
                if (comparison.difference && now.snapshot().event == event) {
                    std::vector<Anchor> hits;
                    for (const Index hit : comparison.difference->hits)
                        hits.push_back({ObjectKind::Hit, hit});
                    now.selectAnchors(hits);
                }
                tell(m_window, !comparison.difference, "The back ends, stage by stage", htmlOf(comparison, backend));
            };
        },
        [&state](const QString& problem) { emit state.failed(problem); });
}

void Debugging::chooseReproducer() {
    AppState& state = m_window.state();
    ReproducerRequest request{
        state.snapshot(), state.selection().objects, state.cuts(), m_window.analysis().state().selection().match, {}};
    request.session.scene = m_window.scene().options();
    const ViewArea::Framing framing = m_window.views().ownFraming();
    request.session.shownViews = framing.views;
    request.session.cameras = framing.cameras;

    QFileDialog dialog(&m_window, "Name a new folder for the small event");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.selectFile(toQString(request.snapshot.event->name) + "-small");
    if (dialog.exec() != QDialog::Accepted)
        return;
    m_saving.start(
        [this, request, folder = toPath(dialog.selectedFiles().front())](const std::stop_token& stop) {
            return [this, saved = saveReproducer(folder, request, stop)] {
                tell(m_window, saved.difference.empty(), "The selection is saved", htmlOf(saved));
            };
        },
        [&state](const QString& problem) { emit state.failed(problem); });
}

} // namespace tracklens
