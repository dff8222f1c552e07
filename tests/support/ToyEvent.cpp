#include "tests/support/ToyEvent.h"

#include "engine/io/DetectorFile.h"

#include <array>
#include <numeric>

namespace tracklens::test {

Helix makeHelix(float qOverPt, float phi, float cotTheta, float zip, float tip) {
    return {phi, tip, qOverPt, cotTheta, zip, static_cast<float>(gevPerTeslaCm * 3.8 * qOverPt)};
}

ToyEvent::ToyEvent() {
    m_event.name = "toy";
    m_event.detector = loadDetector("cms-phase1");
}

Vector3 ToyEvent::crossing(const Helix& helix, Index layer, double further) {
    constexpr std::array radii{2.9, 6.8, 10.9, 16.0};
    constexpr std::array diskZ{32.5, 40.0, 48.5};
    if (layer >= radii.size()) {
        const double z = (diskZ[(layer - 4) % 3] + further) * (layer < 7 ? 1 : -1);
        return helix.positionAt((z - helix.zip) / helix.cotTheta);
    }
    const double k = helix.curvature;
    const double r = radii[layer] + further;
    const double chord = std::sqrt((r * r - helix.tip * helix.tip) / (1 + k * helix.tip));
    return helix.positionAt(k == 0 ? chord : 2 * std::asin(k * chord / 2) / k);
}

Hit& ToyEvent::addHit(Index layer, const Vector3& position, Index module) {
    return m_event.hits.emplace_back(
        Hit{position, 0.001F, 0.002F, module, noIndex, static_cast<std::uint16_t>(layer), 0});
}

void ToyEvent::addTrack(const Helix& helix, const std::vector<Index>& layers) {
    for (const Index layer : layers)
        addHit(layer, crossing(helix, layer));
}

std::shared_ptr<const Event> ToyEvent::event() const {
    auto event = std::make_shared<Event>(m_event);
    event->hitIds.resize(event->hits.size());
    std::iota(event->hitIds.begin(), event->hitIds.end(), 1);
    return event;
}

} // namespace tracklens::test
