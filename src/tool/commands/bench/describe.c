/* What a reader needs to know about the machine and the scene to trust or repeat a figure. */
#include <inttypes.h>
#include <math.h>
#include <sys/utsname.h>

#include "base/parallel.h"
#include "tool/commands/bench/report.h"

/* Leaves `model` alone if the system does not say. */
static void read_cpu_model(char model[MACHINE_TEXT_SIZE])
{
    FILE *info = fopen("/proc/cpuinfo", "r");
    if (!info)
        return;
    char line[256];
    while (fgets(line, sizeof line, info)) {
        if (sscanf(line, "model name : %127[^\n]", model) == 1)
            break;
    }
    fclose(info);
}

static void describe_machine(bench_report *report)
{
    struct utsname names = {0};
    uname(&names);
    snprintf(report->system, sizeof report->system, "%.60s %.60s", names.sysname, names.machine);
    snprintf(report->cpu, sizeof report->cpu, "%.60s", names.machine);
    read_cpu_model(report->cpu);
    text_make_printable(report->cpu);
#ifdef __clang__
    report->compiler = __VERSION__;
#else
    report->compiler = "GCC " __VERSION__;
#endif
    report->cores = usable_cores();
}

/* Saved baselines hold these digests, so what goes into them must never change. */
static uint64_t digest_with(uint64_t digest, const void *data, size_t size)
{
    return digest * 0x100000001B3U + text_hash((fcull_text){data, size});
}

static uint64_t digest_with_object(uint64_t digest, const fcull_object *object)
{
    enum { ALWAYS_VISIBLE = 8, EMPTY = 16 };
    const fcull_bounds *b = &object->bounds;
    const unsigned kind =
        b->parts | (object->always_visible ? ALWAYS_VISIBLE : 0) | (object->empty ? EMPTY : 0);
    const double rules[] = {kind, object->padding + object->added_padding, object->layers,
                            object->min_distance, object->max_distance};
    digest = digest_with(digest, rules, sizeof rules);
    if (kind & FCULL_BOX) {
        const double box[] = {b->min[0], b->min[1], b->min[2], b->max[0], b->max[1], b->max[2]};
        digest = digest_with(digest, box, sizeof box);
    }
    if (kind & FCULL_SPHERE) {
        const double ball[] = {b->center[0], b->center[1], b->center[2], b->radius};
        digest = digest_with(digest, ball, sizeof ball);
    }
    if (kind & FCULL_TRANSFORM) {
        double columns[4][3];
        for (size_t column = 0; column < 4; column++)
            memcpy(columns[column], &b->transform[4 * column], sizeof columns[column]);
        digest = digest_with(digest, columns, sizeof columns);
    }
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

static void name_scene(char name[SCENE_NAME_SIZE], const char *const *paths, size_t count)
{
    name[0] = '\0';
    for (size_t i = 0; i < count; i++) {
        const char *slash = strrchr(paths[i], '/');
        const char *file = slash ? slash + 1 : paths[i];
        if (strcmp(paths[i], "-") == 0)
            file = "standard input";
        const size_t length = strlen(name);
        snprintf(name + length, SCENE_NAME_SIZE - length, "%s%s", i ? " + " : "", file);
    }
    text_make_printable(name);
}

void bench_describe(bench_report *report, const selection *chosen, const char *const *paths,
                    size_t path_count)
{
    describe_machine(report);
    name_scene(report->scene_name, paths, path_count);
    uint64_t digest = 0;
    for (size_t i = 0; i < fcull_object_count(chosen->scene); i++) {
        fcull_object object;
        fcull_scene_get_object(chosen->scene, i, &object);
        digest = digest_with_object(digest, &object);
    }
    for (size_t i = 0; i < chosen->count; i++) {
        fcull_frustum frustum;
        selection_frustum(chosen, i, &frustum);
        digest = digest_with_frustum(digest, &frustum);
    }
    snprintf(report->scene_digest, sizeof report->scene_digest, "%016" PRIx64, digest);
}
