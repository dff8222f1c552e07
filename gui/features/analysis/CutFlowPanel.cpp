#include "gui/features/analysis/CutFlowPanel.h"

#include "gui/model/Text.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

namespace tracklens::gui {
namespace {

constexpr int mostListed = 500;
constexpr int firstRole = Qt::UserRole;      ///< a cause's group, or a particle's event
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

std::string groupOfLoss(const Losses::Loss& loss, bool byPlace) {
    return byPlace ? loss.place : std::string(lossStageName(loss.stage));
}

/// By stage or by place; within each, a cause has one row whatever its stage.
std::map<std::string, CutFlow> grouped(const Losses& losses, bool byPlace) {
    std::map<std::string, CutFlow> groups;
    for (const Losses::Loss& loss : losses.lost) {
        if (const std::string name = groupOfLoss(loss, byPlace); !name.empty())
            groups[name].add({}, loss.cause);
    }
    return groups;
}

} // namespace

CutFlowPanel::CutFlowPanel(Model& model)
    : TallyPanel("cut flow", model), m_ranking(new QComboBox), m_summary(makeLabel({}, "muted")),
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
    m_ranking->setObjectName("cut flow ranking");
    m_ranking->setAccessibleName("What is ranked");
    m_ranking->addItems({"By stage", "By pair and layer"});
    connect(m_ranking, &QComboBox::activated, this, [this] {
        m_group.clear();
        m_cause.clear();
        refresh();
    });
    line->addWidget(m_ranking);
    line->addWidget(m_summary, 1);
    auto* lists = new QHBoxLayout;
    lists->setSpacing(12);
    lists->addWidget(m_causes, 3);
    lists->addWidget(m_particles, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(line);
    layout->addLayout(lists);

    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_causes, signal, this, [this](const QTreeWidgetItem* row) { choose(row); });
        connect(m_particles, signal, this, [this](const QTreeWidgetItem* row) { goTo(row); });
    }
    connect(&model.state.events(), &EventState::sampleChanged, m_particles, &QTreeWidget::clear);
}

void CutFlowPanel::refresh() {
    const bool all = tables().coversAll();
    const TableParts parts = analysis().current().isScored() ? tables().parts(TableKind::Particles, all) : TableParts();
    const std::optional<Baseline>& choice = analysis().baselineChoice();
    const TableParts before =
        choice && !choice->tracks ? tables().parts(TableKind::Particles, all, Side::Baseline) : TableParts();
    // A filter on the tracks, such as on their χ², says nothing of particles that have none.
    const Filter focus = tables().focusOn(TableKind::Particles);
    const QString summary =
        parts.empty() ? tables().whyNone(all && analysis().current().isScored())
                      : "In " + tables().coverage(TableKind::Particles, all) + ", %1 are lost of %2 particles" +
                            (focus.isEmpty() ? ": " + selectionText(analysis().selection()) : " that pass the filter.");
    m_job.start(
        [=, this](const std::stop_token&) {
            return [=, this, losses = lossesOf(parts, focus),
                    baseline = valueIf(!before.empty(), lossesOf(before, focus))] {
                m_parts = parts;
                m_losses = losses;
                m_summary->setText(
                    parts.empty() ? summary : summary.arg(countText(losses.lost.size()), countText(losses.particles)));
                if (!parts.empty() && losses.particles == 0 && !focus.isEmpty())
                    m_summary->setText("No selected particle passes the filter. Truth selection, in the toolbar, "
                                       "lowers the least pT.");
                if (const auto later = std::ranges::count(losses.lost, "", &Losses::Loss::place);
                    ranksPlaces() && later)
                    m_summary->setText(m_summary->text() + " Of the lost, " + countText(later) +
                                       " are not lost at one pair or layer.");
                const int scrolled = m_causes->verticalScrollBar()->value();
                listCauses(baseline);
                m_causes->verticalScrollBar()->setValue(scrolled);
                listParticles();
            };
        },
        [this](const QString& problem) { m_summary->setText(problem); });
}

bool CutFlowPanel::ranksPlaces() const {
    return m_ranking->currentIndex() == 1;
}

void CutFlowPanel::listCauses(const std::optional<Losses>& baseline) {
    m_causes->clear();
    m_causes->setColumnHidden(SinceBaseline, !baseline);
    m_causes->headerItem()->setText(Name, ranksPlaces() ? "Layers and cause" : "Stage and cause");
    // A cause that only the baseline has keeps its row.
    std::map<std::string, CutFlow> earlier = grouped(baseline.value_or(Losses()), ranksPlaces());
    std::map<std::string, CutFlow> groups = grouped(m_losses, ranksPlaces());
    for (const auto& [group, flow] : earlier) {
        for (const CutFlow::Row& row : flow.rows())
            groups[group].add({}, row.cause, 0);
    }

    const auto fill = [&](QTreeWidgetItem* item, const std::string& group, const std::string& cause, std::size_t count,
                          std::size_t before) {
        const double change = static_cast<double>(count) - static_cast<double>(before);
        item->setText(Name, toQString(cause.empty() ? group : cause));
        item->setText(Lost, countText(count));
        item->setText(OfAll, percentText(count, m_losses.particles));
        item->setText(SinceBaseline, change == 0 ? "" : (change > 0 ? "+" : "") + fixedText(change, 0));
        item->setData(0, firstRole, toQString(group));
        item->setData(0, secondRole, toQString(cause));
        QFont font = m_causes->font();
        font.setBold(cause.empty());
        for (const int column : {Name, Lost, OfAll, SinceBaseline}) {
            item->setFont(column, font);
            item->setTextAlignment(column, Qt::AlignVCenter | (column == Name ? Qt::AlignLeft : Qt::AlignRight));
        }
        item->setSelected(m_group == group && m_cause == cause);
    };
    for (const std::string& group : rankedByLoss(groups)) {
        auto* parent = new QTreeWidgetItem(m_causes);
        fill(parent, group, {}, totalLoss(groups[group]), totalLoss(earlier[group]));
        for (const CutFlow::Row& row : groups[group].rows())
            fill(new QTreeWidgetItem(parent), group, row.cause, row.count, earlier[group].lostTo({}, row.cause));
    }
    m_causes->expandAll();
}

void CutFlowPanel::choose(const QTreeWidgetItem* row) {
    m_group = row->data(0, firstRole).toString().toStdString();
    m_cause = row->data(0, secondRole).toString().toStdString();
    const std::vector<ObjectRef> here = listParticles();
    m_particles->scrollToTop();
    if (!analysis().state().isBusy() && !isOutOfDate() && !m_job.isBusy())
        analysis().state().selection().set(here);
    if (ranksPlaces())
        model().elements.choose(m_group);
}

std::vector<ObjectRef> CutFlowPanel::listParticles() {
    const AppState& state = analysis().state();
    const int scrolled = m_particles->verticalScrollBar()->value();
    m_particles->clear();
    std::vector<ObjectRef> here;
    int count = 0;
    for (const Losses::Loss& loss : m_losses.lost) {
        if (!m_group.empty() &&
            (groupOfLoss(loss, ranksPlaces()) != m_group || (!m_cause.empty() && loss.cause != m_cause)))
            continue;
        const DataTable& table = *m_parts[loss.at.part];
        const ObjectRef object{ObjectKind::Particle, table.objects[loss.at.row]};
        const bool isHere = std::cmp_equal(table.event, state.run().eventIndex());
        if (isHere)
            here.push_back(object);
        if (++count > mostListed)
            continue;
        const auto text = [&](const char* key) { return toQString(table.column(key).text(loss.at.row)); };
        const auto number = [&](const char* key) { return fixedText(table.column(key).number(loss.at.row), 2); };
        auto* item = new QTreeWidgetItem(
            m_particles, {QString::number(table.event + 1), number("pt_gev"), number("eta"), text("reason")});
        item->setData(0, firstRole, table.event);
        item->setData(0, secondRole, object.index);
        item->setToolTip(3, plainToolTip("Particle " + text("particle_id") + ". " + text("reason")));
        item->setSelected(isHere && state.selection().objects() == std::vector{object});
    }
    m_particles->headerItem()->setText(
        3, count > mostListed ? QString("Why (the first %1 of %2)").arg(mostListed).arg(count) : "Why");
    m_particles->verticalScrollBar()->setValue(scrolled);
    return here;
}

void CutFlowPanel::goTo(const QTreeWidgetItem* row) {
    tables().visit(row->data(0, firstRole).toUInt(),
                   [&state = model().state, particle = row->data(0, secondRole).toUInt()] {
                       if (particle < state.snapshot().event->truth.particles.size())
                           state.selection().set({{ObjectKind::Particle, particle}});
                   });
}

} // namespace tracklens::gui
