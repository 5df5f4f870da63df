#include "cull/kernel/kernel.h"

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

/* Fastest first. */
static const instruction_set ISAS[] = {
    {"avx512", ON_X86(kernel_avx512, cpu_has_avx512)},
    {"avx2", ON_X86(kernel_avx2, cpu_has_avx2)},
    {"sse2", ON_X86(kernel_sse2, NULL)},
    {"neon", ON_ARM(kernel_neon, NULL)},
    {"portable", kernel_portable, NULL},
};

static bool isa_is_usable(const instruction_set *isa)
{
    return isa->query && (!isa->cpu_has_it || isa->cpu_has_it());
}

const char *fcull_isa_name(size_t i)
{
    return i < COUNT_OF(ISAS) ? ISAS[i].name : NULL;
}

const instruction_set *isa_named(const char *name, fcull_error *error)
{
    if (means_auto(name)) {
        const instruction_set *fastest = ISAS;
        while (!isa_is_usable(fastest)) /* the last is usable everywhere */
            fastest++;
        return fastest;
    }
    const int chosen = CHOOSE("instruction set", name, ISAS, error);
    if (chosen < 0)
        return NULL;
    if (isa_is_usable(&ISAS[chosen]))
        return &ISAS[chosen];
    (void)fail(error, "this CPU lacks the instruction set %s", ISAS[chosen].name);
    return NULL;
}

const char *fcull_isa_find(const char *name, fcull_error *error)
{
    const instruction_set *isa = isa_named(name, error);
    return isa ? isa->name : NULL;
}
