#pragma once

#include "engine/backend/IndexLists.h" // release 0.1 declared its functions here
#include "engine/backend/Unroll.h"

#ifdef __CUDA_ARCH__
#include "engine/backend/CudaTeam.cuh"
#else
#include "engine/backend/CpuTeam.h"
#endif

namespace tracklens {

#ifdef __CUDA_ARCH__
template <Index Width>
using BackendTeam = CudaTeam<Width>;
#else
template <Index Width>
using BackendTeam = CpuTeam<Width>;
#endif

/// The threads that work on one item and take the same branches. Each back end supplies:
///
///   members, member()          their number, and this thread's place among them
///   maskOf(first, end, test)   bit k tells whether element first + k, before `end`, passes `test` (see Lanes.h)
///
/// and for a Warp or a Crew:
///
///   synchronise()              lets the members read what the others have written
///   leastOfMembers(own)        the least of the numbers, or of each of the two, that the members give; a Crew also
///                              synchronises
///
/// A Warp also has sum<Size>(first, end, add): one member calls add(i, sums) for each i, the same one whenever `first`
/// is the same. A Crew has scratchpad<T>(): a T in memory that is quick to share, or null on the CPU.
template <Index Width>
class Team : public BackendTeam<Width> {
public:
    static constexpr Index width = Width;

    TL_HOST_DEVICE static bool leads() { return Team::member() == 0; }

    /// Every member calls visit(i) for each i from `first` to before `end` that passes `test`.
    template <class Test, class Visit>
    TL_HOST_DEVICE static void forEachPassing(Index first, Index end, const Test& test, const Visit& visit) {
        for (; first < end; first += maskBits)
            forEachBit(Team::maskOf(first, end, test), first, visit);
    }

    /// One member calls visit(i) for each i, the same one whenever `first` is the same.
    template <class Visit>
    TL_HOST_DEVICE static void share(Index first, Index end, const Visit& visit) {
        TL_UNROLL_ON_GPU(1)
        for (Index i = first + Team::member(); i < end; i += Team::members)
            visit(i);
    }

    /// All members of one warp call visit(i) for each i.
    template <class Visit>
    TL_HOST_DEVICE static void shareAmongWarps(Index first, Index end, const Visit& visit) {
        TL_UNROLL_ON_GPU(1)
        for (Index i = first + Team::member() / 32; i < end; i += (Team::members + 31) / 32)
            visit(i);
    }

    /// The least valueOf(i); one member asks about each i.
    template <class ValueOf>
    TL_HOST_DEVICE static std::uint64_t least(Index first, Index end, const ValueOf& valueOf) {
        std::uint64_t found = ~std::uint64_t{0};
        share(first, end, [&](Index i) { found = lesser(found, valueOf(i)); });
        return Team::leastOfMembers(found);
    }
};

using Solo = Team<1>;
using Warp = Team<32>;
using Crew = Team<512>; ///< a whole thread block of the GPU

/// The width of the teams that run a step: its `teamWidth`, or 1.
template <class Step>
TL_HOST_DEVICE constexpr Index teamWidthOf() {
    if constexpr (requires { Step::teamWidth; })
        return Step::teamWidth;
    else
        return 1;
}

} // namespace tracklens
