#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Event.h"

namespace tracklens::test {

/// A wedge in φ of a generated CMS Phase-2 event at pile-up 150: as crowded as a whole one, but quick.
std::shared_ptr<const Event> phase2Wedge();

/// A bundled preset for it, with some KEY=VALUE changes.
Settings phase2Settings(const std::vector<std::string>& assignments = {},
                        const std::string& preset = "cms-phase2-trigger");

} // namespace tracklens::test
