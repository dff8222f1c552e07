#include "gui/features/debug/Debugging.h"

#include "engine/analysis/debug/BackendComparison.h"
#include "gui/features/debug/MaskPanel.h"
#include "gui/features/debug/Reproducer.h"
#include "gui/widgets/RichText.h"
#include "gui/widgets/ShiftDialog.h"
#include "render/MaskShapes.h"

#include <QFileDialog>
#include <QMessageBox>

namespace tracklens::gui {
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

void addDebugging(Model& model, Shell& shell) {
    new Debugging(model, shell);
}

Debugging::Debugging(Model& model, Shell& shell)
    : QObject(&shell), m_model(model), m_shell(shell), m_masks(new MaskPanel(model.state)),
      m_menu(&shell.actions().menuOf(Group::Debug)) {
    m_menu->setToolTipsVisible(true);
    shell.panels().addToSlot("inspector", m_masks);
    shell.inspectorTexts.emplace_back([this] { return m_masks->html(); });
    connect(&shell, &Shell::linkFollowed, m_masks, &MaskPanel::followLink);
    model.scene.addOverlay(markMaskedHits);
    addMaskActions();

    AppState& state = model.state;
    QAction* save = shell.actions().add({"debug.excerpt", Group::Debug, "&Save the selection as a small event…"},
                                        [this] { chooseReproducer(); });
    const auto update = [save, &state] {
        save->setEnabled(state.activity() == Activity::Current && !state.selection().objects().empty());
    };
    connect(&state.selection(), &SelectionState::changed, this, update);
    keepUpdated(state, &AppState::activityChanged, *this, update);
    addComparison();
}

void Debugging::addMaskActions() {
    AppState& state = m_model.state;
    const auto toggle = [this](MaskKind kind) {
        return [this, kind] { m_masks->toggle(m_masks->masksAroundSelection(kind)); };
    };
    Actions& actions = m_shell.actions();
    QAction* hits = actions.add({"mask.hits", Group::Masks, "Mask or unmask the selection's &hits", {"M"}, {}, true},
                                toggle(MaskKind::Hit));
    QAction* modules =
        actions.add({"mask.modules", Group::Masks, "Mask or unmask their &modules", {"Shift+M"}, {}, true},
                    toggle(MaskKind::Module));
    QMenu* layers = actions.addMenu({"mask.layer", Group::Masks, "Mask a &layer"});
    layers->setObjectName("masked layers");
    m_shell.needingEvent(actions.add({"mask.shift", Group::Masks, "&Shift a layer…"},
                                     [this, &state] { askToShiftLayer(state, &m_shell.window()); }));
    QAction* none = actions.add({"mask.none", Group::Masks, "&Unmask all"}, [this] { m_masks->unmaskAll(); });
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
        const bool any = std::ranges::any_of(state.selection().objects(), hasHits);
        hits->setEnabled(any);
        modules->setEnabled(any && std::ranges::any_of(state.snapshot().event->hits,
                                                       [](const Hit& hit) { return hit.module != noIndex; }));
        layers->setEnabled(state.snapshot().event != nullptr);
        none->setEnabled(!state.cuts().masks().empty());
    };
    connect(&state.selection(), &SelectionState::changed, this, update);
    keepUpdated(state.events(), &EventState::changed, *this, update);
}

void Debugging::addComparison() {
    QAction* compare = m_shell.actions().add({"debug.compare", Group::Debug, "&Compare the CPU and the GPU"},
                                             [this] { compareBackends(BackendChoice::Cuda); });
    QAction* reason = m_shell.actions().add({"debug.whyNoGpu", Group::Debug, {}}, [] {});
    reason->setObjectName("why no GPU");
    reason->setEnabled(false);
    compare->setEnabled(false);
    // Only now is CUDA tried, as that takes a moment which a user of the CPU should not pay at the start.
    connect(m_menu, &QMenu::aboutToShow, this, [this, compare, reason] {
        compare->setEnabled(whyNoGpu().isEmpty() && m_model.state.currentEvent());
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
    AppState& state = m_model.state;
    EngineOptions engine = state.run().options();
    engine.backend = tested;
    m_shell.announce("Comparing…");
    m_comparing.start(
        [this, engine, event = state.currentEvent(), settings = state.settings()](const std::stop_token& stop) {
            Pipeline pipeline(engine);
            const Result result = pipeline.run(event, settings, everyStage(stop));
            return [this, event, backend = pipeline.backend(),
                    comparison =
                        compareWithCpu(event, settings, result, pipeline.backend().name, engine.memoryBudget, stop)] {
                m_shell.announce({});
                AppState& now = m_model.state;
                if (comparison.difference && now.snapshot().event == event) {
                    std::vector<Anchor> hits;
                    for (const Index hit : comparison.difference->hits)
                        hits.push_back({ObjectKind::Hit, hit});
                    now.selection().setAnchors(hits);
                }
                tell(m_shell.window(), !comparison.difference, "The back ends, stage by stage",
                     htmlOf(comparison, backend));
            };
        },
        [&state](const QString& problem) { emit state.failed(problem); });
}

void Debugging::chooseReproducer() {
    AppState& state = m_model.state;
    ReproducerRequest request{
        state.snapshot(), state.selection().objects(), state.cuts().values(), m_model.analysis.selection().match, {}};
    request.session.scene = m_model.scene.options();
    request.session.framing = m_model.views.ownFraming();
    request.session.framing.tabsShown = true;

    QFileDialog dialog(&m_shell.window(), "Name a new folder for the small event");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.selectFile(toQString(request.snapshot.event->name) + "-small");
    if (dialog.exec() != QDialog::Accepted)
        return;
    m_saving.start(
        [this, request, folder = toPath(dialog.selectedFiles().front())](const std::stop_token& stop) {
            return [this, saved = saveReproducer(folder, request, stop)] {
                tell(m_shell.window(), saved.difference.empty(), "The selection is saved", htmlOf(saved));
            };
        },
        [&state](const QString& problem) { emit state.failed(problem); });
}

} // namespace tracklens::gui
