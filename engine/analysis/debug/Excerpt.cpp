#include "engine/analysis/debug/Excerpt.h"

#include "engine/analysis/debug/StageDifference.h"
#include "engine/model/Mask.h"
#include "engine/reco/Pipeline.h"

#include <algorithm>

namespace tracklens {
namespace {

/// Vertices this near in z, in cm, may take tracks from each other.
constexpr float vertexReach = 0.2F;

void sortUnique(std::vector<Index>& indices) {
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

/// Keeps the elements that `references` name, in their order, and renumbers the references.
template <class Element>
std::vector<Element> keepNamed(const std::vector<Element>& all, const std::vector<Index*>& references) {
    std::vector<Index> named;
    for (const Index* reference : references) {
        if (*reference != noIndex)
            named.push_back(*reference);
    }
    sortUnique(named);
    for (Index* reference : references) {
        if (*reference != noIndex)
            *reference = std::ranges::lower_bound(named, *reference) - named.begin();
    }
    std::vector<Element> kept;
    kept.reserve(named.size());
    for (const Index index : named)
        kept.push_back(all[index]);
    return kept;
}

/// A growing set of an event's hits.
class Gathering {
public:
    Gathering(const Explainer& whole, const ExcerptSubject& subject)
        : m_result(whole.result()), m_vertices(subject.vertices), m_tracks(subject.tracks),
          m_has(whole.event()->hits.size()) {
        add(subject.hits);
        for (const Index track : subject.tracks)
            addTrack(track);
        for (const Index vertex : subject.vertices)
            addTracksOf(vertex);
        for (const Index cell : subject.cells)
            addCell(m_result.graph->cells[cell]);
        for (const std::vector<Index>& hits : subject.particles) {
            add(hits);
            const Attempt attempt = whole.attempts(hits).front();
            for (const Index track : {attempt.track, attempt.rival}) {
                if (track != noIndex)
                    m_tracks.push_back(track);
            }
        }
    }

    const std::vector<Index>& hits() const { return m_hits; }

    void addRivals() {
        for (const Index track : m_tracks) {
            addTrack(track);
            if (m_result.tracks[track].rival != noIndex)
                addTrack(m_result.tracks[track].rival);
        }
    }

    /// The tracks and links that have one of the hits.
    void addNeighbours() {
        const std::vector<bool> had = m_has;
        for (const Track& track : m_result.tracks) {
            if (std::ranges::any_of(m_result.hitsOf(track), [&](Index hit) { return had[hit]; }))
                add(m_result.hitsOf(track));
        }
        const std::vector<Cell>& cells = m_result.graph->cells;
        for (const Link& link : m_result.graph->links) {
            const std::array three{cells[link.inner].inner, cells[link.inner].outer, cells[link.outer].outer};
            if (had[three[1]] || had[three[2]])
                add(three);
        }
    }

    /// Those that a triplet may need, and those that compete with the subject's own.
    void addVertices() {
        std::vector<float> places;
        places.reserve(m_vertices.size() + m_tracks.size());
        for (const Index vertex : m_vertices)
            places.push_back(m_result.vertices[vertex].z);
        for (const Index track : m_tracks)
            places.push_back(m_result.tracks[track].fit.helix.zip);
        for (const float z : places) {
            const auto distance = [z](const Vertex& vertex) { return std::abs(vertex.z - z); };
            const auto nearest = std::ranges::min_element(m_result.vertices, {}, distance);
            for (Index vertex = 0; vertex < m_result.vertices.size(); ++vertex) {
                if (distance(m_result.vertices[vertex]) <= distance(*nearest) + (m_vertices.empty() ? 0 : vertexReach))
                    addTracksOf(vertex);
            }
        }
    }

private:
    void add(std::span<const Index> hits) {
        for (const Index hit : hits) {
            if (!m_has[hit])
                m_hits.push_back(hit);
            m_has[hit] = true;
        }
    }
    void addCell(const Cell& cell) { add(std::array{cell.inner, cell.outer}); }
    void addTrack(Index track) { add(m_result.hitsOf(m_result.tracks[track])); }
    void addTracksOf(Index vertex) {
        for (Index track = 0; track < m_result.tracks.size(); ++track) {
            if (m_result.tracks[track].vertex == vertex)
                addTrack(track);
        }
    }

    const Result& m_result;
    std::vector<Index> m_vertices;
    std::vector<Index> m_tracks; ///< the subject's, and those that its particles became or lost to
    std::vector<bool> m_has;
    std::vector<Index> m_hits;
};

/// Each function names what does not come back, or is empty.
class Check {
public:
    Check(const Explainer& whole, const Explainer& part) : m_whole(whole), m_part(part) {}

    std::string track(Index index) const {
        const std::string name = "track " + std::to_string(index);
        const Track& wanted = m_whole.result().tracks[index];
        const std::vector<Index> hits = inPart(m_whole.result().hitsOf(wanted));
        const std::vector<Index> path = inPart(m_whole.pathOf(index));
        for (Index other = 0; other < m_part.result().tracks.size(); ++other) {
            const Track& track = m_part.result().tracks[other];
            if (std::ranges::equal(m_part.result().hitsOf(track), hits) && m_part.pathOf(other) == path)
                return textOf(compareTrack(wanted, track, name));
        }
        return "N-tuplets: " + name + " is not made in the small event";
    }

    std::string vertex(Index index) const {
        const std::string name = "vertex " + std::to_string(index);
        const Vertex& wanted = m_whole.result().vertices[index];
        const std::vector<Vertex>& found = m_part.result().vertices;
        if (found.empty())
            return "Vertices: " + name + " is not found in the small event";
        const auto distance = [&](const Vertex& vertex) { return std::abs(vertex.z - wanted.z); };
        return textOf(compareVertex(wanted, std::ranges::min(found, {}, distance), name));
    }

    std::string cell(Index index) const {
        Cell wanted = m_whole.result().graph->cells[index];
        const std::vector<Index> hits = inPart(std::array{wanted.inner, wanted.outer});
        if (hits.size() == 2) {
            wanted.inner = hits[0];
            wanted.outer = hits[1];
            if (std::ranges::count(m_part.cellsEndingOn(wanted.outer), wanted) > 0)
                return {};
        }
        return "Cells: cell " + std::to_string(index) + " is not in the same state in the small event";
    }

    std::string particle(std::span<const Index> hits) const {
        const Explanation wanted = m_whole.explain(hits);
        const Explanation found = m_part.explain(inPart(hits));
        if (wanted.stage() != found.stage() || wanted.cause != found.cause)
            return "The particle's fate is \"" + wanted.cause + "\" in the whole event and \"" + found.cause +
                   "\" in the small one";
        return wanted.attempt.track == noIndex ? "" : track(wanted.attempt.track);
    }

private:
    /// Without those that the excerpt lacks.
    std::vector<Index> inPart(std::span<const Index> hits) const {
        const std::vector<std::int64_t>& ids = m_part.event()->hitIds;
        std::vector<Index> found;
        for (const Index hit : hits) {
            if (const auto same = std::ranges::equal_range(ids, m_whole.event()->hitIds[hit]); !same.empty())
                found.push_back(same.begin() - ids.begin());
        }
        return found;
    }

    std::string textOf(const std::optional<StageDifference>& difference) const {
        return difference ? difference->text(*m_whole.event(), "in the whole event", "in the small one") : "";
    }

    const Explainer& m_whole;
    const Explainer& m_part;
};

} // namespace

std::shared_ptr<const Event> excerptOf(const Event& event, std::vector<Index> hits) {
    std::erase_if(hits, [&](Index hit) { return withoutMasks(event).hits.at(hit).layer == noLayer; });
    sortUnique(hits);
    auto excerpt = std::make_shared<Event>();
    excerpt->name = event.name;
    excerpt->detector = event.detector;
    for (const Index hit : hits) {
        excerpt->hits.push_back(event.hits[hit]);
        excerpt->hitIds.push_back(event.hitIds[hit]);
        if (event.hasTruth())
            excerpt->truth.particleOfHit.push_back(event.truth.particleOfHit[hit]);
    }
    std::vector<Index*> references;
    references.reserve(hits.size());
    for (Index& particle : excerpt->truth.particleOfHit)
        references.push_back(&particle);
    excerpt->truth.particles = keepNamed(event.truth.particles, references);
    references.clear();
    for (Hit& hit : excerpt->hits) {
        if (hit.frame != noIndex)
            references.push_back(&hit.frame);
    }
    if (!references.empty())
        excerpt->modules = std::make_shared<std::vector<Module>>(keepNamed(*event.modules, references));
    const auto isChanged = [&](Index hit) {
        return isMasked(event, hit) || event.hits[hit].position != withoutMasks(event).hits[hit].position;
    };
    if (std::ranges::any_of(hits, isChanged))
        excerpt->unmasked = excerptOf(*event.unmasked, hits);
    return excerpt;
}

Excerpt findExcerpt(const Explainer& whole, const ExcerptSubject& subject, const std::stop_token& stop) {
    Gathering gathering(whole, subject);
    std::shared_ptr<const Event> own = excerptOf(*whole.event(), gathering.hits());
    if (firstUnreproduced(whole, subject, own, whole.settings(), stop).empty())
        return {own};
    // A vertex brings many hits, so the search tries to do without before it starts again with one.
    using Step = void (Gathering::*)();
    const Step rivals = &Gathering::addRivals;
    const Step neighbours = &Gathering::addNeighbours;
    const Step vertices = &Gathering::addVertices;
    for (const std::vector<Step>& steps :
         {std::vector{rivals, neighbours}, {rivals, vertices, neighbours, neighbours}}) {
        Gathering grown = gathering;
        for (const Step step : steps) {
            (grown.*step)();
            const std::shared_ptr<const Event> event = excerptOf(*whole.event(), grown.hits());
            if (firstUnreproduced(whole, subject, event, whole.settings(), stop).empty())
                return {event, event->hits.size() - own->hits.size()};
        }
    }
    return {own};
}

std::string firstUnreproduced(const Explainer& whole, const ExcerptSubject& subject,
                              const std::shared_ptr<const Event>& excerpt, const Settings& settings,
                              const std::stop_token& stop) {
    const auto result = std::make_shared<Result>(
        Pipeline({BackendChoice::Cpu, 1}).run(excerpt, settings, {.withGraph = true, .stop = stop}));
    const Explainer part(excerpt, settings, result, whole.rule());
    const Check check(whole, part);
    std::string first;
    const auto checkEach = [&](const auto& items, auto function) {
        for (std::size_t k = 0; k < items.size() && first.empty(); ++k)
            first = (check.*function)(items[k]);
    };
    checkEach(subject.cells, &Check::cell);
    checkEach(subject.particles, &Check::particle);
    checkEach(subject.tracks, &Check::track);
    checkEach(subject.vertices, &Check::vertex);
    return first;
}

} // namespace tracklens
