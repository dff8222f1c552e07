#include "gui/features/analysis/TallyPanel.h"

#include "gui/model/Text.h"

#include <QComboBox>

namespace tracklens::gui {

TallyPanel::TallyPanel(const QString& name, AnalysisState& analysis, SampleState& sample)
    : m_analysis(analysis), m_sample(sample), m_scope(new QComboBox) {
    setObjectName(name);
    m_scope->setObjectName(name + " scope");
    m_scope->setAccessibleName("Which events");
    m_scope->addItems({"This event", "All events"});
    connect(m_scope, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
    connect(&analysis, &AnalysisState::changed, this, &TallyPanel::refreshSoon);
    connect(&sample, &SampleState::changed, this, &TallyPanel::refreshSoon);
}

void TallyPanel::refreshSoon() {
    if (isVisible() && !m_delay.isActive())
        m_delay.start();
}

void TallyPanel::showEvent(QShowEvent*) {
    refresh();
}

bool TallyPanel::wantsAll() const {
    return m_scope->currentIndex() == 1 && m_analysis.state().events().sources().size() > 1;
}

std::optional<Tally> TallyPanel::tally() const {
    return m_sample.tallyOf(wantsAll());
}

QString TallyPanel::whyNone() const {
    if (wantsAll() && m_sample.isBusy())
        return "The events are being reconstructed…";
    return m_analysis.current().isFinished() ? noTruthText : "There is no result.";
}

QString TallyPanel::scopeText(const Tally& tally) const {
    if (!wantsAll())
        return "this event";
    return countText(tally.current.score.events) + " events" + (m_sample.isCurrent() ? "" : ", before the last change");
}

} // namespace tracklens::gui
