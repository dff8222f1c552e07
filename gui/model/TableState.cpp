#include "gui/model/TableState.h"

namespace tracklens::gui {
namespace {

/// Their columns of one name mean the same.
bool areRelated(TableKind a, TableKind b) {
    using enum TableKind;
    const auto isPair = [&](TableKind first, TableKind second) {
        return std::minmax(a, b) == std::minmax(first, second);
    };
    return isPair(Tracks, Particles) || isPair(Hits, Crossings) || isPair(Vertices, Collisions);
}

} // namespace

TableState::TableState(SceneState& scene, ViewState& views, SessionState& session, AnalysisState& analysis,
                       SampleState& sample)
    : m_scene(scene), m_views(views), m_analysis(analysis), m_sample(sample) {
    scene.setNarrowing(
        [this](const Snapshot& snapshot, const SceneOptions& options) { return narrowing(snapshot, options); });
    connect(&analysis, &AnalysisState::changed, this, &TableState::changed);
    connect(&sample, &SampleState::changed, this, &TableState::changed);
    connect(&views, &ViewState::layoutChanged, this, &TableState::changed);
    connect(&scene, &SceneState::optionsChanged, this, [this] {
        const std::pair focus(m_scene.options().filterTable, m_scene.options().filter);
        if (std::exchange(m_focus, focus) != focus)
            emit changed();
    });
    // Once the snapshot's own change of the selection is over.
    connect(&scene.state(), &AppState::activityChanged, this, &TableState::arrive);
    connect(&analysis, &AnalysisState::baselineReady, this, &TableState::arrive);
    connect(&scene.state().events(), &EventState::sampleChanged, this, [this] { m_visit.reset(); });
    connect(&session, &SessionState::capturing, this, [this](Session& stored) {
        stored.addToLayout("analysis", {{"allInDisplay", m_coversAll[0]}, {"allInAnalysis", m_coversAll[1]}});
    });
    connect(&session, &SessionState::restoring, this, [this](const Session& stored) {
        m_coversAll = {stored.layout["analysis"]["allInDisplay"].toBool(false),
                       stored.layout["analysis"]["allInAnalysis"].toBool(true)};
        emit changed();
    });
}

bool TableState::coversAll() const {
    return m_coversAll[static_cast<std::size_t>(m_views.workspace())] && m_scene.state().events().sources().size() > 1;
}

void TableState::setCoversAll(bool all) {
    if (std::exchange(m_coversAll[static_cast<std::size_t>(m_views.workspace())], all) != all)
        emit changed();
}

const std::shared_ptr<const DataTable>& TableState::eventTable(TableKind kind, Side side, const Snapshot& snapshot) {
    const Assessment& current = m_analysis.of(snapshot);
    const Assessment* baseline = m_analysis.baseline();
    const std::tuple of(snapshot.result, baseline ? baseline->snapshot().result : nullptr, m_analysis.selection());
    if (std::exchange(m_cacheKey, of) != of)
        m_cache.clear();
    std::shared_ptr<const DataTable>& table = m_cache[{side, kind}];
    const auto event = static_cast<Index>(m_scene.state().run().eventIndex());
    if (!table && snapshot.event && side == Side::Current)
        table = current.table(kind, event, baseline, TableRows::All);
    else if (!table && baseline)
        table = baseline->table(kind, event, &current, TableRows::All);
    return table;
}

TableParts TableState::parts(TableKind kind, bool all, Side side) {
    if (!all) {
        const std::shared_ptr<const DataTable>& table = eventTable(kind, side, m_scene.state().snapshot());
        return table ? TableParts{table} : TableParts();
    }
    m_sample.keepTables(kind);
    const Tally* tally = m_sample.tally();
    return tally && tally->tables.contains({side, kind}) ? tally->tables.at({side, kind}) : TableParts();
}

std::vector<PlotSource> TableState::sources(TableKind kind, bool all) {
    const AppState& state = m_scene.state();
    const std::string name = !all && state.activity() == Activity::Stopped
                                 ? "cuts before the last change"
                                 : cutsName(state.cuts().values()).toStdString();
    std::vector<PlotSource> found{{name, SeriesRole::Current, parts(kind, all)}};
    if (const std::optional<Baseline>& baseline = m_analysis.baselineChoice(); baseline && kind != TableKind::Hits) {
        const std::string other = baseline->name.toStdString();
        if (TableParts own = parts(kind, all, Side::Baseline); !own.empty())
            found.insert(found.begin(),
                         {other + (other == name ? " (baseline)" : ""), SeriesRole::Baseline, std::move(own)});
    }
    return found;
}

std::optional<Tally> TableState::figures(bool all) const {
    if (all)
        return m_sample.tally() && m_sample.tally()->current.score.events > 0 ? std::optional(*m_sample.tally())
                                                                              : std::nullopt;
    const Assessment& current = m_analysis.current();
    return current.isScored() ? std::optional(Tally::of(current, m_analysis.baseline())) : std::nullopt;
}

QString TableState::coverage(TableKind kind, bool all) const {
    const Tally* tally = m_sample.tally();
    if (!all || !tally)
        return all ? "no event yet" : "this event";
    const auto kept = tally->tables.find({Side::Current, kind});
    const std::size_t count = kept == tally->tables.end() ? tally->events : kept->second.size();
    const std::size_t total = m_scene.state().events().sources().size();
    return (count < total ? countText(count) + " of " : "") + countText(total) + " events" +
           (!m_sample.isCurrent()                 ? ", before the last change"
            : std::cmp_less(count, tally->events) ? ", as the memory budget holds no more"
                                                  : "");
}

QString TableState::whyNone(bool all) const {
    if (all && m_sample.isBusy())
        return "The events are being reconstructed…";
    if (all && m_sample.tally() && m_sample.tally()->events == 0)
        return m_sample.isStopped() ? "No event is done yet." : m_sample.tally()->firstProblem;
    return m_analysis.current().isFinished() ? noTruthText : "There is no result.";
}

Filter TableState::focusOn(TableKind kind) const {
    const SceneOptions& options = m_scene.options();
    const Filter filter(options.filter);
    return kind == options.filterTable || (areRelated(kind, options.filterTable) && filter.suits(*emptyTable(kind)))
               ? filter
               : Filter();
}

void TableState::setFocus(TableKind kind, const std::string& filter) {
    m_scene.change([&](SceneOptions& options) {
        options.filter = filter;
        options.filterTable = filter.empty() ? TableKind::Tracks : kind;
    });
}

Narrowing TableState::narrowing(const Snapshot& snapshot, const SceneOptions& options) {
    using enum TableKind;
    const Filter filter(options.filter);
    // A range of η takes the fakes there along.
    const TableKind kind =
        options.filterTable == Particles && filter.suits(*emptyTable(Tracks)) ? Tracks : options.filterTable;
    const DataTable& table = *eventTable(kind, Side::Current, snapshot);
    const std::vector<char> passes = filter.rowsOf(table);
    const std::vector<Track>& tracks = snapshot.result->tracks;
    Narrowing narrowed{std::vector<char>(tracks.size()), kind == Hits ? passes : std::vector<char>()};
    std::vector<char> vertices(snapshot.result->vertices.size());
    const DataColumn* track = kind == Vertices || kind >= Collisions ? nullptr : &table.column("track");
    for (Index row = 0; row < table.rowCount(); ++row) {
        if (!passes[row])
            continue;
        if (track && !std::isnan(track->number(row)))
            narrowed.tracks[static_cast<Index>(track->number(row))] = 1;
        else if (kind >= Events)
            std::ranges::fill(narrowed.tracks, 1);
        else if (!track && table.objects[row] != noIndex)
            vertices[table.objects[row]] = 1;
    }
    for (Index index = 0; index < tracks.size(); ++index)
        narrowed.tracks[index] =
            narrowed.tracks[index] || (tracks[index].vertex != noIndex && vertices[tracks[index].vertex]);
    return narrowed;
}

void TableState::visit(Index event, std::function<void()> then) {
    AppState& state = m_scene.state();
    m_visit.reset();
    if (std::cmp_not_equal(event, state.events().index()) || state.activity() == Activity::Loading)
        state.showEvent(static_cast<int>(event));
    m_visit = {event, std::move(then)};
    arrive();
}

void TableState::arrive() {
    const AppState& state = m_scene.state();
    if (!m_visit || state.isBusy() || m_analysis.isBusy())
        return;
    const auto [event, then] = *std::exchange(m_visit, {});
    if (std::cmp_equal(event, state.events().index()) && state.activity() == Activity::Current)
        then();
}

} // namespace tracklens::gui
