#include "gui/features/tuning/TunerPanel.h"

#include "engine/io/OutputFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/SearchFile.h"
#include "engine/tuning/Tuner.h"
#include "gui/features/tuning/CutTree.h"
#include "gui/features/tuning/TrialPictures.h"
#include "gui/model/JsonValues.h"
#include "gui/model/Testbeds.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QMenu>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>
#include <QSplitter>

namespace tracklens::gui {
namespace {

QString trialText(const Trial& trial) {
    const auto line = [](const QString& kind, const Measurement& measurement) {
        return QString("%1: %2").arg(kind, figuresText(measurement));
    };
    const bool heldOut = trial.heldOut.score.events > 0 || trial.heldOut.failed();
    return line(trial.number == 0 ? "Start" : QString("Trial %1").arg(trial.number), trial.tuned) + "\n" +
           (heldOut ? line("Held out", trial.heldOut) : "No event is held out");
}

QString progressText(const Search& search, std::uint32_t lastGeneration) {
    const std::size_t events = search.eventNames.size();
    return QString("%1 of %2 generations, %3 of %4 events held out")
        .arg(search.generations)
        .arg(lastGeneration)
        .arg(heldOutCount(search.plan, events))
        .arg(events);
}

} // namespace

TunerPanel::TunerPanel(Model& model, Shell& shell)
    : TrialPanel("tuner", WorkPart::Search, model, shell), m_tree(new CutTree), m_plot(new TrialPlot("Pareto front")),
      m_figures(makeLabel()), m_changes(new QPlainTextEdit),
      m_generations(makeSpinBox("generations", 1, 100'000, 40, "How many to run")),
      m_population(makeSpinBox("population", minPopulation, maxPopulation, 48, "Trials in each generation")),
      m_holdOut(makeSpinBox("held out", 0, 90, 25, "These events judge the front, but do not steer the search")),
      m_minEfficiency(makeSpinBox("least efficiency", 0, 100, 0, "Search only where the efficiency is at least this")),
      m_seed(makeSpinBox("seed", 0, INT_MAX, 1, "The same seed gives the same search")),
      m_time(new QCheckBox("Also tune for time")),
      m_resume(makeButton("Resume", "Go on with the search, under the settings it began with", [this] { resume(); })),
      m_savePreset(makeButton("Save as a preset…", "Save the chosen trial", [&shell] { shell.savePresetAs(); })) {
    m_plot->onClick = [this](std::size_t index) { choose(index); };
    m_plot->describe = [this](std::size_t index) {
        return trialText(trialAt(index)) + valuesText(m_search->plan.cuts, trialAt(index).values);
    };
    m_figures->setObjectName("tuner figures");
    m_figures->setWordWrap(true);
    m_figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* chosen = new QHBoxLayout;
    chosen->addWidget(m_figures, 1);
    chosen->addWidget(m_savePreset);
    auto* results = new QWidget;
    auto* column = new QVBoxLayout(results);
    column->setContentsMargins(6, 0, 6, 4);
    column->setSpacing(2);
    column->addWidget(m_plot, 1);
    column->addLayout(chosen);

    auto* choices = new QWidget;
    auto* left = new QVBoxLayout(choices);
    left->setContentsMargins(4, 0, 4, 2);
    left->setSpacing(2);
    left->addWidget(m_tree, 1);
    left->addWidget(m_changes, 1);
    m_changes->setObjectName("tuner changes");
    m_changes->setReadOnly(true);
    m_changes->setMinimumHeight(1);
    m_changes->hide();
    connect(&model.state.cuts(), &CutState::cmsswChanged, this, &TunerPanel::refresh);
    left->addWidget(progressBar());
    left->addWidget(statusLabel());

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(choices);
    QScrollArea* form = makeScrollArea(makeForm());
    form->setFixedWidth(23 * fontMetrics().horizontalAdvance(u'0'));
    splitter->addWidget(form);
    splitter->addWidget(results);
    splitter->setSizes({4500, 1, 5500});
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
}

QWidget* TunerPanel::makeForm() {
    auto* form = new QWidget;
    auto* rows = new QFormLayout(form);
    rows->setContentsMargins(8, 4, 4, 0);
    rows->setSpacing(2);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(startButton());
    buttons->addWidget(m_resume);
    rows->addRow(buttons);
    m_holdOut->setSuffix(" %");
    m_minEfficiency->setSuffix(" %");
    m_time->setObjectName("tuner time");
    for (const auto& [label, box] :
         {std::pair("Generations", m_generations), std::pair("Population", m_population),
          std::pair("Held out", m_holdOut), std::pair("Efficiency ≥", m_minEfficiency), std::pair("Seed", m_seed)}) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        rows->addRow(label, box);
    }
    rows->addRow(m_time);
    rows->addRow(makeFileButton());
    return form;
}

QPushButton* TunerPanel::makeFileButton() {
    auto* button = new QPushButton("Open or save");
    button->setMenu(new QMenu(button));
    const auto add = [&](const QString& text, const std::function<void()>& act) {
        QAction* action = button->menu()->addAction(text + "…", this, [this, act] { state().attempt(act); });
        action->setObjectName(text);
        action->setEnabled(false); // until refresh()
        return action;
    };
    m_open = add("Open a search", [this] { openSearch(); });
    m_saveActions = {add("Save the search", [this] { save(false); }), add("Export the front", [this] { save(true); })};
    return button;
}

void TunerPanel::reset(const Detector& detector) {
    m_search.reset();
    m_chosen.reset();
    m_tree->fill(state().settings().parameters, detector);
}

void TunerPanel::start() {
    SearchPlan plan{.start = state().settings().parameters,
                    .cuts = m_tree->cuts(state().settings().parameters, *state().currentEvent()->detector),
                    .minEfficiency = m_minEfficiency->value() / 100.0,
                    .selection = truthSelection(),
                    .holdOut = m_holdOut->value() / 100.0,
                    .population = static_cast<std::size_t>(m_population->value()),
                    .seed = static_cast<std::uint32_t>(m_seed->value())};
    if (m_time->isChecked())
        plan.objectives.push_back(Objective::Time);
    if (const CutState& cuts = state().cuts(); cuts.keepsToCmssw())
        plan.start = asInCmssw(plan.start, *state().currentEvent()->detector, cuts.cmsswRelease());
    if (const std::vector<std::string> dropped = dropSwitchedOffCuts(plan); !dropped.empty())
        shell().announce(toQString(joined(dropped, "; ")));
    validate(plan);
    advance({plan}, m_generations->value());
}

void TunerPanel::resume() {
    const std::uint32_t done = m_search->generations;
    advance(*m_search, done < m_lastGeneration ? m_lastGeneration : done + m_generations->value());
}

void TunerPanel::advance(const Search& search, std::uint32_t lastGeneration) {
    run([this, search, lastGeneration](const Testbed& testbed, const std::stop_token& stop, const Publish& publish) {
        for (Tuner tuner(testbed, search, stop);; tuner.advance(stop)) {
            publish([this, lastGeneration, now = tuner.search(), speed = tuner.trialsPerSecond()] {
                if (now.generations == 0)
                    m_chosen.reset();
                m_search = now;
                m_lastGeneration = lastGeneration;
                resultsChanged();
                showProgress(now.generations, lastGeneration,
                             progressText(now, lastGeneration) +
                                 (speed > 0 ? ", " + fixedText(speed, speed < 10 ? 1 : 0) + " trials/s" : ""));
                refresh();
            });
            if (tuner.search().generations >= lastGeneration)
                break;
        }
    });
}

const Trial& TunerPanel::trialAt(std::size_t index) const {
    return index < m_search->front.size() ? m_search->front[index] : m_search->start;
}

void TunerPanel::choose(std::size_t index) {
    m_chosen = trialAt(index);
    m_review.reset();
    m_reviewing.cancel();
    apply(m_search->parametersOf(*m_chosen), "tuned cuts");
    if (m_chosen->number > 0 && obstacle().isEmpty())
        review();
    refresh();
}

void TunerPanel::review() {
    m_changes->setPlainText("Finding out what each change adds…");
    m_reviewing.start(
        [this, read = testbedReader(model()), plan = m_search->plan, trial = *m_chosen](const std::stop_token& stop) {
            return
                [this, plan, number = trial.number, done = reviewTrials(read(stop), plan, {&trial, 1}, stop).front()] {
                    if (!m_search || m_search->plan != plan || !m_chosen || m_chosen->number != number ||
                        m_search->parametersOf(*m_chosen) != state().settings().parameters)
                        return refresh();
                    m_review = done;
                    if (std::exchange(m_chosen->values, done.values) != done.values) {
                        if (state().cuts().undoStack().undoText() == "tuned cuts")
                            state().cuts().undoStack().undo(); // so that it stays one step
                        apply(m_search->parametersOf(*m_chosen), "tuned cuts");
                    }
                    std::vector<std::string> lines = contributionLines(plan, done);
                    lines.insert(lines.begin(), "What each change adds to the others:");
                    if (!done.warning(plan).empty())
                        lines.insert(lines.begin(), "⚠ " + done.warning(plan));
                    m_changes->setPlainText(toQString(joined(lines, "\n")));
                    refresh();
                };
        },
        [this](const QString& problem) { m_changes->setPlainText(problem); });
}

void TunerPanel::refresh() {
    const Parameters& current = state().settings().parameters;
    const bool isApplied = m_search && m_chosen && m_search->parametersOf(*m_chosen) == current;
    m_resume->setEnabled(m_search && !isRunning() && obstacle().isEmpty());
    m_savePreset->setEnabled(isApplied);
    m_changes->setVisible(isApplied && m_chosen->number > 0);
    setTone(m_figures, isApplied && m_review && !m_review->warning(m_search->plan).empty() ? "changed" : "");
    m_open->setEnabled(state().currentEvent() && !isRunning());
    for (QAction* action : m_saveActions)
        action->setEnabled(m_search.has_value());
    m_figures->setText(isApplied ? trialText(*m_chosen) : m_search ? "Click a point to load its cuts.\n" : "\n");
    if (state().currentEvent() && !isRunning() && !isApplied)
        m_tree->suggestRanges(current, *state().currentEvent()->detector);
    m_tree->markCuts(state().cuts());
    if (!m_search) {
        m_plot->setMessage(obstacle().isEmpty() ? "Tick some cuts and press Start. The tuner looks for the values that "
                                                  "trade efficiency against fakes best, on the loaded events."
                                                : obstacle());
        return;
    }
    showFront(*m_plot, *m_search);
    m_plot->setChosen({});
    for (std::size_t index = 0; isApplied && index <= m_search->front.size(); ++index) {
        if (trialAt(index).number == m_chosen->number)
            m_plot->setChosen(index);
    }
}

void TunerPanel::openSearch() {
    const QString file = QFileDialog::getOpenFileName(this, "Open a search", {}, "Searches (*.toml);;All files (*)");
    if (file.isEmpty())
        return;
    Search search = loadSearch(toPath(file), *state().currentEvent()->detector);
    clear();
    showSearch(std::move(search), 0);
    resultsChanged();
    markSaved();
}

QJsonObject TunerPanel::saveResults() const {
    return {{"search", toQString(formatSearch(*m_search, *state().currentEvent()->detector))},
            {"lastGeneration", toJson(m_lastGeneration)}};
}

void TunerPanel::restore(const QJsonObject& stored, const Detector& detector) {
    std::uint32_t lastGeneration = 0;
    fromJson(stored["lastGeneration"], "lastGeneration", lastGeneration, 0, INT_MAX);
    showSearch(parseSearch(stored["search"].toString().toStdString(), "search", detector), lastGeneration);
}

void TunerPanel::showSearch(Search search, std::uint32_t lastGeneration) {
    m_search = std::move(search);
    m_chosen.reset();
    m_lastGeneration = std::max(lastGeneration, m_search->generations);
    const SearchPlan& plan = m_search->plan;
    m_tree->setCuts(plan.cuts);
    m_population->setValue(static_cast<int>(plan.population));
    m_holdOut->setValue(qRound(100 * plan.holdOut));
    m_minEfficiency->setValue(qRound(100 * plan.minEfficiency));
    m_seed->setValue(static_cast<int>(plan.seed));
    m_time->setChecked(std::ranges::count(plan.objectives, Objective::Time) > 0);
    showProgress(m_search->generations, std::max(m_lastGeneration, 1U), progressText(*m_search, m_lastGeneration));
    refresh();
}

void TunerPanel::save(bool asTable) {
    const QString file = asTable ? shell().askForNewFile("Export the front", "front.csv", "CSV table")
                                 : shell().askForNewFile("Save the search", "search.toml", "Searches");
    if (file.isEmpty() || !m_search || !hasResults())
        return;
    writeFileAtomically(toPath(file), asTable ? formatFrontCsv(*m_search)
                                              : formatSearch(*m_search, *state().currentEvent()->detector));
    if (!asTable)
        markSaved();
    shell().announce("Saved " + file);
}

} // namespace tracklens::gui
