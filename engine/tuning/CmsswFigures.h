#pragma once

#include "engine/io/cmssw/CmsswFile.h"
#include "engine/tuning/TrialRunner.h"

namespace tracklens {

/// What the testbed's cuts give on its events, and what is left of that with only the cuts that this release can take,
/// in a line each. Both come from our engine. Throws Error or Cancelled.
std::vector<std::string> cmsswFigureLines(const Testbed& testbed, CmsswRelease release,
                                          const std::stop_token& stop = {}, std::optional<CmsswProducer> producer = {});

/// The lines as Python comments.
std::string asComments(const std::vector<std::string>& lines);

} // namespace tracklens
