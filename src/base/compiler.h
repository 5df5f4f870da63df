/* Hints for the hot loops. */
#ifndef FCULL_BASE_COMPILER_H
#define FCULL_BASE_COMPILER_H

/* Also for a function that only prefetches, which GCC would otherwise drop as having no effect. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* For a second copy of a loop that the compiler vectorises, to be called if CPU_HAS_WIDE_VECTORS.
 * Both copies round alike, since neither fuses a multiply with an add. */
#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target("avx2"), flatten))
#define CPU_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define WITH_WIDE_VECTORS
#define CPU_HAS_WIDE_VECTORS 0
#endif

#define UNROLLED _Pragma("GCC unroll 16")

#endif
