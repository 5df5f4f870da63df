/* Tight boxes for all time, by branch and bound. A cell is an interval of a clip together with a
 * range of the weight that the clip is faded in with. The cells that are accepted cover all times
 * and weights, and each gives a proved box, so their union holds every pose. Single poses are
 * looked at only to decide which cells are worth halving. */
#include "base/memory.h"
#include "motion/movers.h"

/* A cell is accepted if it reaches past the poses seen by at most this share of their diagonal. */
#define SLACK 0.04

enum {
    FIRST_POSES = 16,    /* looked at before any cell, so that early cells can be accepted too */
    MAX_CELLS = 1 << 12, /* for one mover */
    MAX_DEPTH = 20,
    LOOKING_DEPTH = 7, /* below this, further poses seldom show anything new */
    /* The search is cut short, and the boxes are looser, once it has posed this many nodes and
     * parts in all, plus so many for each key. That is about a second, plus a time linear
     * in the file. */
    BASE_WORK = 1 << 21,
    WORK_PER_KEY = 8,
};

typedef struct {
    const mover *moving;
    aabb *limit;   /* the caller's box */
    aabb seen;     /* around the poses looked at */
    aabb accepted; /* around the cells accepted */
} candidate;

static void set_playback(poser *posing, const playback *play)
{
    posing->play = *play;
    pose_cache_clear(posing->cache);
}

static void look_at_pose(poser *posing, const playback *cell, double share, double weight,
                         candidate *list, size_t count)
{
    playback pose = *cell;
    pose.time.start += share * (cell->time.end - cell->time.start);
    pose.time.end = pose.time.start;
    pose.weights = (value_range){weight, weight};
    set_playback(posing, &pose);
    for (size_t i = 0; i < count; i++) {
        const aabb box = mover_world_box(posing, list[i].moving);
        aabb_include(&list[i].seen, &box);
    }
}

static bool is_tight(const candidate *own, const aabb *box)
{
    const double slack = SLACK * 2 * vec3_length(aabb_half(&own->seen));
    const aabb allowed = aabb_widened(own->seen, slack);
    return aabb_holds(&allowed, box) || aabb_holds(&own->accepted, box);
}

/* Accepts the cell for every candidate that it is tight for, or for all if it `is_last` and will
 * not be halved. Moves the others to the front of the list, and counts them. */
static size_t try_cell(poser *posing, const playback *cell, bool is_last, candidate *list,
                       size_t count)
{
    set_playback(posing, cell);
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        const aabb proved = mover_world_box(posing, list[i].moving);
        const aabb box = aabb_narrowed(list[i].limit, &proved);
        if (is_last || is_tight(&list[i], &box)) {
            aabb_include(&list[i].accepted, &box);
            continue;
        }
        const candidate held = list[i];
        list[i] = list[waiting];
        list[waiting++] = held;
    }
    return waiting;
}

/* Returns how many cells it tried, which is at most `budget`. */
static size_t search(poser *posing, const playback *cell, int depth, size_t budget, candidate *list,
                     size_t count)
{
    count = try_cell(posing, cell, budget < 3 || depth == MAX_DEPTH, list, count);
    if (!count)
        return 1;
    if (depth < LOOKING_DEPTH)
        look_at_pose(posing, cell, 0.5, cell->weights.high, list, count);
    /* Errors fall with the square of the weights' range but only in step with the time's, so the
     * weights are halved a third as often. */
    playback first = *cell, second = *cell;
    if (cell->fades && depth % 4 == 1)
        first.weights.low = second.weights.high = (cell->weights.low + cell->weights.high) / 2;
    else
        first.time.end = second.time.start = timeline_split_point(posing->line, cell->time);
    const size_t used = 1 + search(posing, &first, depth + 1, budget / 2, list, count);
    return used + search(posing, &second, depth + 1, budget - used, list, count);
}

/* For candidates that share a clip. */
static void narrow_clip(poser *posing, bool fades, size_t budget, candidate *list, size_t count)
{
    const playback whole = {.time = timeline_clip_time(posing->line, list->moving->clip),
                            .clip = ANY_CLIP,
                            .fades = fades,
                            .weights = {0, 1}};
    const size_t poses = min_size(FIRST_POSES, budget);
    look_at_pose(posing, &whole, 0, 0, list, count);
    for (size_t i = 1; i <= poses; i++)
        look_at_pose(posing, &whole, (double)i / (double)poses, 1, list, count);
    search(posing, &whole, 0, budget, list, count);
    for (size_t i = 0; i < count; i++)
        *list[i].limit = list[i].accepted;
}

/* How many cells each mover may have. */
static size_t cell_budget(const timeline *line, const candidate *list, size_t count)
{
    size_t work = BASE_WORK, work_per_cell = line->node_count + 1;
    for (size_t i = 1; i <= line->track_count; i++)
        work += WORK_PER_KEY * line->tracks[i].key_count;
    for (size_t i = 0; i < count; i++)
        work_per_cell += list[i].moving->part_count;
    return min_size(work / work_per_cell + 1, MAX_CELLS);
}

bool movers_narrow_boxes(const timeline *line, const mover_table *movers, const uint32_t *listed,
                         size_t count, bool fades, aabb *boxes, fcull_error *error)
{
    pose_cache cache;
    candidate *list = allocate(count, sizeof *list);
    if (!list || !pose_cache_create(&cache, line)) {
        release(list);
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++)
        list[i] = (candidate){.moving = &movers->items[listed[i]],
                              .limit = &boxes[movers->items[listed[i]].object],
                              .seen = aabb_empty(),
                              .accepted = aabb_empty()};
    const size_t budget = cell_budget(line, list, count);
    poser posing = {.line = line, .movers = movers, .cache = &cache};
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && list[end].moving->clip == list[begin].moving->clip)
            end++;
        narrow_clip(&posing, fades, budget, list + begin, end - begin);
    }
    pose_cache_free(&cache);
    release(list);
    return true;
}
