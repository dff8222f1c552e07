#include "gui/features/analysis/FiguresBar.h"

#include "gui/widgets/RichText.h"
#include "gui/widgets/Widgets.h"

namespace tracklens::gui {
namespace {

QString figures(const Score& score, const Score* baseline, bool withDuplicates = true) {
    const auto figure = [&](const char* name, Share (Score::*of)() const, int better) {
        QString html = rich::muted(name) + " " + rich::percent((score.*of)());
        if (baseline && (score.*of)().whole > 0 && (baseline->*of)().whole > 0)
            html += " (" + rich::difference(100 * ((score.*of)().value() - (baseline->*of)().value()), 1, better) + ")";
        return html;
    };
    return figure("efficiency", &Score::efficiency, 1) + " &nbsp; " + figure("fakes", &Score::fakeRate, -1) +
           (withDuplicates ? " &nbsp; " + figure("duplicates", &Score::duplicateRate, -1) : "");
}

QString counts(const Score& score, const TruthSelection& selection) {
    return QString("%1 of %2 particles are found: %3\nOf %4 tracks, %5 are fakes and %6 duplicates.")
        .arg(countText(score.particlesFound), countText(score.particles), selectionText(selection),
             countText(score.tracks), countText(score.fakes), countText(score.duplicates));
}

QLabel* makeRichLabel(const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::RichText);
    // A narrow window cuts the figures short, and is not widened by them.
    label->setMinimumWidth(1);
    return label;
}

} // namespace

FiguresBar::FiguresBar(AnalysisState& analysis, SampleState& sample, const std::function<void()>& showLost)
    : m_analysis(analysis), m_sample(sample), m_event(makeRichLabel("event figures")),
      m_all(makeRichLabel("sample figures")) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_event);
    layout->addWidget(m_all);
    connect(m_event, &QLabel::linkActivated, this, showLost);
    connect(&analysis, &AnalysisState::changed, this, &FiguresBar::refresh);
    connect(&analysis.state().run(), &RunState::previewChanged, this, &FiguresBar::refresh);
    connect(&sample, &SampleState::changed, this, &FiguresBar::showSample);
    connect(&sample, &SampleState::progressed, this, &FiguresBar::showSample);
}

void FiguresBar::refresh() {
    const Assessment& current = m_analysis.of(m_analysis.state().run().shown());
    if (current.isScored()) {
        const Score& score = current.matching().score;
        const Assessment* baseline = m_analysis.baseline();
        const QString lost = countText(score.particles - score.particlesFound) + " lost";
        m_event->setText(rich::link("lost", lost) + rich::muted(" of " + countText(score.particles)) + " &nbsp; " +
                         figures(score, baseline ? &baseline->matching().score : nullptr));
        m_event->setToolTip(plainToolTip("In this event " + counts(score, m_analysis.selection())));
    } else if (m_analysis.state().events().isTruthHidden()) {
        m_event->setText(rich::muted("The truth is hidden"));
        m_event->setToolTip("The Learn menu shows it again");
    } else {
        m_event->setText(current.isFinished() ? rich::muted("No truth, so no efficiency") : "");
        m_event->setToolTip(current.isFinished() ? noTruthText : "");
    }
    showSample();
}

void FiguresBar::showSample() {
    if (!m_analysis.current().truth())
        return m_all->clear();
    const Tally* tally = m_sample.tally();
    const QString total = countText(m_analysis.state().events().sources().size());
    const QString gap = " &nbsp; " + rich::muted("│") + " &nbsp; ";
    if (!tally) {
        m_all->setText(
            m_sample.isBusy() ? gap + rich::muted(countText(m_sample.eventsDone()) + " of " + total + " events…") : "");
        return;
    }
    const Score& score = tally->current.score;
    const bool coversAll = score.events == m_analysis.state().events().sources().size();
    const QString scope = (coversAll ? "All " : countText(score.events) + " of ") + total + " events";
    // With the changes too, a laptop's status bar has no room for the duplicates.
    const QString html =
        figures(score, tally->baseline && m_sample.isCurrent() ? &tally->baseline->score : nullptr, !tally->baseline);
    m_all->setText(gap + (m_sample.isCurrent() ? scope + ": " + html : rich::muted("Updating all events… " + html)));
    const QString skipped =
        QString("\n%1 events are left out, the first because %2").arg(tally->skipped).arg(tally->firstProblem);
    m_all->setToolTip(plainToolTip(counts(score, m_analysis.selection()) + (tally->skipped > 0 ? skipped : "")));
}

} // namespace tracklens::gui
