/* The kernel is compiled once for each instruction set, and one is chosen at run time. */
#ifndef FCULL_CULL_ISA_H
#define FCULL_CULL_ISA_H

#include "cull/index/index.h"

/* Queries the positions before `index->filtered`, writing to `scratch->visible`. */
typedef fcull_visible kernel(const fcull_index *index, const fcull_frustum *frustum,
                             fcull_scratch *scratch);

kernel kernel_avx512, kernel_avx2, kernel_sse2, kernel_neon, kernel_portable;

struct instruction_set {
    const char *name;
    kernel *query; /* NULL if it belongs to another architecture */
    bool (*cpu_has_it)(void);
};

enum { ISA_COUNT = 5 };
extern const instruction_set ISAS[ISA_COUNT]; /* fastest first */

bool isa_is_usable(const instruction_set *isa);

/* "auto" or NULL gives the fastest. Fails for one that this CPU lacks. */
const instruction_set *isa_named(const char *name, fcull_error *error);

#endif
