#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tracklens {

struct Counters {
    std::uint64_t nEvents = 0;
    std::uint64_t nHits = 0;
    std::uint64_t nCells = 0;
    std::uint64_t nTuples = 0;
    std::uint64_t nFitTracks = 0;
    std::uint64_t nLooseTracks = 0;
    std::uint64_t nGoodTracks = 0;
    std::uint64_t nUsedHits = 0;
    std::uint64_t nDupHits = 0;
    std::uint64_t nKilledCells = 0;
    std::uint64_t nEmptyCells = 0;
    std::uint64_t nZeroTrackCells = 0;
    std::uint64_t nFishCells = 0;

    Counters& operator+=(const Counters& other);
    bool operator==(const Counters&) const = default;
};

struct CounterSpec {
    std::string_view name;
    std::uint64_t Counters::* member;
    std::string_view help;
};

inline constexpr std::array counterTable{
    CounterSpec{"nEvents", &Counters::nEvents, "Events"},
    CounterSpec{"nHits", &Counters::nHits, "Hits on the reconstructed layers"},
    CounterSpec{"nCells", &Counters::nCells, "Cells"},
    CounterSpec{"nTuples", &Counters::nTuples, "N-tuplets, before any cleaning"},
    CounterSpec{"nFitTracks", &Counters::nFitTracks, "N-tuplets left by the early duplicate removal"},
    CounterSpec{"nLooseTracks", &Counters::nLooseTracks, "Tracks that are loose or better"},
    CounterSpec{"nGoodTracks", &Counters::nGoodTracks, "Tracks that are strict or better"},
    CounterSpec{"nUsedHits", &Counters::nUsedHits, "Hits on at least one n-tuplet"},
    CounterSpec{"nDupHits", &Counters::nDupHits, "Hits on at least two n-tuplets"},
    CounterSpec{"nKilledCells", &Counters::nKilledCells, "Cells killed by a fishbone"},
    CounterSpec{"nEmptyCells", &Counters::nEmptyCells, "Cells linked to no other cell"},
    CounterSpec{"nZeroTrackCells", &Counters::nZeroTrackCells, "Cells with neither hit on an n-tuplet"},
    CounterSpec{"nFishCells", &Counters::nFishCells, "Live cells that carry a fishbone hit"},
};

inline Counters& Counters::operator+=(const Counters& other) {
    for (const CounterSpec& counter : counterTable)
        this->*counter.member += other.*counter.member;
    return *this;
}

} // namespace tracklens
