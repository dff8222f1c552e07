#include "engine/io/cmssw/Importer.h"
#include "engine/io/text/FileError.h"

#include <algorithm>

// Which layer pairs are built, and which of them start a track.
namespace tracklens::cmssw {
namespace {

bool namesAny(const std::vector<Index>& pairs, Index id) {
    return std::ranges::find(pairs, id) != pairs.end();
}

} // namespace

/// Phase-1's default graph has the pairs of quadruplets. A file with longer lists is taken to mean all pairs.
Importer::PairMap Importer::defaultPairs(const Value& table) {
    if (isForPhase2())
        return matchListed(compiledPhase2Graph(m_producer), table);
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

Importer::PairMap Importer::matchListed(const std::vector<ListedPair>& listed, const Value& entry) {
    const PairMap pairs = matchPairs(listed, m_detector);
    std::vector<std::string> foreign;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        if (pairs[k] != noIndex)
            continue;
        const bool isRepeated = matchPairs({listed[k]}, m_detector)[0] != noIndex;
        foreign.push_back(listedPairName(listed[k], m_detector) + (isRepeated ? " once more" : ""));
    }
    if (foreign.size() > pairs.size() / 2)
        failAt(m_origin, entry.line, "pairGraph is that of another detector: ", m_detector.name, " lacks ",
               foreign.size(), " of its ", pairs.size(), " pairs");
    if (!foreign.empty())
        note(entry, concat("has pairs that the detector ", m_detector.name, " lacks, so they get no cells: ",
                           joined(foreign), ". To have them, add them to a detector file"));
    return pairs;
}

Importer::PairMap Importer::readPairGraph(const Value& table) {
    const Value* graph = table.find("pairGraph");
    const std::optional<ParameterValue> layers = graph ? numbersOf(*graph) : std::nullopt;
    if (!graph || !layers)
        return defaultPairs(table);
    if (layers->size() % 2 != 0)
        failAt(m_origin, graph->line, "pairGraph needs two layers for each pair, but has ", layers->size(), " numbers");
    if (*layers == exported("pairGraph"))
        return exportedPairs(m_parameters, m_detector, m_producer);

    const Value* low = table.find(table.find("minInner") ? "minInner" : "minZ");
    const Value* high = table.find(table.find("maxInner") ? "maxInner" : "maxZ");
    std::vector<ListedPair> listed(layers->size() / 2);
    for (std::size_t k = 0; k < listed.size(); ++k) {
        listed[k] = {(*layers)[2 * k], (*layers)[2 * k + 1]};
        if (low && high && k < std::min(low->items.size(), high->items.size()))
            listed[k].window = Interval{low->items[k].number, high->items[k].number};
    }
    const PairMap pairs = matchListed(listed, *graph);
    buildOnly(pairs, *graph);
    return pairs;
}

void Importer::buildOnly(const PairMap& pairs, const Value& graph) {
    const auto jumps = [&](Index id) { return id != noIndex && m_detector.pairs[id].built == PairUse::JumpingForward; };
    if (m_parameters.ntuplets.minHits <= 3 && std::ranges::any_of(allOf(m_detector.pairs.size()), jumps))
        m_parameters.cells.includeJumpingForwardDoublets = std::ranges::any_of(pairs, jumps);
    std::vector<std::string> unbuilt;
    std::vector<std::string> lacking;
    for (Index id = 0; id < m_detector.pairs.size(); ++id) {
        const bool listed = namesAny(pairs, id);
        if (listed == isBuilt(m_detector, id, m_parameters))
            continue;
        m_parameters.cells.pairBuilt[id] = listed ? 1 : 0;
        if (!listed || !isBuilt(m_detector, id, m_parameters))
            (listed ? unbuilt : lacking).push_back(pairName(m_detector, id));
    }
    if (!unbuilt.empty())
        note(graph, "has pairs that the detector keeps for triplet mode, so they get no cells: " + joined(unbuilt));
    if (!lacking.empty())
        note(graph, "lacks pairs of the detector, so pairBuilt turns them off: " + joined(lacking));
}

void Importer::readStarts(const Value& entry, const PairMap& pairs) {
    const std::optional<ParameterValue> starts = numbersOf(entry);
    if (!starts)
        return;
    if (const auto beyond = std::ranges::find_if(*starts, [&](double id) { return id < 0 || id >= pairs.size(); });
        beyond != starts->end())
        note(entry, concat("names pair ", *beyond, ", but there are only ", pairs.size(), ", counted from 0"));
    std::vector<std::string> followed;
    std::vector<std::string> refused;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        const Index id = pairs[k];
        const bool listed = std::ranges::count(*starts, k) > 0;
        if (id == noIndex || !isBuilt(m_detector, id, m_parameters) ||
            listed == startsTracks(m_detector, id, m_parameters))
            continue;
        m_parameters.ntuplets.pairStarts[id] = listed ? 1 : 0;
        (listed == startsTracks(m_detector, id, m_parameters) ? followed : refused).push_back(pairName(m_detector, id));
    }
    if (!followed.empty())
        note(entry, "differs from the detector's starting pairs, so pairStarts changes those of " + joined(followed));
    if (!refused.empty())
        note(entry, "has pairs that the detector lets start tracks only in triplet mode: " + joined(refused));
}

void Importer::readFlatPhase2Pairs(const Value& module) {
    const auto flag = [&](const char* name) {
        return changedNumber(module.find(name)).value_or(exported(name).at(0)) != 0;
    };
    std::vector<ListedPair> graph = compiledPhase2Graph(m_producer);
    const PairMap pairs = matchPairs(graph, m_detector);
    const bool farForwards = flag("includeFarForwards");
    const std::size_t count = flag("includeJumpingForwardDoublets") ? graph.size()
                              : farForwards                         ? flatPhase2FarForwards
                                                                    : flatPhase2Starts;
    if (count != flatPhase2PairCount(m_parameters, m_detector, m_producer))
        buildFlatPhase2Pairs(m_parameters, m_detector, m_producer, count);
    if (const Value* phiCuts = module.find("phiCuts"))
        readColumn(*phiCuts, pairs);
    graph.resize(count);
    matchListed(graph, module);
}

} // namespace tracklens::cmssw
