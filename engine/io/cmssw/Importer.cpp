#include "engine/io/cmssw/Importer.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/text/FileError.h"
#include "engine/io/text/Numbers.h"

#include <algorithm>

namespace tracklens::cmssw {
namespace {

using enum python::Value::Kind;

/// Files open a cut by a value that nothing reaches. This is the nearest that the parameter can take.
double limited(const ParameterSpec& spec, double number) {
    const std::string_view key = spec.key;
    const bool upperLimit = spec.unit == "cm" || key.starts_with("maxDY") || key.ends_with("MaxChi2") ||
                            key.ends_with("DCurv") ||
                            isOneOf(key, {"phiCuts", "hardCurvCut", "CAThetaCutBarrel", "CAThetaCutForward",
                                          "caThetaCuts", "chi2Scale", "vertex.chi2max", "vertex.PtMax"});
    const bool lowerLimit = (spec.unit == "cm" && spec.range.min < 0) || (key == "ptCut" && number > 0) ||
                            key.starts_with("minYsize") || key.ends_with("MinPt") || key == "vertex.PtMin" ||
                            (key.ends_with("DCurv") && number >= 0);
    if (upperLimit)
        number = std::min(number, spec.range.max);
    return lowerLimit ? std::max(number, spec.range.min) : number;
}

} // namespace

Importer::Importer(CmsswImport& result, const Detector& detector, std::string origin)
    : m_parameters(result.parameters), m_unmatched(result.unmatched), m_detector(detector),
      m_origin(std::move(origin)) {}

void Importer::note(const Value& entry, const std::string& remark) {
    m_unmatched.push_back(printable(concat("line ", entry.line, ": ", entry.key.substr(0, 100), " ", remark)));
}

std::optional<ParameterValue> Importer::numbersOf(const Value& entry) {
    try {
        if (entry.kind == Text) {
            const std::optional<double> number = parseReal(entry.text);
            if (!number || entry.text.find(',') != std::string::npos)
                throw python::Unreadable(excerpt(entry.text) + " is not a plain number");
            return ParameterValue{*number};
        }
        if (entry.kind != List)
            return ParameterValue{entry.asNumber()};
        ParameterValue numbers;
        for (const Value& item : entry.items)
            numbers.push_back(item.asNumber());
        return numbers;
    } catch (const python::Unreadable& reason) {
        note(entry, concat("is not read: ", reason.what()));
        return std::nullopt;
    }
}

bool Importer::isTable(const Value& entry) {
    if (entry.kind != Table)
        note(entry, "is not read: " + (entry.kind == Unknown ? entry.text : "it is not a PSet"));
    else if (!entry.text.empty())
        note(entry, "builds on " + excerpt(entry.text) + ", which is not defined in this file");
    return entry.kind == Table;
}

ParameterValue Importer::exported(std::string_view name) const {
    const std::vector<Entry> entries = (name == "pairGraph" ? entriesOfFile(m_parameters, m_detector, m_producer)
                                                            : entriesOf(m_parameters, m_detector, m_producer));
    const auto entry = std::ranges::find(entries, name, &Entry::name);
    return entry == entries.end() ? ParameterValue{} : entry->value;
}

void Importer::set(const Value& entry, const ParameterSpec& spec, ParameterValue value) {
    std::optional<double> limit;
    for (double& number : value) {
        if (const double nearest = limited(spec, number); nearest != number)
            limit = number = nearest;
    }
    try {
        setParameter(m_parameters, spec, value);
    } catch (const Error& error) {
        failAt(m_origin, entry.line, error.what());
    }
    if (limit)
        note(entry, concat("is beyond the range of ", spec.key, ", and is limited to ", *limit,
                           spec.unit.empty() ? "" : " ", spec.unit));
}

void Importer::readEntry(const Value& entry, std::string_view prefix) {
    if (isOneOf(entry.key,
                {"pixelRecHitSrc", "trackerRecHitsSoA", "pixelTrackSrc", "CPE", "alpaka", "onGPU", "mightGet"}))
        return;
    if (isOneOf(entry.key, {"doEarlyDuplicateRemover", "doFastDuplicateRemover", "doTripletCleaner"})) {
        if (numbersOf(entry) == ParameterValue{0})
            note(entry, "has no counterpart: TrackLens always does this step");
        return;
    }
    const ParameterSpec* spec = parameterNamed(concat(prefix, entry.key));
    if (!spec) {
        note(entry, "has no counterpart");
        return;
    }
    const std::optional<ParameterValue> value = numbersOf(entry);
    if (!value || (!value->empty() && *value == exported(entry.key)))
        return;
    if (spec->key != "idealConditions" || isFlat())
        set(entry, *spec, *value);
    else
        note(entry, "is not applied: the geometry style lacks it, and behaves as with False");
}

void Importer::readChi2ByLength(const Value& table) {
    const std::array<const Value*, 3> entries{table.find("maxChi2TripletsOrQuadruplets"),
                                              table.find("maxChi2Quintuplets"), table.find("maxChi2")};
    std::array<double, 3> limits = chi2LimitsByLength(m_parameters.quality);
    const Value* changed = nullptr;
    for (std::size_t k = 0; k < limits.size(); ++k) {
        if (const std::optional<double> limit = changedNumber(entries[k])) {
            limits[k] = *limit;
            changed = entries[k];
        }
    }
    if (!changed)
        return;
    if (m_producer.release < CmsswRelease::From16p0 && !entries[0] && !entries[1])
        limits.fill(limits[2]);
    if (std::ranges::min(limits) <= 0)
        failAt(m_origin, changed->line, "the limits on the χ² must be above 0");
    if (!isForPhase2()) // these limits take the place of the one that grows with pT
        set(*changed, findParameter("chi2Scale"), {findParameter("chi2Scale").range.max});
    const auto setLimit = [&](std::size_t k, const char* key, double limit) {
        set(entries[k] ? *entries[k] : *changed, findParameter(key), {limit});
    };
    setLimit(0, "tripletMaxChi2", limits[0]);
    setLimit(0, "quadrupletMaxChi2", limits[0]);
    setLimit(1, "quintupletMaxChi2", limits[1] == limits[0] ? 0 : limits[1]);
    setLimit(2, "sextupletMaxChi2", limits[2] == limits[0] ? 0 : limits[2]);
}

void Importer::readQualityCuts(const Value& table) {
    readChi2ByLength(table);
    for (const Value& entry : table.items) {
        // Phase-2 has one such cut for every length.
        if (isOneOf(entry.key, {"minPt", "maxTip", "maxZip"})) {
            if (const std::optional<double> value = changedNumber(&entry)) {
                for (const char* length : {"tripletM", "quadrupletM"})
                    set(entry, findParameter(length + entry.key.substr(1)), {*value});
            }
        } else if (!isOneOf(entry.key,
                            {"chi2Coeff", "maxChi2", "maxChi2Quintuplets", "maxChi2TripletsOrQuadruplets"})) {
            readEntry(entry);
        }
    }
    // Last, since what an export would write depends on chi2MaxPt.
    if (const Value* coefficients = table.find("chi2Coeff"))
        readEntry(*coefficients);
}

/// Lists by pair or by layer would mean other pairs and layers in another detector.
void Importer::checkDetector(const Value& module) {
    if (hasType(module, "stubs"))
        failAt(m_origin, module.line, excerpt(module.key),
               " works on the stubs of the whole outer tracker, which TrackLens does not reconstruct");
    if (m_producer.isPhase2() == isPhase2Detector(m_detector))
        return;
    const std::string kind = m_producer.isPhase2() ? "is a Phase-2 producer" : "is a Phase-1 producer";
    if (setsAnyOf(module, {"geometry", "phiCuts"}))
        failAt(m_origin, module.line, excerpt(module.key), " ", kind, ", so its lists are for the detector ",
               m_producer.isPhase2() ? "cms-phase2" : "cms-phase1", " and not for ", m_detector.name);
    note(module, concat(kind, ", but its cuts are applied to ", m_detector.name));
}

void Importer::readTracks(const Value& module) {
    const Value* geometry = module.find("geometry");
    m_producer = Producer::of(module, m_detector);
    checkDetector(module);
    const bool hasFlatPhase2Pairs = isFlat() && isForPhase2();
    for (const Value& entry : module.items) {
        const bool ofClusters =
            isOneOf(entry.key, {"minYsizeB1", "minYsizeB2", "maxDYsize12", "maxDYsize", "maxDYPred"});
        if (isOneOf(entry.key, {"geometry", "z0Cut", "cellZ0Cut", "ptCut", "cellPtCut"}) || (ofClusters && !isFlat()))
            continue;
        if (hasFlatPhase2Pairs &&
            isOneOf(entry.key, {"phiCuts", "includeFarForwards", "includeJumpingForwardDoublets"}))
            continue;
        if (entry.key != "trackQualityCuts")
            readEntry(entry);
        else if (isTable(entry))
            readQualityCuts(entry);
    }
    // After the switches, wherever those stand in the file.
    readZ0Cut(module);
    readPtCut(module);
    if (hasFlatPhase2Pairs)
        readFlatPhase2Pairs(module);
    if (isFlat())
        return;
    readClusterCuts(module);
    if (!geometry)
        readGeometry({.kind = Table, .key = module.key, .line = module.line});
    else if (isTable(*geometry))
        readGeometry(*geometry);
}

void Importer::readVertices(const Value& module) {
    const auto flag = [&](const char* name, bool byDefault) {
        const Value* entry = module.find(name);
        const std::optional<ParameterValue> value = entry ? numbersOf(*entry) : std::nullopt;
        return value ? *value != ParameterValue{0} : byDefault;
    };
    for (const Value& entry : module.items) {
        if (!isOneOf(entry.key, {"oneKernel", "useDensity", "useDBSCAN", "useIterative"}))
            readEntry(entry, "vertex.");
    }
    // The first switch that is on wins.
    const bool byDensity = flag("useDensity", true);
    const char* clusterer = byDensity                     ? "vertex.useDensity"
                            : flag("useDBSCAN", false)    ? "vertex.useDBSCAN"
                            : flag("useIterative", false) ? "vertex.useIterative"
                                                          : nullptr;
    if (clusterer)
        setParameter(m_parameters, findParameter(clusterer), {1});
    if (clusterer && !byDensity && flag("oneKernel", true))
        note(module, "has oneKernel on, so its GPU version clusters by density; TrackLens obeys the switches");
}

} // namespace tracklens::cmssw
