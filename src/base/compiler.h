/* Hints for the hot loops. */
#ifndef FCULL_BASE_COMPILER_H
#define FCULL_BASE_COMPILER_H

/* Also for a function that only prefetches, which GCC would otherwise drop as having no effect. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

#define UNROLLED _Pragma("GCC unroll 16")

#endif
