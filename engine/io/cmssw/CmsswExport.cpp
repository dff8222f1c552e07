#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/Producer.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens {
namespace {

using cmssw::Entry;
using cmssw::Section;

std::string literal(std::string_view type, double number) {
    if (type == "bool")
        return number != 0 ? "True" : "False";
    if (type.ends_with("double"))
        return exactText(number);
    const std::string digits = std::to_string(std::llround(number));
    return type == "string" ? "'" + digits + "'" : digits;
}

std::string entryLine(const Entry& entry, std::string_view indent) {
    std::vector<std::string> literals;
    literals.reserve(entry.value.size());
    for (const double number : entry.value)
        literals.push_back(literal(entry.type, number));
    return concat(indent, entry.name, " = cms.", entry.type, "(", joined(literals), "),\n");
}

std::string sectionText(const std::vector<Entry>& entries, Section section, std::string_view indent) {
    std::string text;
    for (const Entry& entry : entries) {
        if (entry.section == section)
            text += entryLine(entry, indent);
    }
    return text;
}

/// CMSSW builds every pair that it is given, so those that are not in use are left out.
void keepPairsInUse(std::vector<Entry>& entries, const Parameters& parameters, const Detector& detector) {
    Entry graph{Section::Geometry, "pairGraph", "vuint32", {}};
    Entry starts{Section::Geometry, "startingPairs", "vuint32", {}};
    std::vector<Index> used;
    for (Index id = 0; id < detector.pairs.size(); ++id) {
        const LayerPair& pair = detector.pairs[id];
        if (!inUse(pair.built, parameters))
            continue;
        if (inUse(pair.starts, parameters))
            starts.value.push_back(used.size());
        graph.value.insert(graph.value.end(), {static_cast<double>(pair.inner), static_cast<double>(pair.outer)});
        used.push_back(id);
    }
    for (Entry& entry : entries) {
        if (entry.shape != ParameterShape::PerPair)
            continue;
        for (std::size_t k = 0; k < used.size(); ++k)
            entry.value[k] = entry.value[used[k]];
        entry.value.resize(used.size());
    }
    entries.insert(entries.begin(), {graph, starts});
}

/// What follows CAHitNtuplet and PixelVertexProducer in the names of the plug-ins.
const char* typeSuffix(CmsswRelease release) {
    return release >= CmsswRelease::From14p0   ? "AlpakaPhase1@alpaka"
           : release >= CmsswRelease::From13p0 ? "CUDAPhase1"
                                               : "CUDA";
}

/// `fixed` is the value that CMSSW will use.
std::string unmatchedText(const ParameterSpec& spec, const std::string& value, const ParameterValue& fixed,
                          CmsswRelease release) {
    if (spec.key == "chi2Coeff")
        return "chi2Coeff: these producers have no cubic; the logarithm that meets it at 1 GeV and at chi2MaxPt is "
               "written";
    const std::string start = concat(spec.key, " = ", value, " has no counterpart");
    if (spec.key.starts_with("maxDY") && styleOf(release) == CmsswStyle::Geometry)
        return start + "; 1 is written, since three zeros turn these cuts off";
    if ((spec.key == "minZ" || spec.key == "maxZ") && release >= CmsswRelease::From16p0)
        return start + "; this release holds it only for pairs that start in the barrel";
    return spec.shape == ParameterShape::Scalar
               ? concat(start, "; this release behaves as with ", formatValue(spec, fixed))
               : start;
}

} // namespace

CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswStyle style) {
    return exportCmssw(parameters, detector, releaseOf(style));
}

CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release) {
    validate(parameters, detector);
    std::vector<Entry> entries = cmssw::entriesOf(parameters, detector, release);
    const bool flat = styleOf(release) == CmsswStyle::Flat;
    CmsswExport result;
    if (detector.name != "cms-phase1")
        result.unmatched.push_back(concat("the detector ", excerpt(detector.name),
                                          " has no counterpart: the producers are those of CMS Phase-1"));
    std::string comments;
    const Parameters base = cmssw::Producer{release}.defaults(detector);
    for (const ParameterSpec& spec : parameterTable()) {
        if (std::ranges::count(entries, &spec, &Entry::same) > 0)
            continue;
        const std::string value = formatValue(spec, spec.get(parameters));
        if (spec.get(parameters) == spec.get(base))
            continue;
        comments += concat("# ", cmssw::commentMark, " ", spec.key, " = ", value, "\n");
        if (!cmssw::isImplied(spec, parameters, detector, release))
            result.unmatched.push_back(unmatchedText(spec, value, spec.get(base), release));
    }
    if (!flat)
        keepPairsInUse(entries, parameters, detector);

    std::string& text = result.text;
    text = concat("# Pixel tracks and vertices with cuts from TrackLens, for CMSSW ", cmsswReleaseText(release),
                  " (the ", flat ? "flat" : "geometry",
                  " style).\n# Other releases may refuse this file: export it again for them.\n");
    if (!result.unmatched.empty())
        text += "# CMSSW will not do quite the same:\n";
    for (const std::string& line : result.unmatched)
        text += concat("#   ", line.substr(0, line.find('\n')), "\n");
    text += concat("\nimport FWCore.ParameterSet.Config as cms\n\n"
                   "pixelTracksSoA = cms.EDProducer('CAHitNtuplet",
                   typeSuffix(release), "',\n", sectionText(entries, Section::Tracks, "    "),
                   "    trackQualityCuts = cms.PSet(\n", sectionText(entries, Section::QualityCuts, "        "),
                   "    ),\n");
    if (!flat)
        text += concat("    geometry = cms.PSet(\n", sectionText(entries, Section::Geometry, "        "), "    ),\n");
    text += concat(")\n\npixelVerticesSoA = cms.EDProducer('PixelVertexProducer", typeSuffix(release),
                   "',\n    pixelTrackSrc = cms.InputTag('pixelTracksSoA'),\n",
                   sectionText(entries, Section::Vertices, "    "), ")\n");
    if (!comments.empty())
        text += "\n# For an import into TrackLens. Where a value above is edited, that one wins.\n" + comments;
    return result;
}

} // namespace tracklens
