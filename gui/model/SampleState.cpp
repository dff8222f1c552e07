#include "gui/model/SampleState.h"

#include "gui/model/OtherSamples.h"

namespace tracklens::gui {
namespace {

/// The cuts must rest this long before all events are run again, on one thread. Any change stops that at once.
constexpr int restMilliseconds = 250;
/// A longer sample is shown as it grows, after each so many events.
constexpr int eventsPerUpdate = 16;
/// Events are kept in memory up to this; the rest are read again each time.
constexpr std::size_t mostBytesKept = 400 << 20;
constexpr std::size_t bytesPerHit = 80;
/// Those events, the tables of the hits and all other tables each get this part of the memory budget.
constexpr std::size_t budgetParts = 8;

} // namespace

Tally Tally::of(const Assessment& current, const Assessment* baseline) {
    Tally tally;
    tally.events = 1;
    if (current.isScored())
        tally.current.addFigures(validationOf(*current.truth(), *current.snapshot().result));
    if (baseline && baseline->isScored())
        tally.baseline.emplace().addFigures(validationOf(*baseline->truth(), *baseline->snapshot().result));
    return tally;
}

Tally& Tally::operator+=(const Tally& other) {
    current.addFigures(other.current);
    if (other.baseline)
        (baseline ? *baseline : baseline.emplace()).addFigures(*other.baseline);
    for (const auto& [key, parts] : other.tables)
        tables[key].insert(tables[key].end(), parts.begin(), parts.end());
    events += other.events;
    skipped += other.skipped;
    if (firstProblem.isEmpty())
        firstProblem = other.firstProblem;
    return *this;
}

/// Apart from `reader`, which never changes, it belongs to the job's thread.
struct SampleState::Store {
    std::shared_ptr<const EventReader> reader;
    OtherSamples others;
    std::size_t bytesLeft = 0;
    std::map<int, std::shared_ptr<const Event>> events = {};
    std::optional<Pipeline> pipeline = {};

    std::shared_ptr<const Event> event(int index, const EventSource& source) {
        if (const auto kept = events.find(index); kept != events.end())
            return kept->second;
        std::shared_ptr<const Event> read = reader->read(source);
        if (bytesPerHit * read->hits.size() <= bytesLeft) {
            bytesLeft -= bytesPerHit * read->hits.size();
            events[index] = read;
        }
        return read;
    }
};

SampleState::SampleState(AnalysisState& analysis)
    : m_analysis(analysis),
      m_firstEvents(analysis.state().tasks(), Need::Figures, [this] { return !m_isCurrent && isBusy(); }),
      m_delay(analysis.state().tasks(), Need::Nothing, restMilliseconds, [this] { doNext(); }),
      m_job(analysis.state().tasks(), Need::Nothing) {
    AppState& state = analysis.state();
    connect(&state.cuts(), &CutState::changed, this, &SampleState::restart);
    connect(&analysis, &AnalysisState::criteriaChanged, this, &SampleState::restart);
    connect(&state.events(), &EventState::changed, this, [this, &state, hadTruth = false]() mutable {
        const std::shared_ptr<const EventReader>& reader = state.events().reader();
        const bool sameEvents = m_store && m_store->reader == reader;
        const bool sameTruth =
            std::exchange(hadTruth, state.currentEvent()->hasTruth()) == state.currentEvent()->hasTruth();
        if (!sameEvents)
            m_store = std::make_shared<Store>(reader, OtherSamples(reader, state.events().sources()),
                                              std::min(mostBytesKept, state.tasks().memoryBudget() / budgetParts));
        if (!sameEvents || !sameTruth) {
            m_shown.reset();
            m_detail = Detail::Figures;
        }
        if (!m_shown && (!sameEvents || !sameTruth || !isBusy()))
            restart();
    });
}

SampleState::Detail SampleState::detailOf(TableKind kind) {
    return kind == TableKind::Hits || kind == TableKind::Crossings ? Detail::Hits : Detail::Objects;
}

void SampleState::keepTables(TableKind kind) {
    if (detailOf(kind) <= m_detail)
        return;
    m_detail = detailOf(kind);
    restart();
}

void SampleState::restart() {
    const AppState& state = m_analysis.state();
    m_job.cancel();
    m_delay.stop();
    m_growing = {};
    m_bytes = {};
    m_next = 0;
    m_isStopped = false;
    if (m_store && state.events().sources().size() > 1 &&
        (state.currentEvent()->hasTruth() || m_detail > Detail::Figures))
        m_delay.start();
    else
        m_shown.reset();
    if (std::exchange(m_isCurrent, false) || !m_shown)
        emit changed();
    emit progressed();
}

void SampleState::stop() {
    if (!isBusy())
        return;
    m_job.cancel();
    m_delay.stop();
    m_isStopped = true;
    publish();
    emit progressed();
}

void SampleState::resume() {
    if (std::exchange(m_isStopped, false))
        doNext();
    emit progressed();
}

void SampleState::doNext() {
    AppState& state = m_analysis.state();
    if (state.isBusy())
        return m_delay.start();
    EngineOptions engine = state.run().options();
    engine.threads = 1;
    std::vector<TableKind> kinds;
    for (std::size_t each = 0; each < tableNames.size(); ++each) {
        const auto kind = static_cast<TableKind>(each);
        if (detailOf(kind) <= m_detail &&
            m_bytes[kind == TableKind::Hits] <= state.tasks().memoryBudget() / budgetParts)
            kinds.push_back(kind);
    }
    m_job.start(
        [this, store = m_store, engine, kinds, index = m_next, source = state.events().sources()[m_next],
         cuts = state.cuts().values(), shown = state.events().index(), other = m_analysis.baselineChoice(),
         selection = m_analysis.selection(), withTruth = state.currentEvent()->hasTruth(),
         detector = state.currentEvent()->detector](const std::stop_token& stop) {
            const std::shared_ptr<const Event> event = store->event(index, source);
            if (event->detector != detector)
                throw Error("event " + event->name + " is of another detector");
            if (!store->pipeline)
                store->pipeline.emplace(engine);
            const Settings settings = store->others.settingsFor(index, event, shown, cuts, stop);
            const auto assess = [&](const Snapshot& done) {
                return Assessment(done,
                                  withTruth
                                      ? std::make_shared<PreparedTruth>(done.event, done.settings.beamSpot, selection)
                                      : nullptr,
                                  selection.match);
            };
            const Assessment current = assess(
                {event, settings,
                 std::make_shared<Result>(store->pipeline->run(event, settings, {.withGraph = true, .stop = stop}))});
            std::optional<Assessment> baseline;
            if (other) {
                Baseline carried = *other;
                carried.settings = other->tracks ? settings : carriedOver(other->settings, cuts.settings, settings);
                baseline = assess(carried.run(event, source, *store->pipeline, stop));
            }
            Tally part = Tally::of(current, baseline ? &*baseline : nullptr);
            for (const TableKind kind : kinds) {
                part.tables[{Side::Current, kind}] = {
                    current.table(kind, index, baseline ? &*baseline : nullptr, TableRows::Counted)};
                if (baseline && kind != TableKind::Hits)
                    part.tables[{Side::Baseline, kind}] = {baseline->table(kind, index, &current, TableRows::Counted)};
            }
            return [this, part] { add(part); };
        },
        [this](const QString& problem) {
            Tally part;
            part.skipped = 1;
            part.firstProblem = problem;
            add(part);
        });
}

void SampleState::add(const Tally& part) {
    for (const auto& [key, parts] : part.tables)
        m_bytes[key.second == TableKind::Hits] += parts.front()->bytes();
    m_growing += part;
    const bool isComplete = ++m_next == std::ssize(m_analysis.state().events().sources());
    if (!isComplete)
        doNext();
    // Each update has the tables and plots made anew, so they grow rarer with the tally.
    const int shownEvents = m_isCurrent ? m_shown->events + m_shown->skipped : 0;
    if (isComplete || m_next >= shownEvents + std::max(eventsPerUpdate, shownEvents / 4))
        publish();
    emit progressed();
}

void SampleState::publish() {
    m_shown = m_growing;
    m_isCurrent = true;
    emit changed();
}

} // namespace tracklens::gui
