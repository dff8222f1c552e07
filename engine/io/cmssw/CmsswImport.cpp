#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/InputFile.h"
#include "engine/io/cmssw/Importer.h"
#include "engine/io/cmssw/PythonModules.h"
#include "engine/io/text/FileError.h"

#include <algorithm>

namespace tracklens {
namespace {

using cmssw::hasType;
using python::Value;

/// Room for a whole trigger menu.
constexpr std::size_t maxFileBytes = std::size_t{16} << 20;

/// The cases of a SwitchProducer are named LABEL@CASE.
std::string labelOf(const std::string& name) {
    return name.substr(0, name.find('@'));
}

bool isNamed(const Value& module, const std::string& name) {
    return module.key == name || labelOf(module.key) == name;
}

/// A clone of something from another file is told by the parameters that it sets.
bool isTrackProducer(const Value& module) {
    return hasType(module, "cahitntupletcuda") || hasType(module, "cahitntupletalpaka") ||
           cmssw::setsAnyOf(module, {"trackQualityCuts", "minHitsPerNtuplet", "hardCurvCut", "CAThetaCutBarrel",
                                     "CAThetaCutForward", "dcaCutInnerTriplet", "dcaCutOuterTriplet"});
}

bool isVertexProducer(const Value& module) {
    return hasType(module, "pixelvertexproducercuda") || hasType(module, "pixelvertexproduceralpaka") ||
           (module.find("errmax") && module.find("eps"));
}

/// The one named `wanted`, else the first whose name does not mark it as private. The others are listed.
const Value* choose(const std::vector<Value>& modules, bool (*fits)(const Value&), const std::string& wanted,
                    CmsswImport& result) {
    const auto rank = [&](const Value& module) {
        return !fits(module) ? 4 : isNamed(module, wanted) ? 0 : module.text.empty() ? 3 : module.key[0] == '_' ? 2 : 1;
    };
    const auto best = std::ranges::min_element(modules, {}, rank);
    if (best == modules.end() || !fits(*best))
        return nullptr;
    result.modules.push_back(best->key);
    for (const Value& module : modules) {
        if (&module != &*best && rank(module) <= 2)
            result.unmatched.push_back(concat("line ", module.line, ": ", excerpt(module.key), " is not read; only ",
                                              excerpt(best->key), " is"));
    }
    return &*best;
}

/// An export that names no release has comments that count from the defaults of the flat style.
bool isExportWithoutRelease(const python::Source& source) {
    return !source.comments.empty() &&
           source.comments[0].text.find("TrackLens, in the geometry style.") != std::string_view::npos;
}

void readComments(const python::Source& source, const std::string& origin, Parameters& parameters) {
    for (const python::Token& comment : source.comments) {
        const std::string_view text = withoutPadding(comment.text);
        try {
            if (text.starts_with(cmssw::commentMark))
                applyAssignment(parameters, text.substr(cmssw::commentMark.size()));
        } catch (const Error& error) {
            failAt(origin, comment.line, error.what());
        }
    }
}

/// By its type, or by its label if that is all there is.
bool isForPhase2(const Value& module) {
    return hasType(module, "phase2") ||
           (!hasType(module, "cahitntuplet") && lowerCased(module.key).find("phase2") != std::string::npos);
}

/// `given` may be null.
CmsswImport importFor(std::string_view text, const std::string& origin, const Detector* given,
                      const std::string& module) {
    const python::Source source = python::tokenize(text, origin);
    const python::Configuration configuration = python::readModules(source, origin);
    CmsswImport result;
    const Value* tracks = choose(configuration.modules, isTrackProducer, module, result);
    const Value* vertices = choose(configuration.modules, isVertexProducer, "", result);
    if (!tracks && !vertices)
        failIn(origin, "the file defines no CAHitNtuplet producer and no pixel vertex producer. If it takes them from "
                       "other files, import the output of edmConfigDump");
    if (!module.empty() && (!tracks || !isNamed(*tracks, module)))
        failIn(origin, "the file defines no track producer named ", excerpt(module),
               tracks ? "; the first is " + excerpt(tracks->key) : "");

    if (!given)
        result.detector = loadDetector(isForPhase2(tracks ? *tracks : *vertices) ? "cms-phase2" : "cms-phase1");
    const Detector& detector = given ? *given : *result.detector;
    cmssw::Producer producer;
    if (tracks && !isExportWithoutRelease(source))
        producer = cmssw::Producer::of(*tracks, detector);
    else if (cmssw::isPhase2Detector(detector))
        producer = {cmsswReleases.back(), CmsswProducer::Phase2OT};
    result.parameters = producer.defaults(detector);
    result.producer = producer.text();
    readComments(source, origin, result.parameters);
    cmssw::Importer importer(result, detector, origin);
    if (tracks)
        importer.readTracks(*tracks);
    if (vertices)
        importer.readVertices(*vertices);
    for (const python::SkippedStatement& statement : configuration.skipped) {
        if (std::ranges::find_first_of(statement.modules, result.modules, {}, {}, labelOf) != statement.modules.end())
            result.unmatched.push_back(concat("line ", statement.line, ": ", excerpt(statement.text),
                                              " is not applied, since the file is not run"));
    }
    try {
        validate(result.parameters, detector); // the comments may hold half a selector
    } catch (const Error& error) {
        failIn(origin, error.what());
    }
    return result;
}

} // namespace

CmsswImport importCmssw(std::string_view text, const std::string& origin, const Detector& detector,
                        const std::string& module) {
    return importFor(text, origin, &detector, module);
}

CmsswImport loadCmssw(const std::filesystem::path& file, const std::string& module) {
    return importFor(readText({file}, maxFileBytes), file.string(), nullptr, module);
}

CmsswImport loadCmssw(const std::filesystem::path& file, const Detector& detector, const std::string& module) {
    return importCmssw(readText({file}, maxFileBytes), file.string(), detector, module);
}

} // namespace tracklens
