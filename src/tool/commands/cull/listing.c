/* Runs the batch for `cull`. Each result becomes a record: its objects are turned into assets or
 * resources, or inverted, if that was asked for, and the format prints them. */
#include "tool/commands/cull/listing.h"

#include "base/bitset.h"
#include "base/counting_sort.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "tool/analysis/partition.h"
#include "tool/commands/cull/ranges.h"
#include "tool/commands/cull/resources.h"
#include "tool/print/sinks.h"

/* One worker's memory for records that are not simply its list of objects. */
typedef struct {
    bitset set;
    uint32_t *list;
} member_space;

typedef struct {
    const selection *chosen;
    const listing_options *options;
    partition assets, groups; /* each is empty unless it is needed */
    string_list names;        /* of what is listed, ids or assets; borrowed */
    uint64_t *hashes;         /* of those names, if the format has digests */
    resource_lister resources;
    uint64_t *column_values;
    listing_column column;
    uint32_t *grouped_cameras;
    size_t *group_starts;
    member_space *spaces;
    unsigned space_count;
    range_printer *ranges;
    draw_lists draws; /* empty unless the format has draws */
} listing;

static bool remaps_members(const listing *job)
{
    return job->assets.class_of || job->options->resources || job->options->invert;
}

static void remap_members(const listing *job, member_space *space, listing_record *record)
{
    if (job->options->resources)
        resources_mark(&job->resources, record->members, record->count, job->options->invert,
                       &space->set);
    else
        bitset_add_all(&space->set, record->members, record->count, job->assets.class_of);
    if (job->options->invert)
        bitset_invert(&space->set);
    record->members = space->list;
    record->count = bitset_drain(&space->set, space->list);
    for (size_t i = 0; job->hashes && i < record->count; i++)
        record->digest += job->hashes[record->members[i]];
}

static const listing_column *column_of(const listing *job)
{
    return job->column.values ? &job->column : NULL;
}

static bool write_record(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    const listing *job = context;
    listing_record record = {.number = result->number,
                             .members = result->visible.objects,
                             .count = result->visible.count,
                             .names = &job->names,
                             .column = column_of(job),
                             .line_end = job->options->nul_lines ? '\0' : '\n'};
    if (job->groups.class_of)
        record.name = string_at(&job->groups.classes.list, result->number);
    else
        record.name = selection_name(job->chosen, result->number);
    if (remaps_members(job))
        remap_members(job, &job->spaces[result->worker], &record);
    else
        record.digest = result->sum;
    if (job->draws.lists)
        record.draws = &job->draws.lists[result->worker];
    job->options->format->write_record(result->output, &record);
    return true;
}

/* Puts the batch's cameras into groups, if the format or the options merge them. */
static bool plan_groups(listing *job, fcull_batch *batch, fcull_error *error)
{
    const selection *chosen = job->chosen;
    const bool all_in_one = job->options->format->traits & FORMAT_MERGES_CAMERAS;
    const bool has_ranges = job->options->format->traits & FORMAT_HAS_RANGES;
    if (has_ranges || (!all_in_one && !job->options->groups))
        return true;
    if (!all_in_one && !partition_groups(&job->groups, chosen, error))
        return false;
    batch->group_count = all_in_one ? min_size(chosen->count, 1) : job->groups.classes.list.count;
    job->group_starts = allocate_zeroed(batch->group_count + 1, sizeof *job->group_starts);
    job->grouped_cameras = allocate(chosen->count, sizeof *job->grouped_cameras);
    if (!job->group_starts || !job->grouped_cameras)
        return fail_memory(error);
    batch->group_starts = job->group_starts;
    if (all_in_one) {
        job->group_starts[batch->group_count] = chosen->count;
        return true;
    }
    counting_sort(job->groups.class_of, chosen->cameras, chosen->count, batch->group_count,
                  job->grouped_cameras, job->group_starts);
    batch->cameras = job->grouped_cameras;
    return true;
}

static void hash_names(void *context, size_t begin, size_t end)
{
    const listing *job = context;
    for (size_t i = begin; i < end; i++)
        job->hashes[i] = text_hash(string_at(&job->names, i));
}

static bool plan_names(listing *job, fcull_error *error)
{
    enum { NAMES_PER_TASK = 1 << 16 };
    const fcull_scene *scene = job->chosen->scene;
    job->names = scene_id_list(scene);
    if (job->options->assets && fcull_scene_describe(scene).has_assets) {
        if (!partition_assets(&job->assets, scene, error))
            return false;
        job->names = job->assets.classes.list;
    }
    if (job->options->resources) {
        if (!resource_lister_make(&job->resources, scene, job->options->resource_kind, error))
            return false;
        job->names = job->resources.names;
    }
    if (!(job->options->format->traits & FORMAT_HAS_DIGESTS))
        return true;
    job->hashes = allocate(job->names.count, sizeof *job->hashes);
    if (!job->hashes)
        return fail_memory(error);
    parallel_for(job->options->threads, job->names.count, NAMES_PER_TASK, hash_names, job);
    return true;
}

static uint64_t column_value(const listing *job, size_t member)
{
    const fcull_scene *scene = job->chosen->scene;
    if (job->options->bytes)
        return fcull_resource_describe(scene, job->options->resource_kind, member).bytes;
    const uint32_t node = fcull_object_origin(scene, member).node;
    return node == FCULL_NO_INDEX ? NO_VALUE : node;
}

static bool plan_column(listing *job, fcull_error *error)
{
    const listing_options *options = job->options;
    if (!options->bytes && !options->nodes)
        return true;
    job->column_values = allocate(job->names.count, sizeof *job->column_values);
    if (!job->column_values)
        return fail_memory(error);
    for (size_t i = 0; i < job->names.count; i++)
        job->column_values[i] = column_value(job, i);
    job->column =
        (listing_column){.heading = options->bytes ? "bytes" : "node",
                         .key = options->bytes ? "bytes" : "nodes",
                         .values = job->column_values,
                         .has_total = options->bytes && options->resource_kind == FCULL_IMAGES};
    return true;
}

static bool make_spaces(listing *job, unsigned workers, fcull_error *error)
{
    if (job->options->format->traits & FORMAT_HAS_DRAWS &&
        !draw_lists_create(&job->draws, job->chosen->scene, workers, error))
        return false;
    if (!remaps_members(job))
        return true;
    job->spaces = allocate_zeroed(workers, sizeof *job->spaces);
    if (!job->spaces)
        return fail_memory(error);
    job->space_count = workers;
    for (unsigned i = 0; i < workers; i++) {
        member_space *space = &job->spaces[i];
        space->list = allocate(job->names.count + BITSET_DRAIN_OVERRUN, sizeof *space->list);
        if (!space->list || !bitset_create(&space->set, job->names.count))
            return fail_memory(error);
    }
    return true;
}

static void listing_free(listing *job)
{
    for (unsigned i = 0; i < job->space_count; i++) {
        release(job->spaces[i].list);
        bitset_free(&job->spaces[i].set);
    }
    release(job->spaces);
    ranges_close(job->ranges);
    draw_lists_free(&job->draws);
    release(job->hashes);
    release(job->column_values);
    resource_lister_free(&job->resources);
    release(job->grouped_cameras);
    release(job->group_starts);
    partition_free(&job->assets);
    partition_free(&job->groups);
}

static bool write_all(listing *job, FILE *out, const fcull_culler *culler, fcull_error *error)
{
    const listing_options *options = job->options;
    const listing_format *format = options->format;
    fcull_batch batch = {.count = job->chosen->count,
                         .cameras = job->chosen->cameras,
                         .threads = options->threads,
                         .visit = write_record,
                         .context = job,
                         .writer = stream_writer(out),
                         .progress = options->progress,
                         .occlusion = options->occlusion};
    if (!plan_groups(job, &batch, error) || !plan_names(job, error) || !plan_column(job, error) ||
        !make_spaces(job, fcull_batch_workers(culler, &batch), error))
        return false;
    if (format->traits & FORMAT_HAS_RANGES) {
        job->ranges =
            ranges_open(out, job->chosen, &job->names, options->nul_lines ? '\0' : '\n', error);
        if (!job->ranges)
            return false;
        ranges_attach(job->ranges, &batch);
    }
    /* Counts and digests need no order, and remapping sorts the members itself. */
    batch.sorted = format->traits & FORMAT_LISTS_MEMBERS && !remaps_members(job);
    batch.lists_on_demand = !(format->traits & (FORMAT_LISTS_MEMBERS | FORMAT_HAS_RANGES)) &&
                            !remaps_members(job) && !column_of(job);
    batch.summands = remaps_members(job) ? NULL : job->hashes;
    if (format->write_header && !options->omit_header)
        format->write_header(out, fcull_object_count(job->chosen->scene), column_of(job));
    if (!fcull_batch_run(culler, &batch, error))
        return false;
    if (format->footer)
        fputs(format->footer, out);
    return true;
}

bool listing_write(FILE *out, const selection *chosen, const fcull_culler *culler,
                   const listing_options *options, fcull_error *error)
{
    listing job = {.chosen = chosen, .options = options};
    const bool written = write_all(&job, out, culler, error);
    listing_free(&job);
    return written;
}
