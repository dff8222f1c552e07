#include "gui/features/tuning/TrialPanel.h"

#include "gui/model/Testbeds.h"
#include "gui/widgets/Widgets.h"

#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace tracklens::gui {

TrialPanel::TrialPanel(const QString& name, WorkPart part, Model& model, Shell& shell)
    : m_model(model), m_shell(shell), m_part(part), m_progress(new QProgressBar), m_status(makeLabel({}, "muted")) {
    setObjectName(name);
    m_start = makeButton("Start", {}, [this] { isRunning() ? stop() : start(); });
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(5);
    m_status->setObjectName(name + " status");
    m_status->setWordWrap(true);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(&state().events(), &EventState::changed, this, &TrialPanel::follow);
    connect(&state().cuts(), &CutState::changed, this, &TrialPanel::follow);
    state().unsaved().watch(part, [this] { return valueIf(hasResults(), m_revision); });
    connect(&model.session, &SessionState::capturing, this, [this, name](Session& session) {
        if (hasResults())
            session.trials[name] = saveResults();
    });
    connect(&model.session, &SessionState::restoring, this, [this, name](const Session& session) {
        state().attempt([&] { restoreResults(session.trials[name].toObject()); });
    });
    connect(&model.session, &SessionState::suspended, this, [this] { restoreResults({}); });
}

bool TrialPanel::hasResults() const {
    return m_hasResults && state().currentEvent()->detector == m_detector;
}

void TrialPanel::resultsChanged(bool any) {
    m_hasResults = any;
    ++m_revision;
    emit state().unsaved().changed();
}

void TrialPanel::markSaved() {
    state().unsaved().markSaved(workParts({m_part}));
}

void TrialPanel::clear() {
    m_job.cancel();
    m_detector = state().currentEvent()->detector;
    showProgress(0, 1, {});
    reset(*m_detector);
    resultsChanged(false);
}

void TrialPanel::restoreResults(const QJsonObject& stored) {
    if (stored.isEmpty() && !m_hasResults && !isRunning())
        return;
    clear();
    follow();
    if (stored.isEmpty())
        return;
    try {
        restore(stored, *m_detector);
    } catch (const Error& error) {
        throw Error("the session's " + objectName().toStdString() + " results were not restored: " + error.what());
    }
    resultsChanged();
    follow();
}

void TrialPanel::showEvent(QShowEvent*) {
    follow();
}

void TrialPanel::follow() {
    const std::shared_ptr<const Event>& event = state().currentEvent();
    if (event && event->detector != m_detector) {
        m_job.cancel();
        if (!isVisible())
            return;
        clear();
    }
    m_start->setText(isRunning() ? "Stop" : "Start");
    m_start->setEnabled(isRunning() || obstacle().isEmpty());
    m_start->setToolTip(obstacle());
    if (isVisible())
        refresh();
}

QString TrialPanel::obstacle() const {
    const std::shared_ptr<const Event>& event = state().currentEvent();
    return !event ? "No event is open." : event->hasTruth() ? "" : noTruthText;
}

void TrialPanel::run(Work work) {
    m_job.start(
        [this, read = testbedReader(m_model), work = std::move(work)](const std::stop_token& token) {
            const Publish publish = [&](std::function<void()> action) {
                const auto unlessStopped = [token, action = std::move(action)] {
                    if (!token.stop_requested())
                        action();
                };
                QMetaObject::invokeMethod(this, unlessStopped, Qt::QueuedConnection);
            };
            work(read(token), token, publish);
            return [this] { follow(); };
        },
        [this](const QString& problem) {
            showProgress(0, 1, {});
            follow();
            emit state().failed(problem);
        });
    showProgress(0, 1, "Reading the events…");
    follow();
}

void TrialPanel::stop() {
    m_job.cancel();
    m_status->setText(m_progress->value() > 0 ? "Stopped at " + m_status->text().section(u',', 0, 0) : "Stopped");
    follow();
}

void TrialPanel::showProgress(std::size_t done, std::size_t total, const QString& text) {
    m_progress->setMaximum(static_cast<int>(total));
    m_progress->setValue(static_cast<int>(done));
    m_status->setText(text);
    m_status->setToolTip(text);
}

void TrialPanel::apply(const Parameters& parameters, const QString& description) {
    Settings settings = state().settings();
    settings.parameters = parameters;
    state().cuts().changeSettings(settings, description);
}

QSpinBox* TrialPanel::makeSpinBox(const QString& name, int min, int max, int value, const QString& toolTip) const {
    auto* box = new QSpinBox;
    box->setObjectName(objectName() + " " + name);
    box->setAccessibleName(name);
    box->setRange(min, max);
    box->setValue(value);
    box->setToolTip(toolTip);
    ignoreWheel(box);
    return box;
}

QPushButton* TrialPanel::makeButton(const QString& text, const QString& toolTip, std::function<void()> action) {
    auto* button = new QPushButton(text);
    button->setObjectName(objectName() + " " + QString(text).remove(u'…'));
    button->setToolTip(toolTip);
    connect(button, &QPushButton::clicked, this, [this, action = std::move(action)] { state().attempt(action); });
    return button;
}

} // namespace tracklens::gui
