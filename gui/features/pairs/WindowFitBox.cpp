#include "gui/features/pairs/WindowFitBox.h"

#include "engine/tuning/FitWindows.h"
#include "gui/model/Testbeds.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QDoubleSpinBox>
#include <QPushButton>

namespace tracklens::gui {

WindowFitBox::WindowFitBox(Model& model)
    : m_model(model), m_button(new QPushButton), m_share(new QDoubleSpinBox), m_outcome(makeLabel()) {
    m_button->setObjectName("fit windows");
    m_share->setObjectName("fit windows share");
    m_share->setAccessibleName("Share of the true cells");
    m_share->setLocale(QLocale::c());
    m_share->setDecimals(1);
    m_share->setRange(50, 99.9);
    m_share->setSingleStep(0.5);
    m_share->setValue(99);
    m_share->setSuffix(" %");
    ignoreWheel(m_share);
    m_outcome->setObjectName("fit windows outcome");
    m_outcome->setWordWrap(true);
    m_outcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* line = new QHBoxLayout;
    line->addWidget(makeLabel("keeping", "muted"));
    line->addWidget(m_share, 1);
    line->addWidget(makeLabel("of true cells", "muted"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_button);
    layout->addLayout(line);
    layout->addWidget(m_outcome);

    connect(m_button, &QPushButton::clicked, this, [this] {
        if (!m_job.isBusy())
            return start();
        m_job.cancel();
        showOutcome("Stopped. Nothing was changed.", "muted");
    });
    // The outcome is of the cuts and the events as they were.
    const auto forget = [this] {
        const bool wasBusy = m_job.isBusy();
        m_job.cancel();
        showOutcome(wasBusy ? "Stopped, as the cuts or the events changed." : "", "muted");
    };
    connect(&model.state.cuts(), &CutState::changed, this, forget);
    connect(&model.state.events(), &EventState::sampleChanged, this, forget);
    connect(&model.state.events(), &EventState::changed, this, [this] { showOutcome(m_outcome->text(), "muted"); });
    forget();
}

void WindowFitBox::start() {
    AppState& state = m_model.state;
    m_job.start(
        [this, &state, read = sampleReader(state), start = state.settings(), selection = m_model.analysis.selection(),
         share = m_share->value() / 100, pools = m_model.elements.tiesMirrors(),
         total = state.events().sources().size()](const std::stop_token& stop) {
            WindowFitter fitter(start, selection);
            std::size_t done = 0;
            const auto take = [&](const std::shared_ptr<const Event>& event) {
                fitter.add(event);
                const auto show = [this, stop, text = countText(++done) + " of " + countText(total) + " events…"] {
                    if (!stop.stop_requested() && m_job.isBusy())
                        m_outcome->setText(text);
                };
                QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
                return true;
            };
            read(take, stop);
            return [this, &state, fit = fitter.fit(share, pools)] {
                Settings settings = state.settings();
                settings.parameters = fit.parameters;
                state.cuts().changeSettings(settings, "fitting the windows");
                showOutcome(toQString(windowFitText(fit, *state.currentEvent()->detector)), "");
            };
        },
        [this](const QString& problem) { showOutcome(problem, "bad"); });
    showOutcome("Reading the events…", "muted");
}

void WindowFitBox::showOutcome(const QString& text, const char* tone) {
    const std::shared_ptr<const Event>& event = m_model.state.currentEvent();
    const bool hasTruth = event && event->hasTruth();
    m_button->setText(m_job.isBusy() ? "Stop" : "Fit the windows to the truth");
    m_button->setEnabled(hasTruth || m_job.isBusy());
    m_button->setToolTip(hasTruth ? "Sets every pair's windows in φ, z and r from the selected particles of all open "
                                    "events. Undo takes it back."
                                  : noTruthText);
    m_outcome->setText(text);
    m_outcome->setHidden(text.isEmpty());
    setTone(m_outcome, tone);
}

} // namespace tracklens::gui
