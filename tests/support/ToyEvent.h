#pragma once

#include "engine/model/Event.h"
#include "engine/model/Helix.h"

namespace tracklens::test {

/// A helix in the CMS field, with q/pT in 1/GeV.
Helix makeHelix(float qOverPt, float phi, float cotTheta, float zip = 0, float tip = 0);

/// Builds an event of exact hits on ideal cylinders and disks of the CMS detector.
class ToyEvent {
public:
    ToyEvent();

    /// Where `helix` crosses `layer`, or a surface `further` cm beyond it.
    static Vector3 crossing(const Helix& helix, Index layer, double further = 0);

    Hit& addHit(Index layer, const Vector3& position, Index module = 1);
    void addTrack(const Helix& helix, const std::vector<Index>& layers = {0, 1, 2, 3});

    std::pmr::vector<Hit>& hits() { return m_event.hits; }
    std::shared_ptr<const Event> event() const;

private:
    Event m_event;
};

} // namespace tracklens::test
