#include "gui/features/tuning/TrainingPanel.h"

#include "engine/io/PresetFile.h"
#include "gui/model/ChangeText.h"
#include "gui/model/Testbeds.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

namespace tracklens::gui {
namespace {

constexpr int progressSteps = 200;

QString asSentence(QString text) {
    return text.replace(0, 1, text.left(1).toUpper()) + ".";
}

} // namespace

TrainingPanel::TrainingPanel(Model& model, Shell& shell)
    : m_model(model), m_state(model.state), m_about(makeLabel({}, "muted")), m_verdict(makeLabel()),
      m_figures(makeLabel()) {
    setObjectName("selector");
    m_about->setObjectName("selector about");
    m_verdict->setObjectName("selector verdict");
    m_figures->setObjectName("selector figures");
    m_figures->setStyleSheet("font-family: '" + QFontDatabase::systemFont(QFontDatabase::FixedFont).family() + "'");
    m_figures->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_about->setWordWrap(true);
    m_verdict->setWordWrap(true);
    m_presets->addStretch();
    auto* outcome = new QWidget;
    auto* column = new QVBoxLayout(outcome);
    column->setContentsMargins(12, 8, 8, 4);
    column->addWidget(m_about);
    column->addLayout(m_presets);
    column->addWidget(m_verdict);
    column->addWidget(m_figures);
    column->addStretch();
    QScrollArea* form = makeScrollArea(makeForm(shell));
    form->setFixedWidth(27 * fontMetrics().horizontalAdvance(u'0'));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(form);
    layout->addWidget(makeScrollArea(outcome), 1);

    connect(&m_state.events(), &EventState::changed, this, &TrainingPanel::refresh);
    connect(&m_state.cuts(), &CutState::changed, this, &TrainingPanel::refresh);
    connect(&m_state.cuts(), &CutState::selectorWanted, this, [&shell] { shell.panels().showTab("selector", 0.3); });
    // An outcome must not replace the cuts of a session or a lesson that was opened meanwhile.
    const auto abandon = [this] {
        m_job.cancel();
        showOutcome({}, "");
    };
    connect(&model.session, &SessionState::restoring, this, abandon);
    connect(&model.session, &SessionState::suspended, this, abandon);
    refresh();
}

QWidget* TrainingPanel::makeForm(Shell& shell) {
    const auto spinBox = [](const char* name, int min, int max, int value, const QString& toolTip) {
        auto* box = new QSpinBox;
        box->setObjectName(QString("selector ") + name);
        box->setAccessibleName(name);
        box->setRange(min, max);
        box->setValue(value);
        box->setToolTip(toolTip);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        ignoreWheel(box);
        return box;
    };
    const TrainingPlan usual;
    m_holdOut = spinBox("held out", 1, 90, qRound(100 * usual.holdOut),
                        "These events judge the selector, and are not trained on. At least one is held out");
    m_holdOut->setSuffix(" %");
    m_seed = spinBox("seed", 0, INT_MAX, static_cast<int>(usual.seed), "The same seed gives the same selector");
    m_keepCuts = new QCheckBox("Keep the quality cuts");
    m_keepCuts->setObjectName("selector keep cuts");
    m_keepCuts->setToolTip("Else the cuts on links, χ² and TIP are opened, so that the score can choose");
    m_start = new QPushButton;
    m_start->setObjectName("selector train");
    connect(m_start, &QPushButton::clicked, this, [this] {
        if (!isRunning())
            return start();
        m_job.cancel();
        showOutcome("Stopped. Nothing was changed.", "muted");
    });
    m_progress = new QProgressBar;
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(5);
    m_progress->setRange(0, progressSteps);
    m_save = new QPushButton("Save as a preset…");
    m_save->setObjectName("selector save");
    m_save->setToolTip("One file with the cuts and the selector");
    connect(m_save, &QPushButton::clicked, this, [&shell] { shell.savePresetAs(); });

    auto* form = new QWidget;
    auto* rows = new QFormLayout(form);
    rows->setContentsMargins(8, 8, 4, 0);
    rows->setSpacing(4);
    rows->addRow(m_start);
    rows->addRow(m_progress);
    rows->addRow("Held out", m_holdOut);
    rows->addRow("Seed", m_seed);
    rows->addRow(m_keepCuts);
    rows->addRow(m_save);
    return form;
}

QString TrainingPanel::obstacle() const {
    if (!m_state.currentEvent())
        return "No event is open.";
    if (!m_state.currentEvent()->hasTruth())
        return "Training needs events with truth, and these have none.";
    if (m_state.events().sources().size() < 2)
        return "Training needs two events or more, so that one can judge the outcome: open a folder of them.";
    return {};
}

void TrainingPanel::start() {
    const TrainingPlan plan{m_holdOut->value() / 100.0, static_cast<std::uint64_t>(m_seed->value()),
                            m_keepCuts->isChecked()};
    m_job.start(
        [this, plan, read = testbedReader(m_model),
         total = m_state.events().sources().size()](const std::stop_token& stop) -> Job::Continuation {
            const Testbed testbed = read(stop);
            const auto report = [&](double done, std::string_view step) {
                const auto show = [this, stop, done, text = toQString(step)] {
                    if (stop.stop_requested() || !isRunning())
                        return;
                    m_progress->setValue(qRound(progressSteps * done));
                    m_verdict->setText(QString("%1 %: %2…").arg(qRound(100 * done)).arg(text));
                };
                QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
            };
            const QString remark =
                testbed.events.size() == total
                    ? ""
                    : QString(" To bound the memory, only the first %1 of %2 events were used; tracklens-cli train "
                              "takes all.")
                          .arg(countText(testbed.events.size()), countText(total));
            try {
                return
                    [this, remark, training = trainSelector(testbed, plan, report, stop)] { adopt(training, remark); };
            } catch (const SelectorRefused& refusal) {
                return [this, why = asSentence(toQString(refusal.what())) + remark, figures = refusal.figures] {
                    showOutcome(why, "bad", figures);
                };
            }
        },
        [this](const QString& problem) { showOutcome(asSentence(problem), "bad"); });
    showOutcome("Reading the events…", "muted");
}

void TrainingPanel::adopt(const Training& training, const QString& remark) {
    Settings settings = m_state.settings();
    settings.parameters = training.parameters;
    m_state.cuts().changeSettings(settings, "training a selector");
    showOutcome("The new selector is in use. Undo brings the earlier cuts back." + remark, "good",
                trainingText(training));
}

void TrainingPanel::showOutcome(const QString& verdict, const char* tone, const std::string& figures) {
    m_progress->setValue(0);
    m_verdict->setText(verdict);
    setTone(m_verdict, tone);
    m_figures->setText(toQString(figures).trimmed());
    refresh();
}

/// Those for events of this size come first. It reads every bundled preset, and so waits until the tab is seen.
void TrainingPanel::listPresets() {
    while (m_presets->count() > 1)
        delete m_presets->itemAt(0)->widget();
    std::vector<std::string> names = bundledPresetNames(*m_detector);
    std::ranges::stable_sort(
        names, {}, [hits = static_cast<double>(m_state.currentEvent()->hits.size())](const std::string& name) {
            return std::abs(purposeOfPreset(name).typicalHits - hits);
        });
    for (const std::string& name : names) {
        if (!loadPreset(name, *m_detector).selector.use)
            continue;
        auto* button = new QPushButton("Use " + toQString(name));
        button->setObjectName("selector " + toQString(name));
        button->setToolTip("A bundled preset with a selector. It replaces all cuts");
        connect(button, &QPushButton::clicked, this, [this, name] {
            if (m_state.cuts().mayReplace())
                m_state.attempt([&] { m_state.cuts().usePreset(toQString(name)); });
        });
        m_presets->insertWidget(m_presets->count() - 1, button);
    }
}

void TrainingPanel::showEvent(QShowEvent*) {
    refresh();
}

void TrainingPanel::refresh() {
    const std::shared_ptr<const Event>& event = m_state.currentEvent();
    if (event && std::exchange(m_detector, event->detector) != event->detector) {
        m_job.cancel();
        m_arePresetsListed = false;
        return showOutcome({}, "");
    }
    if (event && isVisible() && !std::exchange(m_arePresetsListed, true))
        m_state.attempt([this] { listPresets(); });
    const QString selector = event ? selectorText(m_state.settings().parameters) : "";
    m_about->setText("A selector learns from events with truth which tracks to keep, and gives each a score. " +
                     (selector.isEmpty() ? "These cuts have none. " : "These cuts have one, " + selector + ". ") +
                     obstacle());
    m_start->setText(isRunning() ? "Stop" : "Train on these events");
    m_start->setEnabled(isRunning() || obstacle().isEmpty());
    m_save->setEnabled(!selector.isEmpty());
}

} // namespace tracklens::gui
