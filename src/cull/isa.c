#include "cull/isa.h"

#include <strings.h>

#include "base/choice.h"

/* These match the flags that the Makefile gives each kernel. */
#ifdef __x86_64__
static bool cpu_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

static bool cpu_has_avx512(void)
{
    return cpu_has_avx2() && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw");
}
#define ON_X86(...) __VA_ARGS__
#else
#define ON_X86(...) NULL, NULL
#endif

#ifdef __aarch64__
#define ON_ARM(...) __VA_ARGS__
#else
#define ON_ARM(...) NULL, NULL
#endif

const instruction_set ISAS[ISA_COUNT] = {
    {"avx512", ON_X86(kernel_avx512, cpu_has_avx512)},
    {"avx2", ON_X86(kernel_avx2, cpu_has_avx2)},
    {"sse2", ON_X86(kernel_sse2, NULL)},
    {"neon", ON_ARM(kernel_neon, NULL)},
    {"portable", kernel_portable, NULL},
};

bool isa_is_usable(const instruction_set *isa)
{
    return isa->query && (!isa->cpu_has_it || isa->cpu_has_it());
}

const instruction_set *isa_named(const char *name, fcull_error *error)
{
    int chosen = 0;
    if (!name || strcasecmp(name, "auto") == 0) {
        while (chosen + 1 < ISA_COUNT && !isa_is_usable(&ISAS[chosen]))
            chosen++;
        return &ISAS[chosen];
    }
    chosen = CHOOSE("instruction set", name, ISAS, error);
    if (chosen < 0)
        return NULL;
    if (isa_is_usable(&ISAS[chosen]))
        return &ISAS[chosen];
    (void)fail(error, "this CPU lacks the instruction set %s", ISAS[chosen].name);
    return NULL;
}
