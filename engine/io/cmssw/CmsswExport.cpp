#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/PairGraph.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens {
namespace {

using cmssw::Entry;
using cmssw::Producer;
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
        if (entry.section == section && !entry.isLeftOut)
            text += concat(indent, assignmentOf(entry), ",\n");
    }
    return text;
}

/// `fixed` is the value that CMSSW will use.
std::string unmatchedText(const ParameterSpec& spec, const std::string& value, const ParameterValue& fixed,
                          const Producer& producer) {
    const CmsswRelease release = producer.release;
    if (spec.key == "chi2Coeff" && !producer.isPhase2())
        return "chi2Coeff: these producers have no cubic; the logarithm that meets it at 1 GeV and at chi2MaxPt is "
               "written";
    constexpr std::size_t longest = 120;
    const std::string start =
        concat(spec.key, " = ", value.size() > longest ? value.substr(0, value.rfind(' ', longest)) + " ...]" : value,
               " has no counterpart");
    if (producer.isPhase2() && spec.key.starts_with("chi2"))
        return start + "; the Phase-2 producers limit the χ² only by the number of hits";
    if (producer.isPhase2() && cmssw::isOneOf(spec.key, {"tripletMinPt", "tripletMaxTip", "tripletMaxZip",
                                                         "tripletMaxChi2", "quintupletMaxChi2", "sextupletMaxChi2"}))
        return start + "; the limit for four hits is written for these tracks too";
    if (spec.key.starts_with("maxDY") && styleOf(release) == CmsswStyle::Geometry)
        return start + "; 1 is written, since three zeros turn these cuts off";
    if ((spec.key == "minZ" || spec.key == "maxZ") && release >= CmsswRelease::From16p0)
        return start + "; this release holds it only for pairs that start in the barrel";
    if (spec.key.ends_with("InnerR") && release >= CmsswRelease::From16p0)
        return start + "; this release holds it only for pairs that start on a disk";
    return spec.shape == ParameterShape::Scalar
               ? concat(start, "; this release behaves as with ", formatValue(spec, fixed))
               : start;
}

/// What is lost with the choice of the producer.
std::vector<std::string> producerRemarks(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                                         const Producer& producer) {
    std::vector<std::string> remarks;
    if (detector.name != "cms-phase1" && !producer.isPhase2())
        remarks.push_back(concat("the detector ", excerpt(detector.name),
                                 " has no counterpart: the producers are those of CMS Phase-1"));
    if (producer.release != release)
        remarks.push_back(concat("CMSSW ", cmsswReleaseText(release), " has no Phase-2 producer, so this is for ",
                                 cmsswReleaseText(producer.release)));
    if (producer.topology == CmsswProducer::Phase2 &&
        cmssw::exportedPairs(parameters, detector, producer) !=
            cmssw::exportedPairs(parameters, detector, {release, CmsswProducer::Phase2OT}))
        remarks.emplace_back("the pairs with the outer tracker are left out: only the producer Phase2OT, from 16_0 "
                             "on, has them");
    if (producer.isPhase2() && styleOf(release) == CmsswStyle::Flat)
        remarks.emplace_back("this producer has 55 pairs and their windows compiled in, which are not the detector's");
    if (parameters.selector.use)
        remarks.emplace_back("CMSSW will not apply the learned selector: it cleans the tracks by its own rules. The "
                             "selector is kept in comments, for an import into TrackLens");
    return remarks;
}

/// Whether the parameter changes nothing here, or is covered by the remark on the selector.
bool needsNoRemark(const ParameterSpec& spec, const Parameters& parameters) {
    const bool ofTriplets = spec.key.starts_with("tripletM") && spec.group == Stage::Quality;
    return cmssw::isOfSelector(spec) || switchAgainst(spec, parameters) ||
           (ofTriplets && parameters.ntuplets.minHits > 3);
}

/// The entries that differ. Lists by pair go by the pair graph, so they all come with it if one does.
std::vector<Entry> changedEntries(const Parameters& base, const Parameters& parameters, const Detector& detector,
                                  const Producer& producer) {
    const std::vector<Entry> before = cmssw::entriesOfFile(base, detector, producer);
    const auto differs = [&](const Entry& entry) {
        return std::ranges::none_of(before, [&](const Entry& old) {
            return old.section == entry.section && old.name == entry.name && old.value == entry.value;
        });
    };
    const auto isByPair = [](const Entry& entry) {
        return entry.section == Section::Geometry && entry.shape != ParameterShape::PerLayer;
    };
    std::vector<Entry> entries = cmssw::entriesOfFile(parameters, detector, producer);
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
                               CmsswRelease release, std::optional<CmsswProducer> wanted) {
    CmsswExport result = exportCmssw(parameters, detector, release, wanted);
    const Producer producer = Producer::forExport(parameters, detector, release, wanted);
    std::string tracks;
    std::string vertices;
    for (const Entry& entry : changedEntries(base, parameters, detector, producer)) {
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
    // Lists suit only their own kind of producer, so all but those of Phase-1 go by their whole names.
    const bool isPhase1 = producer.topology == CmsswProducer::Phase1;
    const auto loop = [&](const std::string& type, const char* anyType, const std::string& body) {
        const std::string kind = isPhase1 ? anyType : type.substr(0, type.find('@'));
        return body.empty() ? "" : concat("    for module in producers(process, '", kind, "'):\n", body);
    };
    result.text = concat(
        "# Cuts that were changed in TrackLens, for CMSSW ", cmsswReleaseText(producer.release), ".\n",
        commentLines(result.unmatched),
        "\nimport FWCore.ParameterSet.Config as cms\n\n\n"
        "def producers(process, kind):\n"
        "    modules = list(process.producers_().values())\n",
        release >= CmsswRelease::From14p0
            ? ""
            : "    for switch in process.switchProducers_().values():\n"
              "        modules += [getattr(switch, case) for case in switch.parameterNames_()]\n",
        "    return [m for m in modules if isinstance(m, cms.EDProducer) and ",
        isPhase1 ? "kind in m.type_()" : "m.type_().split('@')[0].endswith(kind)", "]\n\n\ndef customise(process):\n",
        loop(producer.trackType(), "CAHitNtuplet", tracks),
        loop(producer.vertexType(),
             release >= CmsswRelease::From14p0 ? "PixelVertexProducerAlpaka" : "PixelVertexProducerCUDA", vertices),
        "    return process\n");
    return result;
}

CmsswRelease usualCmsswRelease(const Detector& detector) {
    return cmssw::isPhase2Detector(detector) ? cmsswReleases.back() : releaseOf(CmsswStyle::Flat);
}

Parameters asInCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                     std::optional<CmsswProducer> producer) {
    const std::string text = exportCmssw(parameters, detector, release, producer).text;
    const std::string_view withoutComments = std::string_view(text).substr(0, text.find(importHeading));
    return importCmssw(withoutComments, "the export", detector).parameters;
}

bool hasCmsswCounterpart(const ParameterSpec& spec, const Detector& detector, CmsswRelease release) {
    const Parameters usual = defaultParameters(detector);
    const std::vector<Entry> entries = cmssw::entriesOf(usual, detector, release);
    return std::ranges::any_of(entries,
                               [&](const Entry& entry) { return entry.same == &spec || entry.name == spec.key; }) ||
           cmssw::isImplied(spec, usual, detector, release);
}

CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswStyle style) {
    return exportCmssw(parameters, detector, releaseOf(style));
}

CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                        std::optional<CmsswProducer> wanted) {
    validate(parameters, detector);
    const Producer producer = Producer::forExport(parameters, detector, release, wanted);
    const std::vector<Entry> entries = cmssw::entriesOfFile(parameters, detector, producer);
    const bool flat = styleOf(release) == CmsswStyle::Flat;
    CmsswExport result{{}, producerRemarks(parameters, detector, release, producer)};
    std::string comments;
    const Parameters base = producer.defaults(detector);
    for (const ParameterSpec& spec : parameterTable()) {
        if (std::ranges::count(entries, &spec, &Entry::same) > 0)
            continue;
        const std::string value = formatValue(spec, spec.get(parameters));
        if (spec.get(parameters) == spec.get(base))
            continue;
        comments += concat("# ", cmssw::commentMark, " ", spec.key, " = ", value, "\n");
        if (!cmssw::isImplied(spec, parameters, detector, producer) && !needsNoRemark(spec, parameters))
            result.unmatched.push_back(unmatchedText(spec, value, spec.get(base), producer));
    }

    std::string& text = result.text;
    text = concat("# Pixel tracks and vertices with cuts from TrackLens, for CMSSW ",
                  cmsswReleaseText(producer.release), " (the ", flat ? "flat" : "geometry",
                  " style).\n# Other releases may refuse this file: export it again for them.\n");
    text += commentLines(result.unmatched);
    text += concat("\nimport FWCore.ParameterSet.Config as cms\n\n"
                   "pixelTracksSoA = cms.EDProducer('",
                   producer.trackType(), "',\n", sectionText(entries, Section::Tracks, "    "),
                   "    trackQualityCuts = cms.PSet(\n", sectionText(entries, Section::QualityCuts, "        "),
                   "    ),\n");
    if (!flat)
        text += concat("    geometry = cms.PSet(\n", sectionText(entries, Section::Geometry, "        "), "    ),\n");
    text += concat(")\n\npixelVerticesSoA = cms.EDProducer('", producer.vertexType(),
                   "',\n    pixelTrackSrc = cms.InputTag('pixelTracksSoA'),\n",
                   sectionText(entries, Section::Vertices, "    "), ")\n");
    if (!comments.empty())
        text += concat(importHeading, comments);
    return result;
}

} // namespace tracklens
