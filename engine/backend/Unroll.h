// Hints to unroll the loop that follows. Unrolling lets loads overlap, but a GPU that runs code only a few times mostly
// waits for the code itself.
//
//   TL_UNROLL                  fully on the GPU, and four times on the CPU
//   TL_UNROLL_ON_GPU(rounds)   so many times on the GPU, where 1 forbids it; the CPU's compiler chooses
#pragma once

#ifdef __CUDA_ARCH__
#define TL_PRAGMA(text) _Pragma(#text)
#define TL_UNROLL _Pragma("unroll")
#define TL_UNROLL_ON_GPU(rounds) TL_PRAGMA(unroll rounds)
#elif defined(__CUDACC__)
#define TL_UNROLL
#define TL_UNROLL_ON_GPU(rounds)
#else
#define TL_UNROLL _Pragma("GCC unroll 4")
#define TL_UNROLL_ON_GPU(rounds)
#endif
