#include "gui/model/SampleState.h"

#include "gui/model/OtherSamples.h"

#include <map>

namespace tracklens::gui {
namespace {

/// The cuts must rest this long before all events are run again, on one thread. Any change stops that at once.
constexpr int restMilliseconds = 250;
/// A longer sample is shown as it grows, after each so many events.
constexpr int eventsPerUpdate = 16;
/// Events are kept in memory up to about 400 MB; the rest are read again each time.
constexpr std::size_t mostHitsKept = 5'000'000;

} // namespace

Tally Tally::of(int event, const Assessment& current, const Assessment* baseline) {
    const PreparedTruth& truth = *current.truth();
    Tally tally;
    tally.current = validationOf(truth, *current.snapshot().result);
    tally.flow.add(current.losses());
    for (const auto& [particle, why] : current.losses()) {
        const ParticleFacts& facts = truth.facts(particle);
        tally.losses.push_back({event,
                                particle,
                                truth.event()->truth.particles[particle].id,
                                {facts.pt, facts.eta, facts.phi},
                                why.stage(),
                                why.cause,
                                why.reason});
    }
    if (baseline) {
        tally.baseline = validationOf(*baseline->truth(), *baseline->snapshot().result);
        tally.baselineFlow.add(baseline->losses());
    }
    return tally;
}

Tally& Tally::operator+=(const Tally& other) {
    current += other.current;
    if (other.baseline)
        (baseline ? *baseline : baseline.emplace()) += *other.baseline;
    losses.insert(losses.end(), other.losses.begin(), other.losses.end());
    flow += other.flow;
    baselineFlow += other.baselineFlow;
    skipped += other.skipped;
    if (firstProblem.isEmpty())
        firstProblem = other.firstProblem;
    return *this;
}

/// Apart from `reader`, which never changes, it belongs to the job's thread.
struct SampleState::Store {
    std::shared_ptr<const EventReader> reader;
    OtherSamples others;
    std::map<int, std::shared_ptr<const Event>> events = {};
    std::size_t hitsKept = 0;
    std::optional<Pipeline> pipeline = {};

    std::shared_ptr<const Event> event(int index, const EventSource& source) {
        if (const auto kept = events.find(index); kept != events.end())
            return kept->second;
        std::shared_ptr<const Event> read = reader->read(source);
        if (hitsKept + read->hits.size() <= mostHitsKept) {
            hitsKept += read->hits.size();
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
    connect(&state.events(), &EventState::changed, this, [this] {
        const std::shared_ptr<const EventReader>& reader = m_analysis.state().events().reader();
        const bool sameEvents = m_store && m_store->reader == reader;
        if (!sameEvents) {
            m_store = std::make_shared<Store>(reader, OtherSamples(reader, m_analysis.state().events().sources()));
            m_shown.reset();
        }
        if (!sameEvents || m_analysis.state().events().isTruthHidden() || (!m_shown && !isBusy()))
            restart();
    });
}

void SampleState::restart() {
    const AppState& state = m_analysis.state();
    m_job.cancel();
    m_delay.stop();
    m_growing = {};
    m_next = 0;
    if (m_store && state.events().sources().size() > 1 && state.currentEvent()->hasTruth())
        m_delay.start();
    else
        m_shown.reset();
    if (std::exchange(m_isCurrent, false) || !m_shown)
        emit changed();
}

void SampleState::doNext() {
    const AppState& state = m_analysis.state();
    if (state.isBusy())
        return m_delay.start();
    EngineOptions engine = state.run().options();
    engine.threads = 1;
    m_job.start(
        [this, store = m_store, engine, index = m_next, source = state.events().sources()[m_next],
         cuts = state.cuts().values(), shown = state.events().index(), baselineSettings = m_analysis.baselineSettings(),
         baselineMasks = m_analysis.baselineMasks(), selection = m_analysis.selection(),
         detector = state.currentEvent()->detector](const std::stop_token& stop) {
            const std::shared_ptr<const Event> event = store->event(index, source);
            if (event->detector != detector)
                throw Error("event " + event->name + " is of another detector");
            if (!store->pipeline)
                store->pipeline.emplace(engine);
            const Settings settings = store->others.settingsFor(index, event, shown, cuts, stop);
            const auto assess = [&](const std::shared_ptr<const Event>& masked, const Settings& with) {
                auto truth = std::make_shared<PreparedTruth>(masked, with.beamSpot, selection);
                auto result =
                    std::make_shared<Result>(store->pipeline->run(masked, with, {.withGraph = true, .stop = stop}));
                return Assessment({masked, with, std::move(result)}, std::move(truth), selection.match);
            };
            const std::optional<Assessment> baseline =
                baselineSettings ? std::optional(assess(withMasks(event, baselineMasks),
                                                        carriedOver(*baselineSettings, cuts.settings, settings)))
                                 : std::nullopt;
            return [this, part = Tally::of(index, assess(event, settings), baseline ? &*baseline : nullptr)] {
                add(part);
            };
        },
        [this](const QString& problem) {
            Tally part;
            part.skipped = 1;
            part.firstProblem = problem;
            add(part);
        });
}

void SampleState::add(const Tally& part) {
    m_growing += part;
    const bool isComplete = ++m_next == std::ssize(m_analysis.state().events().sources());
    if (!isComplete)
        doNext();
    // Each update copies the whole tally, so they grow rarer with it.
    const auto shownEvents = m_isCurrent ? static_cast<int>(m_shown->current.score.events) + m_shown->skipped : 0;
    if (isComplete || m_next >= shownEvents + std::max(eventsPerUpdate, shownEvents / 4)) {
        m_shown = m_growing;
        m_isCurrent = true;
        emit changed();
    }
    emit progressed();
}

std::optional<Tally> SampleState::tallyOf(bool all) const {
    if (all && m_analysis.state().events().sources().size() > 1)
        return m_shown;
    const Assessment& current = m_analysis.current();
    if (!current.isScored())
        return {};
    return Tally::of(m_analysis.state().events().index(), current, m_analysis.baseline());
}

} // namespace tracklens::gui
