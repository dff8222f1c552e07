#include "gui/features/analysis/CutFlowPanel.h"

#include "gui/features/analysis/FiguresBar.h"
#include "gui/model/Text.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

namespace tracklens::gui {
namespace {

constexpr int mostListed = 500;
constexpr int firstRole = Qt::UserRole;      ///< a cause's stage, or a particle's event
constexpr int secondRole = Qt::UserRole + 1; ///< its cause, or its index
enum CauseColumn : std::uint8_t { Name, Lost, OfAll, SinceBaseline };

QTreeWidget* makeList(const char* name, const QStringList& titles, const std::vector<int>& widths) {
    auto* list = new QTreeWidget;
    list->setObjectName(name);
    list->setHeaderLabels(titles);
    list->setFrameShape(QFrame::NoFrame);
    list->setRootIsDecorated(false);
    list->setItemsExpandable(false);
    list->setUniformRowHeights(true);
    list->setAlternatingRowColors(true);
    for (int column = 0; column < std::ssize(widths); ++column)
        list->setColumnWidth(column, widths[column] * list->fontMetrics().horizontalAdvance(u'0'));
    return list;
}

} // namespace

CutFlowPanel::CutFlowPanel(AnalysisState& analysis, SampleState& sample)
    : TallyPanel("cut flow", analysis, sample), m_summary(makeLabel({}, "muted")),
      m_causes(makeList("cut flow causes", {"Stage and cause", "Lost", "Of all", "Change"}, {27, 7, 8, 7})),
      m_particles(makeList("cut flow particles", {"Event", "pT", "η", "Why"}, {6, 7, 7})) {
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_summary->setWordWrap(true);
    m_causes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    m_causes->setMaximumWidth(53 * fontMetrics().horizontalAdvance(u'0'));
    for (const int column : {Lost, OfAll, SinceBaseline})
        m_causes->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    auto* line = new QHBoxLayout;
    line->setContentsMargins(6, 3, 6, 3);
    line->setSpacing(8);
    line->addWidget(scope());
    line->addWidget(m_summary, 1);
    auto* lists = new QHBoxLayout;
    lists->setSpacing(4);
    lists->addWidget(m_causes, 3);
    lists->addWidget(m_particles, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(line);
    layout->addLayout(lists);

    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_causes, signal, this, [this](const QTreeWidgetItem* row) { choose(row); });
        connect(m_particles, signal, this, [this](const QTreeWidgetItem* row) {
            goTo(row->data(0, firstRole).toInt(), row->data(0, secondRole).toUInt());
        });
    }
    AppState& state = analysis.state();
    // Once the snapshot's own change of the selection is over.
    connect(&state, &AppState::activityChanged, this, [this, &state] {
        if (!m_awaited || state.isBusy())
            return;
        const auto [event, particle] = *std::exchange(m_awaited, {});
        if (event == state.events().index())
            goTo(event, particle);
    });
    connect(&state.events(), &EventState::changed, this,
            [this, &state, reader = std::shared_ptr<const EventReader>()]() mutable {
                if (std::exchange(reader, state.events().reader()) == state.events().reader())
                    return;
                m_losses.clear();
                m_particles->clear();
                m_awaited.reset();
            });
}

void CutFlowPanel::refresh() {
    std::optional<Tally> now = tally();
    const int scrolled = m_causes->verticalScrollBar()->value();
    m_causes->clear();
    m_losses.clear();
    if (now) {
        m_summary->setText(QString("In %1, %2 are lost of %3 particles: %4")
                               .arg(scopeText(*now), countText(now->losses.size()),
                                    countText(now->current.score.particles), selectionText(analysis().selection())));
        listCauses(*now);
        m_losses = std::move(now->losses);
    } else {
        m_summary->setText(whyNone());
    }
    m_causes->verticalScrollBar()->setValue(scrolled);
    listParticles();
}

void CutFlowPanel::listCauses(const Tally& tally) {
    m_causes->setColumnHidden(SinceBaseline, !tally.baseline);
    // A cause that only the baseline has keeps its row.
    CutFlow flow = tally.flow;
    for (const CutFlow::Row& row : tally.baselineFlow.rows())
        flow.add(row.stage, row.cause, 0);
    std::vector<LossStage> stages;
    for (const CutFlow::Row& row : flow.rows()) {
        if (std::ranges::count(stages, row.stage) == 0)
            stages.push_back(row.stage);
    }
    std::ranges::stable_sort(stages, std::greater{}, [&](LossStage stage) { return flow.lostAt(stage); });

    const auto fill = [&](QTreeWidgetItem* item, LossStage stage, const std::string& cause, std::size_t count,
                          std::size_t before) {
        const double change = static_cast<double>(count) - static_cast<double>(before);
        item->setText(Name, toQString(cause.empty() ? lossStageName(stage) : cause));
        item->setText(Lost, countText(count));
        item->setText(OfAll, percentText(count, tally.current.score.particles));
        item->setText(SinceBaseline, change == 0 ? "" : (change > 0 ? "+" : "") + fixedText(change, 0));
        item->setData(0, firstRole, static_cast<int>(stage));
        item->setData(0, secondRole, toQString(cause));
        QFont font = m_causes->font();
        font.setBold(cause.empty());
        for (const int column : {Name, Lost, OfAll, SinceBaseline}) {
            item->setFont(column, font);
            item->setTextAlignment(column, Qt::AlignVCenter | (column == Name ? Qt::AlignLeft : Qt::AlignRight));
        }
        item->setSelected(m_stage == stage && m_cause == cause);
    };
    for (const LossStage stage : stages) {
        auto* parent = new QTreeWidgetItem(m_causes);
        fill(parent, stage, {}, flow.lostAt(stage), tally.baselineFlow.lostAt(stage));
        for (const CutFlow::Row& row : flow.rows()) {
            if (row.stage == stage)
                fill(new QTreeWidgetItem(parent), stage, row.cause, row.count,
                     tally.baselineFlow.lostTo(stage, row.cause));
        }
    }
    m_causes->expandAll();
}

void CutFlowPanel::choose(const QTreeWidgetItem* row) {
    m_stage = static_cast<LossStage>(row->data(0, firstRole).toInt());
    m_cause = row->data(0, secondRole).toString().toStdString();
    const std::vector<ObjectRef> here = listParticles();
    m_particles->scrollToTop();
    if (!analysis().state().isBusy() && !isOutOfDate())
        analysis().state().selection().set(here);
}

std::vector<ObjectRef> CutFlowPanel::listParticles() {
    const AppState& state = analysis().state();
    const int scrolled = m_particles->verticalScrollBar()->value();
    m_particles->clear();
    std::vector<ObjectRef> here;
    int count = 0;
    for (const ListedLoss& loss : m_losses) {
        if (m_stage && (loss.stage != m_stage || (!m_cause.empty() && loss.cause != m_cause)))
            continue;
        const ObjectRef object{ObjectKind::Particle, loss.particle};
        const bool isHere = loss.event == state.events().index();
        if (isHere)
            here.push_back(object);
        if (++count > mostListed)
            continue;
        auto* item = new QTreeWidgetItem(m_particles, {QString::number(loss.event + 1), fixedText(loss.at.pt, 2),
                                                       fixedText(loss.at.eta, 2), toQString(loss.reason)});
        item->setData(0, firstRole, loss.event);
        item->setData(0, secondRole, loss.particle);
        item->setToolTip(3, plainToolTip(QString("Particle %1. %2").arg(loss.id).arg(toQString(loss.reason))));
        item->setSelected(isHere && state.selection().objects() == std::vector{object});
    }
    m_particles->headerItem()->setText(
        3, count > mostListed ? QString("Why (the first %1 of %2)").arg(mostListed).arg(count) : "Why");
    m_particles->verticalScrollBar()->setValue(scrolled);
    return here;
}

void CutFlowPanel::goTo(int event, Index particle) {
    AppState& state = analysis().state();
    if (event != state.events().index()) {
        state.showEvent(event);
        m_awaited = {event, particle};
    } else if (state.snapshot().event != state.currentEvent()) {
        m_awaited = {event, particle};
    } else if (particle < state.snapshot().event->truth.particles.size()) {
        state.selection().set({{ObjectKind::Particle, particle}});
    }
}

} // namespace tracklens::gui
