#include "tests/support/Phase2Event.h"

#include "engine/io/DetectorFile.h"
#include "engine/simulation/Generator.h"
#include "tests/support/TestCuts.h"

#include <cmath>

namespace tracklens::test {

std::shared_ptr<const Event> phase2Wedge() {
    static const std::shared_ptr<const Event> wedge = [] {
        const auto whole = Generator(loadDetector("cms-phase2"), {.pileUp = 150}).generate();
        auto event = std::make_shared<Event>(*whole);
        event->hits.clear();
        event->hitIds.clear();
        event->truth.particleOfHit.clear();
        for (std::size_t k = 0; k < whole->hits.size(); ++k) {
            const Vector3& at = whole->hits[k].position;
            if (std::abs(std::atan2(at.y, at.x)) > 0.3F)
                continue;
            event->hits.push_back(whole->hits[k]);
            event->hitIds.push_back(whole->hitIds[k]);
            event->truth.particleOfHit.push_back(whole->truth.particleOfHit[k]);
        }
        return event;
    }();
    return wedge;
}

Settings phase2Settings(const std::vector<std::string>& assignments, const std::string& preset) {
    return presetSettings(preset, assignments, *loadDetector("cms-phase2"));
}

} // namespace tracklens::test
