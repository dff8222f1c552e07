#pragma once

#include "engine/config/ParameterTable.h"
#include "engine/io/cmssw/CmsswRelease.h"
#include "engine/model/Detector.h"

#include <filesystem>
#include <memory>

namespace tracklens {

/// CMSSW has a track producer for each kind of tracker and event.
enum class CmsswProducer : std::uint8_t {
    Phase1,
    HeavyIon, ///< on the Phase-1 detector
    Phase2,   ///< the inner tracker alone
    Phase2OT, ///< with three layers of the outer tracker
};

struct CmsswExport {
    std::string text;                   ///< a _cfi.py fragment with the track and the vertex producer
    std::vector<std::string> unmatched; ///< the cuts that CMSSW will not apply, in a line each
};

struct CmsswImport {
    Parameters parameters;
    std::vector<std::string> modules;              ///< the names of the producers that were read
    std::vector<std::string> unmatched;            ///< what the file says and TrackLens does not apply, in a line each
    std::string producer = {};                     ///< the one whose defaults fill what the file leaves out, in words
    std::shared_ptr<const Detector> detector = {}; ///< if the import chose it
};

/// Writes only parameters that the release declares.
/// What CMSSW cannot hold goes into comments, so that an import gives back the same parameters.
/// Unless one is `wanted`, the producer is the one that suits the detector and the cuts. Throws Error for one that does
/// not.
CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                        std::optional<CmsswProducer> wanted = {});
CmsswExport exportCmssw(const Parameters& parameters, const Detector& detector, CmsswStyle style);

/// A customise(process) that sets, in every such producer of a process, only what differs from `base`.
CmsswExport exportCmsswChanges(const Parameters& base, const Parameters& parameters, const Detector& detector,
                               CmsswRelease release, std::optional<CmsswProducer> wanted = {});

/// The release that is meant where none is given: 15_0, or the latest for Phase-2, whose rules only that one has.
CmsswRelease usualCmsswRelease(const Detector& detector);

/// The cuts that CMSSW applies once it is given the export.
Parameters asInCmssw(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                     std::optional<CmsswProducer> producer = {});

/// Whether this release can be given another value of the parameter.
bool hasCmsswCounterpart(const ParameterSpec& spec, const Detector& detector, CmsswRelease release);

/// Reads either style, and runs nothing. A cut that the file leaves out takes its producer's default. `module` chooses
/// among several track producers. `origin` names the text in messages. Both throw Error.
CmsswImport importCmssw(std::string_view text, const std::string& origin, const Detector& detector,
                        const std::string& module = "");
CmsswImport loadCmssw(const std::filesystem::path& file, const Detector& detector, const std::string& module = "");
/// The same for the bundled detector that the producer is made for, cms-phase1 or cms-phase2.
CmsswImport loadCmssw(const std::filesystem::path& file, const std::string& module = "");

} // namespace tracklens
