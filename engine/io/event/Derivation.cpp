#include "engine/io/event/Derivation.h"

namespace tracklens {

DerivedDetector deriveDetector(const std::string&, const HitTable& hits, const Truth&, std::optional<double>) {
    failIn(hits.origin, "the hits fit none of the bundled detectors; name a detector file with --detector");
}

} // namespace tracklens
