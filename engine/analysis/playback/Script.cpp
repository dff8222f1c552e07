#include "engine/analysis/playback/Script.h"

#include "engine/model/Error.h"

#include <charconv>

namespace tracklens {
namespace {

template <class Condition>
std::vector<Index> indicesWhere(std::size_t count, const Condition& condition) {
    std::vector<Index> indices;
    for (Index index = 0; index < count; ++index) {
        if (condition(index))
            indices.push_back(index);
    }
    return indices;
}

const CellGraph& graphOf(const Result& result) {
    if (!result.graph)
        throw Error("playback needs a finished reconstruction with its cells and links");
    return *result.graph;
}

/// Best is a central track of about 1 GeV in the upper half, whose bend shows and which stays on one side in r–z.
double meritAsExample(const Track& track) {
    const Helix& helix = track.fit.helix;
    if (!track.fit.valid())
        return -100;
    return std::min<int>(track.layerCount, 4) + (track.hitCount > track.layerCount ? 0.3 : 0) + std::sin(helix.phi) -
           std::abs(helix.eta() - 0.4) - std::abs(std::log(helix.pt() / 1.2));
}

} // namespace

std::string counted(std::size_t count, const std::string& one, const std::string& many) {
    std::string digits = count == 0 ? "no" : std::to_string(count);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3)
        digits.insert(at, ",");
    return digits + " " + (count == 1 ? one : many.empty() ? one + "s" : many);
}

std::string roundedText(double value) {
    std::array<char, 64> text{};
    const double size = std::abs(value);
    const bool isWhole = size >= 100 && size < 1e9;
    char* end = std::to_chars(text.data(), text.data() + text.size(), size,
                              isWhole ? std::chars_format::fixed : std::chars_format::general, isWhole ? 0 : 3)
                    .ptr;
    return (value < 0 ? "−" : "") + std::string(text.data(), end);
}

std::string failureText(const CutCheck& check) {
    return keyOf(check.key, check.element) + ": " + std::string(check.what) + " " + comparisonText(check);
}

bool Rejections::add(Index item, const std::vector<CutCheck>& checks) {
    const auto failed = std::ranges::find(checks, false, &CutCheck::passed);
    if (failed == checks.end())
        return false;
    auto cut = std::ranges::find_if(m_cuts, [&](const ByCut& known) { return known.check.key == failed->key; });
    if (cut == m_cuts.end()) {
        const std::ptrdiff_t order = failed - checks.begin();
        cut = m_cuts.insert(std::ranges::upper_bound(m_cuts, order, {}, &ByCut::order), {*failed, {}, order});
    }
    cut->items.push_back(item);
    return true;
}

std::string Rejections::text() const {
    std::string text;
    for (const ByCut& cut : m_cuts) {
        const bool isFirst = text.empty();
        text += isFirst ? "" : &cut == &m_cuts.back() ? " and " : ", ";
        text += std::string(cut.check.key) + (isFirst ? " rejects " : " ") + std::to_string(cut.items.size());
    }
    return text.empty() ? "no cut rejects any" : text;
}

Script::Script(Playback& written, const PlaybackScope& scope, std::stop_token stop)
    : playback(written), event(*written.event), parameters(written.settings.parameters), result(*written.result),
      graph(graphOf(result)), explainer(written.event, written.settings, written.result), m_scope(scope),
      m_stop(std::move(stop)), m_inScope(event.hits.size()) {
    const auto isUnknown = [this](Index hit) { return hit >= event.hits.size(); };
    if (std::ranges::any_of(scope.subject, isUnknown) || (scope.probe != noIndex && isUnknown(scope.probe)))
        throw Error("playback was asked for a hit that is not in the event");
    chooseScope();
    chooseExample();
    playback.probe = scope.probe;
}

Index Script::ownCount(IndexSpan some) const {
    return std::ranges::count_if(some, [this](Index hit) { return m_inScope[hit] != 0; });
}

void Script::chooseScope() {
    const Vector3& beam = playback.settings.beamSpot;
    const auto radius = [&](Index hit) {
        return std::hypot(event.hits[hit].position.x - beam.x, event.hits[hit].position.y - beam.y);
    };
    for (Index hit = 0; hit < event.hits.size() && !hasSubject(); ++hit) {
        const Vector3& at = event.hits[hit].position;
        const bool isInside = !m_scope.region || m_scope.region(std::asinh((at.z - beam.z) / radius(hit)),
                                                                std::atan2(at.y - beam.y, at.x - beam.x));
        m_inScope[hit] = isInside ? 1 : 0;
    }
    for (const Index hit : m_scope.subject)
        m_inScope[hit] = 1;
    std::vector<Index> chosen =
        indicesWhere(event.hits.size(), [&](Index hit) { return m_inScope[hit] && event.hits[hit].layer != noLayer; });
    if (hasSubject())
        std::ranges::stable_sort(chosen, {}, radius);
    hits = keep(std::move(chosen));

    cells = keep(indicesWhere(graph.cells.size(), [&](Index cell) {
        return m_inScope[graph.cells[cell].outer] || isOwn(graph.cells[cell].inner);
    }));
    links = keep(indicesWhere(graph.links.size(), [&](Index link) {
        const Cell& inner = graph.cells[graph.links[link].inner];
        const std::array three{inner.inner, inner.outer, graph.cells[graph.links[link].outer].outer};
        return hasSubject() ? ownCount(three) >= 2 : m_inScope[three[1]] && m_inScope[three[2]];
    }));
    ntuplets = keep(indicesWhere(result.tracks.size(), [&](Index index) {
        const Track& own = track(index);
        if (hasSubject())
            return ownCount(result.hitsOf(own)) >= 2;
        return m_scope.region && own.fit.valid() ? m_scope.region(own.fit.helix.eta(), own.fit.helix.phi)
                                                 : m_inScope[result.hitsOf(own).back()] != 0;
    }));
}

void Script::chooseExample() {
    const auto merit = [this](Index index) {
        const Track& own = track(index);
        const IndexSpan ownHits = result.hitsOf(own);
        const bool holdsProbe = !hasSubject() && std::ranges::count(ownHits, m_scope.probe) > 0;
        const bool isMostlyOwn = hasSubject() && 4 * ownCount(ownHits) > 3 * own.hitCount;
        return std::tuple(holdsProbe, isMostlyOwn, own.quality, hasSubject() ? ownCount(ownHits) : meritAsExample(own));
    };
    if (!ntuplets.empty())
        example = std::ranges::max(ntuplets, {}, merit);
    if (hasSubject())
        thread = hits;
    else if (example != noIndex)
        thread = result.hitsOf(track(example));
}

PlaybackStep& Script::add(Chapter chapter, std::string title, std::string sentence, std::vector<StepGroup> groups) {
    if (m_stop.stop_requested())
        throw Cancelled();
    PlaybackStep& step = playback.steps.emplace_back(chapter, std::move(title), std::move(sentence), std::move(groups));
    step.focus = hasSubject() || m_scope.region ? hits : IndexSpan();
    step.closeUp = hasSubject();
    return step;
}

PlaybackStep& Script::addCloseUp(Chapter chapter, std::string title, std::string sentence,
                                 std::vector<StepGroup> groups, IndexSpan focus) {
    PlaybackStep& step = add(chapter, std::move(title), std::move(sentence), std::move(groups));
    step.view = StepView::Projections;
    step.focus = focus;
    step.closeUp = true;
    return step;
}

IndexSpan Script::keep(std::vector<Index> list) {
    return playback.lists.emplace_back(std::move(list));
}

void Script::addRejections(std::vector<StepGroup>& groups, StepItems what, const Rejections& rejections) {
    Index shade = 0;
    for (const Rejections::ByCut& cut : rejections.cuts())
        groups.push_back({what, StepRole::Rejected, keep(cut.items), std::string(cut.check.key), shade++});
}

void Script::forEachLayer(IndexSpan items, const std::function<Index(Index)>& hitOf,
                          const std::function<void(const std::string&, IndexSpan, IndexSpan)>& each) {
    const std::vector<Layer>& layers = event.detector->layers;
    std::vector<std::vector<Index>> batches(layers.size() + 1);
    for (const Index item : items) {
        const Index layer = event.hits[hitOf(item)].layer;
        batches[layers[layer].kind == LayerKind::Barrel ? layer : layers.size()].push_back(item);
    }
    std::vector<Index> joined;
    joined.reserve(items.size());
    for (const std::vector<Index>& batch : batches)
        joined.insert(joined.end(), batch.begin(), batch.end());
    const IndexSpan all = keep(std::move(joined));
    std::size_t done = 0;
    for (std::size_t layer = 0; layer < batches.size(); done += batches[layer++].size()) {
        if (!batches[layer].empty())
            each(layer < layers.size() ? layers[layer].name : "the disks", all.first(done),
                 all.subspan(done, batches[layer].size()));
    }
}

const std::string& Script::layerName(Index hit) const {
    return event.detector->layers[event.hits[hit].layer].name;
}

std::string Script::cellName(Index cell) const {
    return pairName(*event.detector, graph.cells[cell].pair);
}

Index Script::cellOf(Index inner, Index outer) const {
    const std::span<const Cell> siblings = explainer.cellsEndingOn(outer);
    const auto found = std::ranges::find(siblings, inner, &Cell::inner);
    return found == siblings.end() ? noIndex : static_cast<Index>(&*found - graph.cells.data());
}

std::span<const Link> Script::linksInto(Index cell) const {
    return std::ranges::equal_range(graph.links, cell, {}, &Link::outer);
}

StepGroup Script::backdrop() const {
    return {StepItems::Hits, hasSubject() ? StepRole::Subject : StepRole::Context, hits};
}

std::string Script::where() const {
    return hasSubject() ? " on its hits" : m_scope.region ? " in the region" : "";
}

} // namespace tracklens
