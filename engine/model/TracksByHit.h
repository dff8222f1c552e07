#pragma once

#include "engine/model/Result.h"

#include <numeric>

namespace tracklens {

/// For each hit of an event, the tracks of a result that contain it, in ascending order.
class TracksByHit {
public:
    TracksByHit(const Result& result, std::size_t hitCount) : m_offsets(hitCount + 1) {
        for (const Track& track : result.tracks) {
            for (const Index hit : result.hitsOf(track))
                ++m_offsets[hit];
        }
        std::partial_sum(m_offsets.begin(), m_offsets.end(), m_offsets.begin());
        m_tracks.resize(m_offsets.back());
        for (auto track = static_cast<Index>(result.tracks.size()); track-- > 0;) {
            for (const Index hit : result.hitsOf(result.tracks[track]))
                m_tracks[--m_offsets[hit]] = track;
        }
    }

    std::span<const Index> operator[](Index hit) const {
        return std::span(m_tracks).subspan(m_offsets[hit], m_offsets[hit + 1] - m_offsets[hit]);
    }

private:
    std::vector<Index> m_offsets;
    std::vector<Index> m_tracks;
};

} // namespace tracklens
