#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/Producer.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens {
namespace {

using cmssw::Entry;
using cmssw::Section;

constexpr std::string_view importHeading =
    "\n# For an import into TrackLens. Where a value above is edited, that one wins.\n";

std::string literal(std::string_view type, double number) {
    if (type == "bool")
        return number != 0 ? "True" : "False";
    if (type.ends_with("double"))
        return exactText(number);
    const std::string digits = std::to_string(std::llround(number));
    return type == "string" ? "'" + digits + "'" : digits;
}

std::string assignmentOf(const Entry& entry) {
    std::vector<std::string> literals;
    literals.reserve(entry.value.size());
    for (const double number : entry.value)
        literals.push_back(literal(entry.type, number));
    return concat(entry.name, " = cms.", entry.type, "(", joined(literals), ")");
}

std::string sectionText(const std::vector<Entry>& entries, Section section, std::string_view indent) {
    std::string text;
    for (const Entry& entry : entries) {
        if (entry.section == section)
            text += concat(indent, assignmentOf(entry), ",\n");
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

/// The entries that differ. Lists by pair go by the pair graph, so they all come with it if one does.
std::vector<Entry> changedEntries(const Parameters& base, const Parameters& parameters, const Detector& detector,
                                  CmsswRelease release) {
    const auto entriesOf = [&](const Parameters& of) {
        std::vector<Entry> entries = cmssw::entriesOf(of, detector, release);
        if (styleOf(release) == CmsswStyle::Geometry)
            keepPairsInUse(entries, of, detector);
        return entries;
    };
    const std::vector<Entry> before = entriesOf(base);
    const auto differs = [&](const Entry& entry) {
        return std::ranges::none_of(before, [&](const Entry& old) {
            return old.section == entry.section && old.name == entry.name && old.value == entry.value;
        });
    };
    const auto isByPair = [](const Entry& entry) {
        return entry.section == Section::Geometry && entry.shape != ParameterShape::PerLayer;
    };
    std::vector<Entry> entries = entriesOf(parameters);
    const bool pairsDiffer =
        std::ranges::any_of(entries, [&](const Entry& entry) { return isByPair(entry) && differs(entry); });
    std::erase_if(entries, [&](const Entry& entry) { return isByPair(entry) ? !pairsDiffer : !differs(entry); });
    return entries;
}

std::string commentLines(const std::vector<std::string>& unmatched) {
    std::string text = unmatched.empty() ? "" : "# CMSSW will not do quite the same:\n";
    for (const std::string& line : unmatched)
        text += concat("#   ", line.substr(0, line.find('\n')), "\n");
    return text;
}

} // namespace

CmsswExport exportCmsswChanges(const Parameters& base, const Parameters& parameters, const Detector& detector,
                               CmsswRelease release) {
    CmsswExport result = exportCmssw(parameters, detector, release);
    std::string tracks;
    std::string vertices;
    for (const Entry& entry : changedEntries(base, parameters, detector, release)) {
        const char* within = entry.section == Section::QualityCuts ? "trackQualityCuts."
                             : entry.section == Section::Geometry  ? "geometry."
                                                                   : "";
        (entry.section == Section::Vertices ? vertices : tracks) +=
            concat("        module.", within, assignmentOf(entry), "\n");
    }
    result.unmatched.insert(result.unmatched.begin(),
                            tracks.empty() && vertices.empty()
                                ? "no cut that CMSSW takes has changed, so this file sets nothing"
                                : "only the changes are set; any figures hold if your configuration has the other cuts "
                                  "of the preset already");
    const auto loop = [](const char* type, const std::string& body) {
        return body.empty() ? "" : concat("    for module in producers(process, '", type, "'):\n", body);
    };
    result.text = concat(
        "# Cuts that were changed in TrackLens, for CMSSW ", cmsswReleaseText(release), ".\n",
        commentLines(result.unmatched),
        "\nimport FWCore.ParameterSet.Config as cms\n\n\n"
        "def producers(process, kind):\n"
        "    modules = list(process.producers_().values())\n",
        release >= CmsswRelease::From14p0
            ? ""
            : "    for switch in process.switchProducers_().values():\n"
              "        modules += [getattr(switch, case) for case in switch.parameterNames_()]\n",
        "    return [m for m in modules if isinstance(m, cms.EDProducer) and kind in m.type_()]\n\n\n"
        "def customise(process):\n",
        loop("CAHitNtuplet", tracks),
        loop(release >= CmsswRelease::From14p0 ? "PixelVertexProducerAlpaka" : "PixelVertexProducerCUDA", vertices),
        "    return process\n");
    return result;
}

Parameters asInCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release) {
    const std::string text = exportCmssw(parameters, detector, release).text;
    const std::string_view withoutComments = std::string_view(text).substr(0, text.find(importHeading));
    return importCmssw(withoutComments, "the export", detector).parameters;
}

bool hasCmsswCounterpart(const ParameterSpec& spec, const Detector& detector, CmsswRelease release) {
    const Parameters usual = defaultParameters(detector);
    const std::vector<Entry> entries = cmssw::entriesOf(usual, detector, release);
    return std::ranges::any_of(entries,
                               [&](const Entry& entry) { return entry.same == &spec || entry.name == spec.key; }) ||
           cmssw::isImplied(spec, usual, detector, release) ||
           (spec.key == "fishboneCut" && release >= CmsswRelease::From20p1);
}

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
    text += commentLines(result.unmatched);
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
        text += concat(importHeading, comments);
    return result;
}

} // namespace tracklens
