#pragma once

// Relaxed atomic operations on plain memory. The end of a step orders them before the next.

#include "engine/model/Portable.h"

#include <type_traits>
#include <utility>

namespace tracklens {

#ifdef __CUDACC__
template <class T>
__device__ auto* cudaWord(T& value) {
    return reinterpret_cast<std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>*>(&value);
}
#endif

/// Set while this thread of the CPU is the only one at a step. It then needs no locked instructions.
inline constinit thread_local bool worksAlone = false;

template <class T>
TL_HOST_DEVICE T loadShared(const T& value) {
#ifdef __CUDA_ARCH__
    return *static_cast<const volatile T*>(&value);
#else
    return __atomic_load_n(&value, __ATOMIC_RELAXED);
#endif
}

/// For a place to which several threads may write the same value.
template <class T>
TL_HOST_DEVICE void storeShared(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
    target = value;
#else
    __atomic_store_n(&target, value, __ATOMIC_RELAXED);
#endif
}

// These return the earlier value.

template <class T>
TL_HOST_DEVICE T fetchAdd(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
    return atomicAdd(cudaWord(target), value);
#else
    if (worksAlone)
        return std::exchange(target, target + value);
    return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
#endif
}

template <class T>
TL_HOST_DEVICE T exchangeShared(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
    return atomicExch(cudaWord(target), value);
#else
    return worksAlone ? std::exchange(target, value) : __atomic_exchange_n(&target, value, __ATOMIC_RELAXED);
#endif
}

template <class T>
TL_HOST_DEVICE T fetchMin(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
    return atomicMin(cudaWord(target), value);
#else
    if (worksAlone)
        return std::exchange(target, value < target ? value : target);
    T seen = loadShared(target);
    while (value < seen &&
           !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return seen;
#endif
}

/// Adds 1 to a count of which only none, one and many matter.
TL_HOST_DEVICE inline void countToMany(Index& count) {
#ifndef __CUDA_ARCH__
    if (loadShared(count) > 1)
        return;
#endif
    fetchAdd(count, 1);
}

} // namespace tracklens
