#pragma once

// Marks arithmetic that is written once and compiled for both the CPU and the GPU.
#ifdef __CUDACC__
#define DIPTYCH_PORTABLE __host__ __device__ __forceinline__
#define DIPTYCH_PORTABLE_RARE inline __host__ __device__ __noinline__
#else
#define DIPTYCH_PORTABLE inline
#define DIPTYCH_PORTABLE_RARE inline __attribute__((noinline))
#endif

// Unrolling keeps small arrays in a GPU's registers; the CPU's compiler vectorises the same loop instead.
#ifdef __CUDA_ARCH__
#define DIPTYCH_UNROLL _Pragma("unroll")
#define DIPTYCH_ROLLED _Pragma("unroll 1")
#else
#define DIPTYCH_UNROLL
#define DIPTYCH_ROLLED
#endif

// Compiles a CPU loop, and all that it calls, with and without AVX2 and FMA; the loader picks one.
// Clang cannot clone templates, and ThreadSanitizer cannot run the loader's choice.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define DIPTYCH_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define DIPTYCH_VECTORISED
#endif
