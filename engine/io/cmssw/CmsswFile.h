#pragma once

#include "engine/config/ParameterTable.h"
#include "engine/io/cmssw/CmsswRelease.h"
#include "engine/model/Detector.h"

#include <filesystem>

namespace tracklens {

struct CmsswExport {
    std::string text;                   ///< a _cfi.py fragment with the track and the vertex producer
    std::vector<std::string> unmatched; ///< the cuts that CMSSW will not apply, in a line each
};

struct CmsswImport {
    Parameters parameters;
    std::vector<std::string> modules;   ///< the names of the producers that were read
    std::vector<std::string> unmatched; ///< what the file says and TrackLens does not apply, in a line each
    std::string producer = {};          ///< the one whose defaults fill what the file leaves out, in words
};

/// Writes only parameters that the release declares.
/// What CMSSW cannot hold goes into comments, so that an import gives back the same parameters.
CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release);
CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswStyle style);

/// A customise(process) that sets, in every such producer of a process, only what differs from `base`.
CmsswExport exportCmsswChanges(const Parameters& base, const Parameters& parameters, const Detector& detector,
                               CmsswRelease release);

/// The cuts that CMSSW applies once it is given the export.
Parameters asInCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release);

/// Whether this release can be given another value of the parameter.
bool hasCmsswCounterpart(const ParameterSpec& spec, const Detector& detector, CmsswRelease release);

/// Reads either style, and runs nothing. A cut that the file leaves out takes its producer's default. `module` chooses
/// among several track producers. `origin` names the text in messages. Both throw Error.
CmsswImport importCmssw(std::string_view text, const std::string& origin, const Detector& detector,
                        const std::string& module = "");
CmsswImport loadCmssw(const std::filesystem::path& file, const Detector& detector, const std::string& module = "");

} // namespace tracklens
