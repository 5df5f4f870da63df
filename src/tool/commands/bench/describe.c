/* What a reader needs to know about the machine and the scene to trust or repeat a figure. */
#include <inttypes.h>
#include <sys/utsname.h>

#include "base/parallel.h"
#include "cull/isa.h"
#include "tool/commands/bench/report.h"

static void describe_machine(bench_report *report)
{
    struct utsname names = {0};
    uname(&names);
    snprintf(report->system, sizeof report->system, "%.60s %.60s", names.sysname, names.machine);
    snprintf(report->cpu, sizeof report->cpu, "%.60s", names.machine);
    FILE *info = fopen("/proc/cpuinfo", "r");
    char line[256];
    while (info && fgets(line, sizeof line, info) &&
           sscanf(line, "model name : %127[^\n]", report->cpu) != 1)
        continue;
    if (info)
        fclose(info);
    text_make_printable(report->cpu);
#ifdef __clang__
    report->compiler = __VERSION__;
#else
    report->compiler = "GCC " __VERSION__;
#endif
    report->cores = usable_cores();
}

static uint64_t digest_with(uint64_t digest, const void *data, size_t size)
{
    return digest * 0x100000001B3U + text_hash((fcull_text){data, size});
}

static uint64_t digest_with_object(uint64_t digest, const object_table *objects, size_t i)
{
    const unsigned kind = objects->kind[i] & ~(unsigned)OBJECT_INTEGER_ID;
    const double rules[] = {kind, object_padding(objects, i), object_layers(objects, i),
                            object_min_distance(objects, i), object_max_distance(objects, i)};
    digest = digest_with(digest, rules, sizeof rules);
    if (kind & OBJECT_BOX)
        digest = digest_with(digest, &objects->box[i], sizeof objects->box[i]);
    if (kind & OBJECT_SPHERE)
        digest = digest_with(digest, &objects->sphere[i], sizeof objects->sphere[i]);
    if (kind & OBJECT_TRANSFORM)
        digest = digest_with(digest, &objects->transform[i], sizeof objects->transform[i]);
    return digest;
}

/* Planes count to five digits, so that a baseline outlives a change in their rounding. */
static uint64_t digest_with_frustum(uint64_t digest, const fcull_frustum *frustum)
{
    char text[128];
    for (const fcull_plane *p = frustum->planes; p < frustum->planes + frustum->plane_count; p++) {
        const bool through_origin = fabs(p->offset) <= p->tolerance;
        snprintf(text, sizeof text, "%ld %ld %ld %.5g", lrint(p->normal[0] * 1e5),
                 lrint(p->normal[1] * 1e5), lrint(p->normal[2] * 1e5),
                 through_origin ? 0 : p->offset);
        digest = digest_with(digest, text, strlen(text));
    }
    snprintf(text, sizeof text, "%" PRIu32 " %.5g", frustum->layers, frustum->max_distance);
    return digest_with(digest, text, strlen(text));
}

void bench_describe(bench_report *report, const selection *chosen, const bench_options *options)
{
    describe_machine(report);
    fcull_error ignored; /* the name has been checked */
    report->isa = isa_named(options->isa, &ignored)->name;
    report->threads = options->threads;
    uint64_t digest = 0;
    for (size_t i = 0; i < chosen->scene->objects.count; i++)
        digest = digest_with_object(digest, &chosen->scene->objects, i);
    for (size_t i = 0; i < chosen->count; i++) {
        fcull_frustum frustum;
        selection_frustum(chosen, i, &frustum);
        digest = digest_with_frustum(digest, &frustum);
    }
    snprintf(report->scene_digest, sizeof report->scene_digest, "%016" PRIx64, digest);
}
