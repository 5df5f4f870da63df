/* Culls for each record, and orders, merges and inverts what was found. */
#include "tool/commands/cull/listing.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/bitset.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "cull/index/index.h"
#include "tool/analysis/partition.h"

_Static_assert((int)BITSET_DRAIN_OVERRUN <= (int)LANES, "a set is drained into the scratch's list");

typedef struct {
    fcull_scratch *scratch;
    bitset seen;
} worker;

typedef struct {
    const selection *chosen;
    const fcull_index *index;
    const listing_options *options;
    partition assets, groups;
    const string_list *names; /* of what is listed: ids or assets */
    uint64_t *hashes;         /* of those names */
    /* Record r merges the selection's cameras by_record[starts[r]] to by_record[starts[r + 1]]. */
    uint32_t *by_record, *starts;
    size_t record_count, records_per_piece;
    worker *workers;
    unsigned worker_count;
    bool workers_share_records;
} listing;

static fcull_visible look(const listing *job, size_t position, worker *by)
{
    fcull_frustum frustum;
    selection_frustum(job->chosen, job->by_record[position], &frustum);
    return fcull_query(job->index, &frustum, by->scratch);
}

typedef struct {
    const listing *job;
    atomic_uint next_worker;
    atomic_size_t next_position;
    size_t end;
} merging;

static void merge_cameras(void *context)
{
    merging *shared = context;
    const listing *job = shared->job;
    const unsigned number = shared->next_worker++;
    worker *by = &job->workers[number];
    for (size_t position; (position = shared->next_position++) < shared->end;) {
        const fcull_visible found = look(job, position, by);
        bitset_add_all(&by->seen, found.objects, found.count, job->assets.class_of);
        if (job->workers_share_records && number == 0)
            progress_report(job->options->progress, position, job->chosen->count);
    }
}

/* Leaves what the record's cameras see in the worker's set. */
static void merge_record(const listing *job, size_t record, unsigned by)
{
    merging shared = {job, by, job->starts[record], job->starts[record + 1]};
    const size_t cameras = job->starts[record + 1] - job->starts[record];
    const size_t helpers = job->workers_share_records ? min_size(job->worker_count, cameras) : 1;
    parallel_run((unsigned)helpers, merge_cameras, &shared);
    for (size_t i = 1; i < helpers; i++) {
        uint32_t *list = job->workers[i].scratch->visible;
        bitset_add_all(&job->workers[by].seen, list, bitset_drain(&job->workers[i].seen, list),
                       NULL);
    }
}

static void find_members(const listing *job, unsigned by, listing_record *record)
{
    const listing_options *options = job->options;
    worker *own = &job->workers[by];
    record->members = own->scratch->visible;
    if (!(options->format->traits & FORMAT_LISTS_MEMBERS) && !options->assets && !options->groups &&
        !options->invert) {
        record->count = look(job, record->number, own).count; /* a digest needs no order */
        return;
    }
    merge_record(job, record->number, by);
    if (options->invert)
        bitset_invert(&own->seen);
    record->count = bitset_drain(&own->seen, own->scratch->visible);
}

static void write_records(void *context, unsigned by, piece *text)
{
    const listing *job = context;
    const listing_options *options = job->options;
    const size_t first = text->number * job->records_per_piece;
    for (size_t r = first; r < min_size(first + job->records_per_piece, job->record_count); r++) {
        listing_record record = {.number = r,
                                 .name = job->groups.class_of
                                             ? string_at(&job->groups.classes.list, r)
                                             : selection_name(job->chosen, r),
                                 .names = job->names,
                                 .line_end = options->nul_lines ? '\0' : '\n'};
        find_members(job, by, &record);
        for (size_t i = 0; job->hashes && i < record.count; i++)
            record.digest += job->hashes[record.members[i]];
        options->format->write_record(text, &record);
    }
}

static bool plan_records(listing *job, fcull_error *error)
{
    const size_t cameras = job->chosen->count;
    const bool all_in_one = job->options->format->traits & FORMAT_MERGES_CAMERAS;
    if (job->options->groups && !all_in_one && !partition_groups(&job->groups, job->chosen, error))
        return false;
    const uint32_t *group_of = job->groups.class_of;
    job->record_count = group_of     ? job->groups.classes.list.count
                        : all_in_one ? cameras > 0
                                     : cameras;
    job->by_record = allocate(cameras, sizeof *job->by_record);
    uint32_t *starts = job->starts = allocate_zeroed(job->record_count + 2, sizeof *starts);
    if (!job->by_record || !starts)
        return fail_memory(error);
    /* A counting sort of the cameras by record. */
    for (uint32_t i = 0; i < cameras; i++)
        starts[2 + (group_of ? group_of[i] : all_in_one ? 0 : i)]++;
    for (size_t r = 0; r < job->record_count; r++)
        starts[r + 2] += starts[r + 1];
    for (uint32_t i = 0; i < cameras; i++)
        job->by_record[starts[1 + (group_of ? group_of[i] : all_in_one ? 0 : i)]++] = i;
    return true;
}

static void hash_names(void *context, size_t begin, size_t end)
{
    const listing *job = context;
    for (size_t i = begin; i < end; i++)
        job->hashes[i] = text_hash(string_at(job->names, i));
}

static bool plan_names(listing *job, fcull_error *error)
{
    const fcull_scene *scene = job->chosen->scene;
    job->names = scene_ids(scene);
    if (job->options->assets && scene->objects.assets.count) {
        if (!partition_assets(&job->assets, scene, error))
            return false;
        job->names = &job->assets.classes.list;
    }
    if (!(job->options->format->traits & FORMAT_HAS_DIGESTS))
        return true;
    job->hashes = allocate(job->names->count, sizeof *job->hashes);
    if (!job->hashes)
        return fail_memory(error);
    parallel_for(job->options->threads, job->names->count, 1 << 16, hash_names, job);
    return true;
}

/* Threads go across records; across a record's cameras where records are few; and across objects
 * where cameras are. A piece holds enough work to be worth handing to another thread. */
static bool plan_workers(listing *job, fcull_error *error)
{
    enum { TESTS_PER_PIECE = 1 << 18, TESTS_PER_CAMERA_AT_LEAST = 1 << 10 };
    const fcull_scene *scene = job->chosen->scene;
    const size_t cameras = job->chosen->count, threads = max_size(job->options->threads, 1);
    const size_t cameras_per_piece =
        TESTS_PER_PIECE / (scene->objects.count + TESTS_PER_CAMERA_AT_LEAST) + 1;
    const size_t count = max_size(min_size(threads, cameras / cameras_per_piece), 1);
    job->records_per_piece = cameras_per_piece * job->record_count / (cameras + 1) + 1;
    job->workers_share_records = job->record_count < cameras && job->record_count < 2 * count;
    job->workers = allocate_zeroed(count, sizeof *job->workers);
    if (!job->workers)
        return fail_memory(error);
    job->worker_count = (unsigned)count;
    for (worker *w = job->workers; w < job->workers + count; w++) {
        w->scratch = fcull_scratch_create(scene, error);
        if (!w->scratch || !bitset_create(&w->seen, job->names->count))
            return fail_memory(error);
        w->scratch->threads = (unsigned)(threads / count);
    }
    return true;
}

static void listing_free(listing *job)
{
    for (unsigned i = 0; i < job->worker_count; i++) {
        fcull_scratch_free(job->workers[i].scratch);
        bitset_free(&job->workers[i].seen);
    }
    release(job->workers);
    release(job->hashes);
    release(job->by_record);
    release(job->starts);
    partition_free(&job->assets);
    partition_free(&job->groups);
}

bool listing_write(FILE *out, const selection *chosen, const fcull_index *index,
                   const listing_options *options, fcull_error *error)
{
    listing job = {.chosen = chosen, .index = index, .options = options};
    bool ok = plan_records(&job, error) && plan_names(&job, error) && plan_workers(&job, error);
    if (ok && options->format->write_header && !options->omit_header)
        options->format->write_header(out, chosen->scene->objects.count);
    ok = ok &&
         ordered_write(
             &(ordered_job){out, job.workers_share_records ? 1 : job.worker_count,
                            divide_up(job.record_count, job.records_per_piece), write_records, &job,
                            job.workers_share_records ? (progress){0} : options->progress},
             error);
    if (ok)
        fputs(options->format->footer, out);
    listing_free(&job);
    return ok;
}
