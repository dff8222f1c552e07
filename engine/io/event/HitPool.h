#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Truth.h"

#include <cmath>
#include <map>

namespace tracklens {

/// The hits and truth of several events as those of one, to derive a detector from.
class HitPool {
public:
    /// Whether these hits may be of the same detector: most of those on layers that the pool has lie at the radius or
    /// at the |z| of the pool's.
    bool suits(const HitTable& table) const;
    /// `truth` may be empty.
    void add(const HitTable& table, const Truth& truth);

    const HitTable& hits() const { return m_hits; }
    const Truth& truth() const { return m_truth; }

private:
    struct Extent {
        std::uint16_t layer = 0;
        double minR = HUGE_VAL;
        double maxR = 0;
        double minZ = HUGE_VAL; ///< of |z|
        double maxZ = 0;
    };

    HitTable m_hits;
    Truth m_truth;
    std::map<LayerId, Extent> m_extents;
};

} // namespace tracklens
