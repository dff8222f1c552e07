#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Importer.h"
#include "engine/io/text/FileError.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace tracklens::cmssw {
namespace {

/// Whether a limit of minInner, maxOuter, minDZ or their like can reject a cell of this pair.
bool hasEffect(std::string_view name, double limit, const Detector& detector, Index pair) {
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

/// The parameter that holds a window of CMSSW for this pair.
const ParameterSpec& windowSpec(const std::string& name, const Detector& detector, Index pair) {
    if (name.ends_with("Inner"))
        return findParameter(startsOnDisk(detector, pair) ? name + "R" : name.substr(0, 3) + "Z");
    return findParameter(name == "maxDR" ? "maxR" : name);
}

/// Turns the windows of doWindowCuts on, all open.
void openWindows(Parameters& parameters) {
    parameters.cells.doWindowCuts = true;
    for (const ParameterSpec& spec : parameterTable()) {
        if (std::ranges::count(spec.switches, "doWindowCuts") > 0)
            spec.set(parameters, ParameterValue(spec.get(parameters).size(),
                                                spec.key.starts_with("min") ? spec.range.min : spec.range.max));
    }
}

} // namespace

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

Importer::Column Importer::changedColumn(const Value& entry, const std::vector<Index>& elements, bool perLayer) {
    const std::optional<ParameterValue> given = numbersOf(entry);
    if (!given)
        return {};
    // The pixel-only producer does not read the numbers of the outer tracker, if it is given any.
    if (given->size() != elements.size() && !(perLayer && given->size() == m_detector.layers.size()))
        failAt(m_origin, entry.line, entry.key, " needs ", elements.size(), " numbers, one for each ",
               perLayer ? "layer" : "pair", ", not ", given->size());
    const ParameterValue unchanged = exported(entry.key);
    Column column;
    bool changes = false;
    for (std::size_t k = 0; k < elements.size(); ++k) {
        if (elements[k] == noIndex)
            continue;
        column.emplace_back(elements[k], (*given)[k]);
        changes |= unchanged.empty() || (*given)[k] != unchanged[elements[k]];
    }
    return changes ? column : Column();
}

void Importer::readColumn(const Value& entry, const PairMap& pairs) {
    const ParameterSpec& spec = findParameter(entry.key);
    const bool perLayer = spec.shape == ParameterShape::PerLayer;
    const Column column = changedColumn(entry, perLayer ? allOf(m_producer.layerCount(m_detector)) : pairs, perLayer);
    if (column.empty())
        return;
    const bool ofPt = spec.key == "ptCuts";
    if (ofPt) {
        m_parameters.cells.doPtCut = std::ranges::max(column | std::views::values) > 0;
        if (!m_parameters.cells.doPtCut)
            return;
    }
    ParameterValue values = spec.get(m_parameters);
    std::vector<Index> applied;
    for (const auto& [element, number] : column) {
        if (perLayer && number == 0)
            failAt(m_origin, entry.line, entry.key, "[", element, "] must be above 0");
        values[element] = ofPt && number <= 0 ? nearlyZero : number; // our 0 means "as ptCut"
        applied.push_back(element);
    }
    set(entry, spec, values);
    if (generalCut(spec.key, m_detector, 0))
        foldIntoGeneralCuts(spec, applied);
}

/// The ends of our ranges lie outside any detector, so a window that reaches beyond them loses nothing.
void Importer::readWindow(const Value& entry, const PairMap& pairs) {
    const std::string& name = entry.key;
    const Column column = changedColumn(entry, pairs, false);
    CellParameters& cells = m_parameters.cells;
    if (column.empty() ||
        (name == "maxDR" && !cells.doZ0Cut && std::ranges::min(column | std::views::values) >= wideOpen))
        return;
    const auto needsSwitch = [&](Index pair) {
        return std::ranges::count(windowSpec(name, m_detector, pair).switches, "doWindowCuts") > 0;
    };
    if (!cells.doWindowCuts && std::ranges::any_of(column, [&](const auto& cut) {
            return needsSwitch(cut.first) && hasEffect(name, cut.second, m_detector, cut.first);
        }))
        openWindows(m_parameters);
    for (const auto& [pair, number] : column) {
        if (needsSwitch(pair) && !cells.doWindowCuts)
            continue;
        const ParameterSpec& spec = windowSpec(name, m_detector, pair);
        const bool isOpenRadius = name == "minOuter" && number <= 0 &&
                                  m_detector.layers[m_detector.pairs[pair].outer].kind == LayerKind::Disk;
        ParameterValue values = spec.get(m_parameters);
        values[pair] = isOpenRadius              ? spec.range.min
                       : name.starts_with("min") ? std::max(number, spec.range.min)
                                                 : std::min(number, spec.range.max);
        set(entry, spec, values);
    }
}

/// CMSSW has no switch for this cut: it is off on a layer where either of its two parts is open.
void Importer::readCurvatureSteps(const Value& table) {
    NtupletParameters& p = m_parameters.ntuplets;
    const std::vector<Index> layers = allOf(m_producer.layerCount(m_detector));
    const std::array entries{table.find("maxDCurv"), table.find("floorDCurv")};
    std::array<Column, 2> columns;
    for (std::size_t k = 0; k < entries.size(); ++k)
        columns[k] = entries[k] ? changedColumn(*entries[k], layers, true) : Column();
    if (columns[0].empty() && columns[1].empty())
        return;
    if (!p.doDCurvCut)
        p.maxDCurv = p.floorDCurv = ParameterValue(m_detector.layers.size(), openPerLayer);
    for (std::size_t k = 0; k < entries.size(); ++k) {
        if (columns[k].empty())
            continue;
        const ParameterSpec& spec = findParameter(entries[k]->key);
        ParameterValue values = spec.get(m_parameters);
        for (const auto& [layer, number] : columns[k])
            values[layer] = std::min(number, openPerLayer);
        set(*entries[k], spec, values);
    }
    p.doDCurvCut = std::ranges::any_of(
        layers, [&](Index layer) { return std::max(p.maxDCurv[layer], p.floorDCurv[layer]) < openPerLayer; });
    if (!p.doDCurvCut && std::ranges::min(p.maxDCurv) < openPerLayer)
        note(entries[0] ? *entries[0] : *entries[1], "cuts nothing while floorDCurv is open");
}

void Importer::readGeometry(const Value& table) {
    const PairMap pairs = readPairGraph(table);
    for (const char* name : {"pairGraph", "startingPairs"}) {
        if (!table.find(name) && m_parameters.ntuplets.minHits <= 3 && !isForPhase2())
            note(table, concat("leaves out ", name,
                               ", so CMSSW uses only those of quadruplets; TrackLens adds those of triplets"));
    }
    if (isForPhase2() && table.find("pairGraph") && !table.find("startingPairs"))
        note(table, "leaves out startingPairs, so tracks start on the same layers as by default, not the same places "
                    "in pairGraph");
    for (const Value& entry : table.items) {
        const std::string& name = entry.key;
        if (name == "startingPairs") {
            readStarts(entry, pairs);
        } else if (isOneOf(name, {"phiCuts", "ptCuts", "skipsLayers", "caThetaCuts", "caDCACuts", "fishboneCuts"})) {
            readColumn(entry, pairs);
        } else if (isOneOf(name, {"minZ", "maxZ", "maxR", "minInner", "maxInner", "maxDR", "minOuter", "maxOuter",
                                  "minDZ", "maxDZ"})) {
            readWindow(entry, pairs);
        } else if (name == "startMaxInnerR") {
            const ParameterValue cuts = numbersOf(entry).value_or(ParameterValue{});
            if (!cuts.empty() && std::ranges::min(cuts) < openPerLayer)
                note(entry, "has no counterpart");
        } else if (!isOneOf(name, {"pairGraph", "maxDCurv", "floorDCurv"})) {
            note(entry, "has no counterpart");
        }
    }
    readCurvatureSteps(table);
}

} // namespace tracklens::cmssw
