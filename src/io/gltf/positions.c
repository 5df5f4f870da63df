#include "io/gltf/positions.h"

#include <float.h>

#include "base/parallel.h"

enum {
    BLOCK_BYTES = 768,        /* vertices are compared a block at a time; see measure_values */
    TASK_VERTICES = 1 << 16,  /* about a megabyte */
    PARALLEL_BYTES = 4 << 20, /* less than this is read faster than threads start */
    BUDGET_PER_BYTE = 4,      /* so that all the input can be measured 128 times over */
};

/* Defines a function that lowers `low` and raises `high`, number by number, to hold `data`. The
 * loop has no dependence between numbers, so compilers turn it into vector minima and maxima. A NaN
 * in the data changes nothing. */
#define DEFINE_WIDEN(name, type)                                                                   \
    static void name(const char *restrict data, size_t bytes, char *restrict low,                  \
                     char *restrict high)                                                          \
    {                                                                                              \
        for (size_t i = 0; i < bytes / sizeof(type); i++) {                                        \
            type value, least, most;                                                               \
            memcpy(&value, data + i * sizeof value, sizeof value);                                 \
            memcpy(&least, low + i * sizeof value, sizeof value);                                  \
            memcpy(&most, high + i * sizeof value, sizeof value);                                  \
            least = value < least ? value : least;                                                 \
            most = value > most ? value : most;                                                    \
            memcpy(low + i * sizeof value, &least, sizeof value);                                  \
            memcpy(high + i * sizeof value, &most, sizeof value);                                  \
        }                                                                                          \
    }

DEFINE_WIDEN(widen_int8, int8_t)
DEFINE_WIDEN(widen_uint8, uint8_t)
DEFINE_WIDEN(widen_int16, int16_t)
DEFINE_WIDEN(widen_uint16, uint16_t)
DEFINE_WIDEN(widen_uint32, uint32_t)
DEFINE_WIDEN(widen_float, float)

typedef void widen_function(const char *restrict data, size_t bytes, char *restrict low,
                            char *restrict high);

static widen_function *const WIDEN[COMPONENT_TYPE_COUNT] = {
    [COMPONENT_INT8] = widen_int8,     [COMPONENT_UINT8] = widen_uint8,
    [COMPONENT_INT16] = widen_int16,   [COMPONENT_UINT16] = widen_uint16,
    [COMPONENT_UINT32] = widen_uint32, [COMPONENT_FLOAT] = widen_float,
};

/* The bytes from the start of the first of `count` vertices to the end of the last. */
static size_t span_of(const gltf_values *vertices, size_t count)
{
    return (count - 1) * vertices->stride + 3 * gltf_component_size(vertices->component);
}

/* Starts the running minima and maxima from the first block. Floats start from infinities instead,
 * since that block may hold a NaN. */
static void start_extremes(const gltf_values *vertices, size_t bytes, char *low, char *high)
{
    if (vertices->component != COMPONENT_FLOAT) {
        memcpy(low, vertices->first, bytes);
        memcpy(high, vertices->first, bytes);
        return;
    }
    for (size_t at = 0; at < bytes; at += sizeof(float)) {
        memcpy(low + at, &(float){INFINITY}, sizeof(float));
        memcpy(high + at, &(float){-INFINITY}, sizeof(float));
    }
}

/* The box around at least one vertex. `low` and `high` are laid out like a block of vertices, with
 * whatever is interleaved between them, so one flat loop serves every stride. Each place in them
 * keeps the extreme of that place over all the blocks, and they are reduced to a box at the end. */
static aabb measure_values(const gltf_values *vertices)
{
    const size_t count = (size_t)vertices->count, stride = vertices->stride;
    const bool is_aligned = stride % gltf_component_size(vertices->component) == 0;
    const size_t per_block = is_aligned ? min_size(count, BLOCK_BYTES / stride) : 1;
    _Alignas(CACHE_LINE) char low[BLOCK_BYTES], high[BLOCK_BYTES];
    start_extremes(vertices, min_size(per_block * stride, span_of(vertices, count)), low, high);
    for (size_t done = 0; done < count; done += per_block) {
        const size_t bytes = min_size(per_block * stride, span_of(vertices, count - done));
        WIDEN[vertices->component](vertices->first + done * stride, bytes, low, high);
    }
    gltf_values lows = *vertices, highs = *vertices;
    lows.first = low;
    highs.first = high;
    aabb box = aabb_empty();
    for (size_t i = 0; i < per_block; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            box.min.v[axis] = lesser(box.min.v[axis], gltf_value(&lows, i, axis));
            box.max.v[axis] = greater(box.max.v[axis], gltf_value(&highs, i, axis));
        }
    }
    return box;
}

static aabb endless_box(void)
{
    const double largest = (double)FLT_MAX;
    return aabb_around((vec3){{0}}, (vec3){{largest, largest, largest}});
}

/* Whether the box holds at least a point, and fits in floats. */
static bool is_finite_box(const aabb *box)
{
    for (int axis = 0; axis < 3; axis++) {
        if (box->min.v[axis] > box->max.v[axis])
            return false;
    }
    return aabb_max_abs(box) <= (double)FLT_MAX;
}

/* Whether the box is one point although there are several vertices, as a placeholder is. */
static bool is_collapsed(const aabb *box, const gltf_accessor *accessor)
{
    return accessor->dense.values.count > 1 && vec3_max_abs(vec3_sub(box->max, box->min)) == 0;
}

/* Whether min and max could be those of the stored numbers. They cannot if an exporter left them
 * out, wrote a placeholder, or wrote the fractions that integers stand for. */
static bool is_stated_plausibly(const gltf_accessor *accessor, position_use use)
{
    const aabb *stated = &accessor->stated;
    const gltf_values *vertices = &accessor->dense.values;
    if (!is_finite_box(stated))
        return false;
    if (use != POSITIONS_OFFSETS && is_collapsed(stated, accessor))
        return false;
    if (vertices->component == COMPONENT_FLOAT)
        return true;
    if (vertices->normalized && aabb_max_abs(stated) == 1)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const double low = stated->min.v[axis], high = stated->max.v[axis];
        if (low != floor(low) || high != floor(high))
            return false;
    }
    return true;
}

static aabb stated_box(const gltf_accessor *accessor)
{
    const gltf_values *vertices = &accessor->dense.values;
    aabb box;
    for (int axis = 0; axis < 3; axis++) {
        /* The vertices are the floats nearest to these decimals, which may lie just beyond. */
        const double low = accessor->stated.min.v[axis], high = accessor->stated.max.v[axis];
        box.min.v[axis] = gltf_dequantise(vertices, lesser(low, (double)nearest_float(low)));
        box.max.v[axis] = gltf_dequantise(vertices, greater(high, (double)nearest_float(high)));
    }
    return box;
}

aabb gltf_positions_box(const gltf_accessor *accessor, position_use use)
{
    const bool is_plausible = is_stated_plausibly(accessor, use);
    if (!gltf_values_at_hand(accessor)) {
        if (is_plausible)
            return stated_box(accessor);
        if (use == POSITIONS_OFFSETS && !gltf_stores_values(accessor))
            return (aabb){0};
        return endless_box();
    }
    if (accessor->dense.values.count == 0)
        return use == POSITIONS_OFFSETS ? (aabb){0} : aabb_empty();
    aabb box = accessor->measured;
    if (!is_finite_box(&box))
        return endless_box();
    if (use != POSITIONS_DRACO)
        return box;

    /* What was measured is only a fallback for the Draco data, and may be a placeholder. */
    if (is_plausible) {
        const aabb stated = stated_box(accessor);
        aabb_include(&box, &stated);
        return box;
    }
    return is_collapsed(&box, accessor) ? endless_box() : box;
}

typedef struct position_task {
    gltf_values vertices;
    uint32_t run; /* its number in the queue's set of runs */
    aabb box;
} position_task;

typedef struct position_user {
    gltf_accessor *accessor;
    uint32_t run;
} position_user;

static bool add_tasks(gltf_file *file, position_queue *queue, gltf_values vertices, uint32_t run)
{
    if (!gltf_budget_spend(file, vertices.count, (size_t)vertices.stride * BUDGET_PER_BYTE))
        return false;
    queue->bytes += vertices.count * vertices.stride;
    for (size_t done = 0; done < vertices.count; done += TASK_VERTICES) {
        if (!RESERVE(queue->tasks, queue->task_capacity, queue->task_count + 1))
            return fail_memory(file->error);
        position_task *task = &queue->tasks[queue->task_count++];
        *task = (position_task){.vertices = vertices, .run = run};
        task->vertices.first += done * vertices.stride;
        task->vertices.count = min_size(TASK_VERTICES, (size_t)vertices.count - done);
    }
    return true;
}

static bool add_run(gltf_file *file, position_queue *queue, gltf_accessor *accessor,
                    gltf_values vertices)
{
    const uint64_t identity[] = {(uintptr_t)vertices.first, vertices.count,
                                 (uint64_t)vertices.stride << 16 |
                                     (uint64_t)vertices.component << 8 | vertices.normalized};
    const size_t known_runs = queue->runs.list.count;
    uint32_t run;
    if (!string_set_intern(&queue->runs, (fcull_text){(const char *)identity, sizeof identity},
                           &run, file->error))
        return false;
    if (!RESERVE(queue->users, queue->user_capacity, queue->user_count + 1))
        return fail_memory(file->error);
    queue->users[queue->user_count++] = (position_user){.accessor = accessor, .run = run};
    if (run < known_runs)
        return true;
    return add_tasks(file, queue, vertices, run);
}

/* Tells the user that --root would let these vertices be read: as an error if no box is stated, and
 * otherwise as a warning. A model from standard input is not expected to have its buffers. */
static bool report_outside_root(gltf_file *file, position_queue *queue, uint32_t index)
{
    const gltf_accessor *accessor = file->accessors[index];
    if (!is_finite_box(&accessor->stated))
        return fail(file->error, "accessors[%u]: %s", index, accessor->absence.cause);
    if (file->path && !queue->has_warned)
        load_warn(file->options, "%s: the boxes that the file states are taken on trust: %s",
                  file->json.name, accessor->absence.cause);
    queue->has_warned = true;
    return true;
}

bool gltf_positions_add(gltf_file *file, position_queue *queue, uint32_t index)
{
    gltf_accessor *accessor = gltf_accessor_get(file, index);
    if (!accessor)
        return false;
    if (accessor->is_queued || accessor->is_unbounded)
        return true;
    accessor->is_queued = true;
    if (!gltf_accessor_locate(file, index, 3))
        return false;
    if (accessor->absence.is_outside_root)
        return report_outside_root(file, queue, index);
    if (!gltf_values_at_hand(accessor))
        return true;

    gltf_values vertices;
    if (accessor->dense.view == GLTF_NONE) {
        /* Zeros with sparse replacements, as in most morph targets, need no expanding. */
        vertices = accessor->sparse->replacements.values;
        if (vertices.count < accessor->dense.values.count)
            accessor->measured = (aabb){0};
    } else if (!gltf_accessor_expand(file, index, &vertices)) {
        return false;
    }
    return add_run(file, queue, accessor, vertices);
}

static void run_tasks(void *context, size_t begin, size_t end)
{
    position_task *tasks = context;
    for (size_t i = begin; i < end; i++)
        tasks[i].box = measure_values(&tasks[i].vertices);
}

bool gltf_positions_measure(gltf_file *file, position_queue *queue)
{
    if (!queue->task_count)
        return true;
    const unsigned threads = queue->bytes < PARALLEL_BYTES ? 1 : file->options->threads;
    /* A thread takes about a megabyte at a time, to keep small meshes together. */
    const size_t grain = divide_up(queue->task_count, (size_t)(queue->bytes >> 20) + 1);
    parallel_for(threads, queue->task_count, grain, run_tasks, queue->tasks);

    aabb *run_boxes = allocate(queue->runs.list.count, sizeof *run_boxes);
    if (!run_boxes)
        return fail_memory(file->error);
    for (size_t i = 0; i < queue->runs.list.count; i++)
        run_boxes[i] = aabb_empty();
    for (size_t i = 0; i < queue->task_count; i++)
        aabb_include(&run_boxes[queue->tasks[i].run], &queue->tasks[i].box);
    for (size_t i = 0; i < queue->user_count; i++)
        aabb_include(&queue->users[i].accessor->measured, &run_boxes[queue->users[i].run]);
    release(run_boxes);
    return true;
}

void gltf_positions_free(position_queue *queue)
{
    release(queue->tasks);
    release(queue->users);
    string_set_free(&queue->runs);
}
