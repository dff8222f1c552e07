#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Importer.h"
#include "engine/io/text/FileError.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace tracklens::cmssw {
namespace {

/// At this value and above, startMaxInnerR, maxDCurv and floorDCurv cut nothing.
constexpr double openPerLayer = 99;

std::vector<Index> allOf(std::size_t count) {
    std::vector<Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

/// Whether a column without a counterpart (minInner, maxOuter, skipsLayers...) has an effect on this pair.
bool hasEffect(std::string_view name, double limit, const Detector& detector, Index pair) {
    if (name == "skipsLayers")
        return limit != 0;
    const Layer& inner = detector.layers[detector.pairs[pair].inner];
    const Layer& outer = detector.layers[detector.pairs[pair].outer];
    const bool lower = name.starts_with("min");
    if (name.ends_with("DZ"))
        return lower ? limit > outer.minZ - inner.maxZ : limit < outer.maxZ - inner.minZ;
    const Layer& layer = name.ends_with("Inner") ? inner : outer;
    if (layer.kind == LayerKind::Barrel)
        return lower ? limit > layer.minZ : limit < layer.maxZ;
    return lower ? limit > layer.minR : limit < layer.maxR;
}

} // namespace

/// CMSSW's default graph has the pairs of quadruplets. A file with longer lists is taken to mean all pairs.
Importer::PairMap Importer::defaultPairs(const Value& table) {
    PairMap pairs = allOf(m_detector.pairs.size());
    const auto forTriplets = [&](Index id) { return m_detector.pairs[id].built != PairUse::Always; };
    const std::size_t quadrupletPairs = pairs.size() - std::ranges::count_if(pairs, forTriplets);
    if (std::ranges::any_of(table.items, [&](const Value& list) {
            return list.items.size() == quadrupletPairs &&
                   isOneOf(list.key, {"phiCuts", "ptCuts", "minZ", "maxZ", "maxR", "minInner", "maxInner", "maxDR",
                                      "minOuter", "maxOuter", "minDZ", "maxDZ", "skipsLayers"});
        }))
        std::erase_if(pairs, forTriplets);
    return pairs;
}

Importer::PairMap Importer::readPairGraph(const Value& table) {
    const Value* graph = table.find("pairGraph");
    const std::optional<ParameterValue> layers = graph ? numbersOf(*graph) : std::nullopt;
    if (!graph || !layers)
        return defaultPairs(table);
    if (layers->size() % 2 != 0)
        failAt(m_origin, graph->line, "pairGraph needs two layers for each pair, but has ", layers->size(), " numbers");
    PairMap pairs;
    std::vector<std::string> foreign;
    bool jumps = false;
    for (std::size_t k = 0; k < layers->size(); k += 2) {
        const auto pair = std::ranges::find_if(m_detector.pairs, [&](const LayerPair& candidate) {
            return candidate.inner == (*layers)[k] && candidate.outer == (*layers)[k + 1];
        });
        const bool known = pair != m_detector.pairs.end();
        pairs.push_back(known ? static_cast<Index>(pair - m_detector.pairs.begin()) : noIndex);
        jumps |= known && pair->built == PairUse::JumpingForward;
        if (!known)
            foreign.push_back(concat((*layers)[k], " → ", (*layers)[k + 1]));
    }
    if (foreign.size() > pairs.size() / 2)
        failAt(m_origin, graph->line, "pairGraph is that of another detector: ", m_detector.name, " lacks ",
               foreign.size(), " of its ", pairs.size(), " pairs");
    if (m_parameters.ntuplets.minHits <= 3 &&
        std::ranges::count(m_detector.pairs, PairUse::JumpingForward, &LayerPair::built) > 0)
        m_parameters.cells.includeJumpingForwardDoublets = jumps;

    std::vector<std::string> added;
    for (Index id = 0; id < m_detector.pairs.size(); ++id) {
        if (const bool listed = std::ranges::count(pairs, id) > 0;
            listed != inUse(m_detector.pairs[id].built, m_parameters))
            (listed ? foreign : added).push_back(pairName(m_detector, id));
    }
    if (!foreign.empty())
        note(*graph, "has pairs that TrackLens does not build with these settings: " + joined(foreign));
    if (!added.empty())
        note(*graph, "lacks pairs that TrackLens builds: " + joined(added));
    return pairs;
}

void Importer::compareStarts(const Value& entry, const PairMap& pairs) {
    const std::optional<ParameterValue> starts = numbersOf(entry);
    if (!starts)
        return;
    if (const auto beyond = std::ranges::find_if(*starts, [&](double id) { return id < 0 || id >= pairs.size(); });
        beyond != starts->end())
        note(entry, concat("names pair ", *beyond, ", but there are only ", pairs.size(), ", counted from 0"));
    std::vector<std::string> differing;
    for (Index id = 0; id < m_detector.pairs.size(); ++id) {
        const LayerPair& pair = m_detector.pairs[id];
        const auto place = std::ranges::find(pairs, id);
        if (place != pairs.end() && inUse(pair.built, m_parameters) &&
            (std::ranges::count(*starts, place - pairs.begin()) > 0) != inUse(pair.starts, m_parameters))
            differing.push_back(pairName(m_detector, id));
    }
    if (!differing.empty())
        note(entry, "has no counterpart, and differs from the detector's starting pairs in " + joined(differing));
}

/// Moves the commonest value of a list into the scalar that it replaces, so that the scalar's slider acts.
void Importer::foldIntoGeneralCuts(const ParameterSpec& list, const std::vector<Index>& elements) {
    ParameterValue values = list.get(m_parameters);
    std::map<const ParameterSpec*, std::map<double, int>> votes;
    for (const Index element : elements) {
        const ParameterSpec* general = generalCut(list.key, m_detector, element);
        if (values[element] == 0)
            values[element] = general->get(m_parameters)[0];
        if (values[element] >= general->range.min && values[element] <= general->range.max)
            ++votes[general][values[element]];
    }
    for (const auto& [general, counts] : votes)
        general->set(m_parameters, {std::ranges::max_element(counts, {}, [](auto& v) { return v.second; })->first});
    for (const Index element : elements) {
        if (values[element] == generalCut(list.key, m_detector, element)->get(m_parameters)[0])
            values[element] = 0;
    }
    list.set(m_parameters, values);
}

void Importer::readColumn(const Value& entry, const PairMap& pairs) {
    static const std::map<std::string_view, std::string_view> keys{{"phiCuts", "phiCuts"},
                                                                   {"ptCuts", "ptCuts"},
                                                                   {"caThetaCuts", "caThetaCuts"},
                                                                   {"caDCACuts", "caDCACuts"},
                                                                   {"minZ", "minZ"},
                                                                   {"maxZ", "maxZ"},
                                                                   {"maxR", "maxR"},
                                                                   {"minInner", "minZ"},
                                                                   {"maxInner", "maxZ"},
                                                                   {"maxDR", "maxR"},
                                                                   {"minOuter", ""},
                                                                   {"maxOuter", ""},
                                                                   {"minDZ", ""},
                                                                   {"maxDZ", ""},
                                                                   {"skipsLayers", ""}};
    const std::string& name = entry.key;
    if (!keys.contains(name)) {
        note(entry, "has no counterpart");
        return;
    }
    const std::optional<ParameterValue> given = numbersOf(entry);
    if (!given)
        return;
    const ParameterSpec* spec = parameterNamed(keys.at(name));
    const bool perLayer = spec && spec->shape == ParameterShape::PerLayer;
    const std::vector<Index> elements = perLayer ? allOf(m_detector.layers.size()) : pairs;
    if (given->size() != elements.size())
        failAt(m_origin, entry.line, name, " needs ", elements.size(), " numbers, one for each ",
               perLayer ? "layer" : "pair", ", not ", given->size());

    const ParameterValue unchanged = exported(name);
    const auto repeats = [&](std::size_t k) {
        return elements[k] == noIndex || (!unchanged.empty() && (*given)[k] == unchanged[elements[k]]);
    };
    if (std::ranges::all_of(allOf(elements.size()), repeats))
        return;
    if (name == "ptCuts" && std::ranges::max(*given) <= 0) {
        m_parameters.cells.doPtCut = false;
        return;
    }
    if (name == "maxDR" && !m_parameters.cells.doZ0Cut && std::ranges::min(*given) >= wideOpen)
        return;
    ParameterValue values = spec ? spec->get(m_parameters) : ParameterValue{};
    std::vector<Index> applied;
    bool loses = false;
    for (std::size_t k = 0; k < elements.size(); ++k) {
        const Index element = elements[k];
        if (element == noIndex)
            continue;
        if (!spec || (name.ends_with("Inner") && startsOnDisk(m_detector, element))) {
            loses |= hasEffect(name, (*given)[k], m_detector, element);
        } else {
            if (perLayer && (*given)[k] == 0)
                failAt(m_origin, entry.line, name, "[", k, "] must be above 0");
            // In our ptCuts, 0 means "as ptCut".
            values[element] = name == "ptCuts" && (*given)[k] <= 0 ? nearlyZero : (*given)[k];
            applied.push_back(element);
        }
    }
    if (loses)
        note(entry, spec ? "has no counterpart on a disk, where it cuts on r" : "has no counterpart");
    if (!spec)
        return;
    set(entry, *spec, values);
    m_parameters.cells.doPtCut |= spec->key == "ptCuts";
    if (generalCut(spec->key, m_detector, 0))
        foldIntoGeneralCuts(*spec, applied);
}

void Importer::readGeometry(const Value& table) {
    const PairMap pairs = readPairGraph(table);
    for (const char* name : {"pairGraph", "startingPairs"}) {
        if (!table.find(name) && m_parameters.ntuplets.minHits <= 3)
            note(table, concat("leaves out ", name,
                               ", so CMSSW uses only those of quadruplets; TrackLens adds those of triplets"));
    }
    for (const Value& entry : table.items) {
        if (entry.key == "startingPairs") {
            compareStarts(entry, pairs);
        } else if (entry.key == "fishboneCuts") {
            const ParameterValue cuts = numbersOf(entry).value_or(ParameterValue{});
            if (!cuts.empty() && std::ranges::min(cuts) == std::ranges::max(cuts))
                set(entry, findParameter("fishboneCut"), {cuts[0]});
            else if (!cuts.empty())
                note(entry, "has no counterpart unless it is the same on every layer");
        } else if (isOneOf(entry.key, {"startMaxInnerR", "maxDCurv", "floorDCurv"})) {
            const ParameterValue cuts = numbersOf(entry).value_or(ParameterValue{});
            if (!cuts.empty() && std::ranges::min(cuts) < openPerLayer)
                note(entry, "has no counterpart");
        } else if (entry.key != "pairGraph") {
            readColumn(entry, pairs);
        }
    }
}

} // namespace tracklens::cmssw
