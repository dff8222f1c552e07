#include "gui/features/analysis/ComparePanel.h"

#include "engine/analysis/Comparison.h"
#include "gui/model/ChangeText.h"
#include "gui/model/ObjectNames.h"
#include "gui/widgets/RichText.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>

namespace tracklens::gui {
namespace {

constexpr std::size_t longestList = 12;

QString heading(const QString& html) {
    return "<p style='margin:0 0 2px 0'><b>" + html + "</b></p>";
}

QString shortened(QStringList items, bool isWhole) {
    if (!isWhole && std::ssize(items) > static_cast<qsizetype>(longestList))
        items =
            items.first(longestList) << rich::link("more:", "and " + countText(items.size() - longestList) + " more");
    return items.isEmpty() ? rich::muted("none") : items.join(", ");
}

} // namespace

ComparePanel::ComparePanel(Model& model, const QList<QAction*>& actions)
    : TallyPanel("compare", model), m_text(new QTextBrowser) {
    m_text->setObjectName("comparison");
    m_text->setOpenLinks(false);
    m_text->setFrameShape(QFrame::NoFrame);
    auto* options = new QVBoxLayout;
    options->setContentsMargins(6, 6, 6, 6);
    options->setSpacing(5);
    options->addWidget(scope());
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        options->addWidget(button);
    }
    options->addStretch();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_text, 1);
    layout->addLayout(options);
    connect(m_text, &QTextBrowser::anchorClicked, this, &ComparePanel::follow);
}

void ComparePanel::refresh() {
    m_listsAll &=
        std::exchange(m_described, analysis().state().snapshot().result) == analysis().state().snapshot().result;
    const int scrolled = m_text->verticalScrollBar()->value();
    if (!analysis().baselineChoice()) {
        m_text->setHtml(rich::muted("Pin the current cuts as a baseline and change them, or open another tracker's "
                                    "tracks. The figures show their change, "
                                    "the plots show both, and the views show the tracks that are gained and lost."));
        return;
    }
    m_text->setHtml("<table width='100%' cellspacing='0' cellpadding='4'><tr><td width='22%'>" + cutsHtml() +
                    "</td><td width='48%'>" + figuresHtml() + "</td><td width='30%' style='padding-left:20px'>" +
                    objectsHtml() + "</td></tr></table>");
    m_text->verticalScrollBar()->setValue(scrolled);
}

QString ComparePanel::cutsHtml() const {
    const Baseline& choice = *analysis().baselineChoice();
    if (choice.tracks) {
        QString html = heading("Tracks of " + choice.name.toHtmlEscaped());
        const Assessment* other = analysis().baseline();
        for (const std::string& note : other ? other->snapshot().result->imported->notes : std::vector<std::string>())
            html += rich::paragraph(rich::tinted(rich::escaped(note), Theme::current().changed));
        return html + rich::muted("They are the baseline. Particles lost are those that only it found.");
    }
    const Settings& before = choice.settings;
    const Settings& after = analysis().state().snapshot().settings;
    QStringList lines;
    const std::shared_ptr<const Event>& event = analysis().state().snapshot().event;
    // While another detector is on its way, a baseline may already have that one's layers and pairs.
    const bool isComparable = event && event->detector == analysis().state().currentEvent()->detector;
    for (const ChangeLine& line :
         isComparable ? changeLines(before.parameters, after.parameters, *event->detector) : std::vector<ChangeLine>())
        lines << rich::link("cut:" + line.key, line.key) + line.text.mid(line.key.size()).toHtmlEscaped();
    if (before.beamSpot != after.beamSpot)
        lines << "the beam spot";
    if (before.field != after.field)
        lines << "the field";
    if (choice.masks != analysis().state().cuts().masks())
        lines << "the masks or shifts";
    return heading("Cuts that differ") + (lines.isEmpty() ? rich::muted("none yet") : lines.join("<br>"));
}

QString ComparePanel::figuresHtml() const {
    const std::optional<Tally> now = tables().figures(tables().coversAll());
    if (!now || !now->baseline)
        return heading("Figures") +
               rich::muted(now ? "The baseline is not reconstructed yet." : tables().whyNone(tables().coversAll()));
    const std::vector<Figure> before = figuresOf(*now->baseline);
    const std::vector<Figure> after = figuresOf(now->current);
    const auto row = [](const QString& name, const QStringList& cells) {
        const QString nextCell = "</td><td align='right' style='padding-left:8px'>";
        return "<tr><td>" + name + nextCell + cells.join(nextCell) + "</td></tr>";
    };
    QString html = "<table width='100%' cellspacing='0'>" +
                   row("<b>In " + tables().coverage(TableKind::Events, tables().coversAll()) + "</b>",
                       {rich::muted("baseline"), rich::muted("now"), rich::muted("change")});
    for (const FigureTitle& shown : mainFigures) {
        const double from = shown.scale * std::ranges::find(before, shown.key, &Figure::key)->value;
        const double to = shown.scale * std::ranges::find(after, shown.key, &Figure::key)->value;
        const auto text = [](double value) { return std::isnan(value) ? "none" : fixedText(value, 1); };
        html += row(rich::muted(shown.title),
                    {text(from), text(to), std::isnan(to - from) ? "" : rich::difference(to - from, 1, shown.better)});
    }
    return html + "</table>";
}

QString ComparePanel::objectsHtml() const {
    const Assessment& current = analysis().current();
    const Assessment* baseline = analysis().baseline();
    if (!baseline || !current.isFinished())
        return analysis().baselineProblem().toHtmlEscaped();
    const Result& before = *baseline->snapshot().result;
    const Result& after = *current.snapshot().result;
    const TruthSelection& selection = analysis().selection();
    const TrackDifference tracks = compareTracks(before, after, selection.match.minQuality);
    QString html = heading("Objects of this event") +
                   rich::paragraph(rich::muted("Tracks, hit for hit: ") +
                                   rich::link("gained:", countText(tracks.gained.size()) + " gained") + ", " +
                                   countText(tracks.lost.size()) + " lost");
    if (current.isScored()) {
        const ParticleDifference particles =
            compareParticles(*current.truth(), baseline->matching(), current.matching());
        const auto list = [&](const QString& fate, std::vector<Index> indices) {
            std::ranges::sort(indices, std::greater{},
                              [&](Index particle) { return current.truth()->facts(particle).pt; });
            QStringList links;
            for (const Index particle : indices)
                links << rich::link("particle:" + QString::number(particle),
                                    fixedText(current.truth()->facts(particle).pt, 2));
            return rich::paragraph(rich::link("particles:" + fate, "Particles " + fate) + rich::muted(", by pT: ") +
                                   shortened(links, m_listsAll));
        };
        html += list("lost", particles.lost) + list("gained", particles.gained);
    }
    if (!before.hasVertices())
        return html;
    QStringList moves;
    for (const VertexMove& move : compareVertices(before, after, selection.vertexWindow)) {
        const QString text = (move.before == noIndex ? "new" : QString::number(move.before)) + "→" +
                             (move.after == noIndex ? "gone" : QString::number(move.after));
        moves << (move.after == noIndex ? text : rich::link("vertex:" + QString::number(move.after), text));
    }
    return html + rich::paragraph(rich::muted("Vertices re-ranked: ") + shortened(moves, m_listsAll));
}

void ComparePanel::follow(const QUrl& url) {
    AppState& state = analysis().state();
    const Assessment* baseline = analysis().baseline();
    if (url.scheme() == "cut") {
        emit state.parameterWanted(url.path());
    } else if (url.scheme() == "particles") {
        tables().setFocus(TableKind::Particles,
                          url.path() == "lost" ? "found = no baseline = yes" : "found = yes baseline = no");
        emit tables().tableWanted(TableKind::Particles);
    } else if (url.scheme() == "more") {
        m_listsAll = true;
        refresh();
    } else if (m_described != state.snapshot().result || !baseline) {
        refresh();
    } else if (url.scheme() == "gained") {
        std::vector<ObjectRef> tracks;
        for (const Index track :
             compareTracks(*baseline->snapshot().result, *m_described, analysis().selection().match.minQuality).gained)
            tracks.push_back({ObjectKind::Track, track});
        state.selection().set(tracks);
    } else {
        state.selection().set({linkedObject(url)});
    }
}

} // namespace tracklens::gui
