/* Keeps an index in step with a scene whose objects come, go and move. A changed object takes the
 * first of these that works:
 *
 *   1. It stays in its lane, if it is still near the others of its leaf.
 *   2. It takes a lane nearby that another object has left.
 *   3. It goes into a new segment, with the others that found no place.
 *
 * An object that keeps changing also leaves a segment whose others are still. Such objects then end
 * up side by side, where updating them touches far less memory.
 *
 * Segments of about one size are merged when there are several, as in a log-structured merge tree.
 * So there are never many, and each object is built again only a few times as the scene grows. */
#include <assert.h>

#include "base/error.h"
#include "cull/index.h"
#include "cull/segment/placing.h"

enum {
    SEGMENTS_PER_MERGE = 4, /* a tier has fewer than this, and its sizes span this factor */
    MAX_SEGMENTS = 64,      /* one for each bit of a mask; the tiers hardly ever hold so many */

    /* An object is restless once it has changed this often, each time within a few refits of the
     * last. A few, because a program may refit more than once a frame. */
    RESTLESS_STREAK = 3,
    STREAK_REFITS = 4,
    /* A segment is mostly still if it has this many objects for each that a refit is given. */
    STILL_PER_CHANGE = 8,
    FEWEST_WORTH_GATHERING = 256, /* fewer changes than this stay in the cache wherever they are */
};

typedef enum { NOWHERE, WAITING, IN_LEAF, UNFILTERED } whereabouts;

/* Where the index has an object, and how it has been changing. All zeros is nowhere. */
typedef struct object_address {
    uint32_t node; /* for an unfiltered object, its position */
    uint8_t child, lane, segment;
    uint8_t where;      /* a whereabouts */
    uint8_t streak;     /* of changes, up to RESTLESS_STREAK */
    uint8_t changed_at; /* the low bits of the last refit that had it */
} object_address;

static lane_address lane_of(const object_address *address)
{
    return (lane_address){address->node, address->child, address->lane};
}

static void set_address(object_address *address, whereabouts where, size_t segment_number,
                        lane_address at)
{
    address->node = at.node;
    address->child = at.child;
    address->lane = at.lane;
    address->segment = (uint8_t)segment_number;
    address->where = (uint8_t)where;
}

/* ---- Addresses */

/* For a segment that has no vacancies yet. */
static void note_addresses(fcull_index *index, size_t number)
{
    const segment *part = &index->segments[number];
    for (uint32_t n = 0; n < part->node_count; n++) {
        const node *parent = &part->nodes[n];
        for (uint32_t leaves = parent->leaves; leaves;) {
            const uint8_t child = (uint8_t)take_lowest(&leaves);
            const size_t first = parent->first[child], count = node_child_size(parent, child);
            for (size_t lane = 0; lane < count; lane++)
                set_address(&index->addresses[segment_object(part, first + lane)], IN_LEAF, number,
                            (lane_address){n, child, (uint8_t)lane});
        }
    }
    for (size_t at = part->filtered; at < part->filtered + part->unfiltered; at++)
        set_address(&index->addresses[part->order[at]], UNFILTERED, number,
                    (lane_address){.node = (uint32_t)at});
}

/* Not RESERVE, since scattered reads of a large array want the huge pages that allocate gives. */
static bool grow_addresses(fcull_index *index)
{
    const size_t count = max_size(index->objects->count, index->address_count * 3 / 2);
    object_address *addresses = allocate_zeroed(count, sizeof *addresses);
    if (!addresses)
        return false;
    if (index->addresses)
        memcpy(addresses, index->addresses, index->address_count * sizeof *addresses);
    release(index->addresses);
    index->addresses = addresses;
    index->address_count = count;
    return true;
}

/* Allocates all that the changes in place will need, so that they cannot fail. */
static bool prepare(fcull_index *index, size_t changes)
{
    const bool is_first_refit = !index->addresses;
    if (is_first_refit && !segment_allow_changes(&index->segments[0]))
        return false;
    if (!RESERVE(index->waiting, index->waiting_capacity, index->waiting_count + changes))
        return false;
    const bool needs_addresses = is_first_refit || index->objects->count > index->address_count;
    if (needs_addresses && !grow_addresses(index))
        return false;
    if (is_first_refit)
        note_addresses(index, 0);
    return true;
}

/* ---- Changes in place */

/* Takes an object out of the segment that has it. */
static void evict(fcull_index *index, object_address address)
{
    segment *part = &index->segments[address.segment];
    if (address.where == IN_LEAF) {
        segment_vacate(part, lane_of(&address));
    } else if (address.where == UNFILTERED) {
        part->unfiltered--;
        const uint32_t last = part->order[part->filtered + part->unfiltered];
        part->order[address.node] = last;
        index->addresses[last].node = address.node;
    }
}

static void note_change(object_address *address, uint8_t refit)
{
    const uint8_t since = (uint8_t)(refit - address->changed_at);
    if (since > STREAK_REFITS)
        address->streak = 1;
    else if (since > 0 && address->streak < RESTLESS_STREAK)
        address->streak++;
    address->changed_at = refit;
}

/* Whether an object may stay in a segment, or come to it, in a refit of that many changes. */
static bool is_welcome(const segment *part, const object_address *address, size_t changes)
{
    if (address->streak < RESTLESS_STREAK || changes < FEWEST_WORTH_GATHERING)
        return true;
    return part->filtered < STILL_PER_CHANGE * changes;
}

/* Updates an object where it is, or else puts it on the waiting list. `bounds` is NULL if no filter
 * can stand for it. */
static void update_object(fcull_index *index, uint32_t object, const filter_bounds *bounds,
                          size_t changes)
{
    object_address *address = &index->addresses[object];
    note_change(address, index->refits);
    segment *part = &index->segments[address->segment];
    if (bounds && address->where == IN_LEAF && is_welcome(part, address, changes) &&
        segment_place(part, lane_of(address), object, bounds))
        return;
    const bool needs_a_place = !is_never_visible(index->objects->kind[object]);
    if (address->where == WAITING || (address->where == UNFILTERED && !bounds && needs_a_place))
        return;
    evict(index, *address);
    address->where = needs_a_place ? WAITING : NOWHERE;
    if (needs_a_place)
        index->waiting[index->waiting_count++] = object;
}

/* The way to an object's lane is three loads, each of which needs the one before: its address, its
 * node, and its block. So each is started some objects earlier than the next. */
enum { ADDRESS_AHEAD = LANES, NODE_AHEAD = 16, BLOCK_AHEAD = 8 };

static ALWAYS_INLINE void prefetch_lanes(const fcull_index *index, const uint32_t *coming)
{
    const object_address *far = &index->addresses[coming[NODE_AHEAD]];
    if (far->where == IN_LEAF)
        segment_prefetch_node(&index->segments[far->segment], lane_of(far));
    const object_address *near = &index->addresses[coming[BLOCK_AHEAD]];
    if (near->where == IN_LEAF)
        segment_prefetch_lane(&index->segments[near->segment], lane_of(near));
}

/* Bounds are worked out for LANES objects at a time. */
static void update_objects(fcull_index *index, const uint32_t *changed, size_t count)
{
    enum { CACHED_BLOCKS = 1024 };
    const object_table objects = *index->objects; /* a copy, which no store can change */
    for (size_t first = 0; first < count; first += LANES) {
        const uint32_t *list = changed + first;
        const size_t lanes = min_size(count - first, LANES);
        const bool prefetches = first + lanes + ADDRESS_AHEAD <= count;
        /* The lanes of a small segment stay in the cache, and a list's objects are often alike. */
        const segment *typical = &index->segments[index->addresses[list[0]].segment];
        const bool prefetches_lanes = prefetches && typical->block_count > CACHED_BLOCKS;
        bounds_columns columns;
        const uint32_t filterable = filter_bounds_of_list(index->objects, list, lanes, &columns);
        for (size_t lane = 0; lane < lanes; lane++) {
            /* One object at a time, since a CPU drops prefetches that come in a burst. */
            if (prefetches) {
                objects_prefetch(&objects, list + lane + ADDRESS_AHEAD, 1);
                __builtin_prefetch(&index->addresses[list[lane + ADDRESS_AHEAD]]);
            }
            if (prefetches_lanes)
                prefetch_lanes(index, list + lane);
            const filter_bounds bounds = columns_get(&columns, lane);
            update_object(index, list[lane], filterable >> lane & 1 ? &bounds : NULL, count);
        }
    }
}

static bool find_vacancy(fcull_index *index, uint32_t object, size_t changes)
{
    filter_bounds bounds;
    if (!filter_bounds_of_any(index->objects, object, &bounds))
        return false;
    for (size_t i = 0; i < index->segment_count; i++) {
        segment *part = &index->segments[i];
        lane_address filled;
        if (is_welcome(part, &index->addresses[object], changes) &&
            segment_fill_vacancy(part, object, &bounds, &filled)) {
            set_address(&index->addresses[object], IN_LEAF, i, filled);
            return true;
        }
    }
    return false;
}

/* Leaves on the waiting list only the objects that no vacancy suits. */
static void fill_vacancies(fcull_index *index, size_t changes)
{
    size_t still_waiting = 0;
    for (size_t i = 0; i < index->waiting_count; i++) {
        const uint32_t object = index->waiting[i];
        if (!find_vacancy(index, object, changes))
            index->waiting[still_waiting++] = object;
    }
    index->waiting_count = still_waiting;
}

/* ---- New segments */

static size_t member_count(const segment *part)
{
    return part->filtered - part->vacant_count + part->unfiltered;
}

static unsigned tier_of(size_t count)
{
    unsigned tier = 0;
    for (size_t size = LANES; size < count; size *= SEGMENTS_PER_MERGE)
        tier++;
    return tier;
}

/* The segments that go into the new one, and how many objects that then has. */
typedef struct {
    uint64_t absorbed; /* a bit for each */
    size_t count;
} merge_plan;

static void absorb(merge_plan *plan, const fcull_index *index, uint64_t segments)
{
    for (size_t i = 0; i < index->segment_count; i++) {
        if (segments >> i & 1)
            plan->count += member_count(&index->segments[i]);
    }
    plan->absorbed |= segments;
}

/* A segment that is mostly vacant costs more to query than it is worth. */
static uint64_t sparse_segments(const fcull_index *index)
{
    uint64_t found = 0;
    for (size_t i = 0; i < index->segment_count; i++) {
        const segment *part = &index->segments[i];
        if (part->blocks && member_count(part) <= part->vacant_count)
            found |= (uint64_t)1 << i;
    }
    return found;
}

/* The other segments in the tier that the new one would join. */
static uint64_t peers_of(const merge_plan *plan, const fcull_index *index)
{
    uint64_t found = 0;
    for (size_t i = 0; i < index->segment_count; i++) {
        const segment *part = &index->segments[i];
        if (part->blocks && tier_of(member_count(part)) == tier_of(plan->count))
            found |= (uint64_t)1 << i;
    }
    return found & ~plan->absorbed;
}

static merge_plan plan_merge(const fcull_index *index)
{
    merge_plan plan = {.count = index->waiting_count};
    absorb(&plan, index, sparse_segments(index));
    while (plan.count) {
        const uint64_t peers = peers_of(&plan, index);
        if (__builtin_popcountll(peers) + 1 < SEGMENTS_PER_MERGE)
            break;
        absorb(&plan, index, peers);
    }
    return plan;
}

static uint32_t *list_members(const segment *part, uint32_t *out)
{
    for (size_t at = 0; at < part->filtered + part->unfiltered; at++) {
        if (at >= part->filtered || !(positions_in(part->vacant, at) & 1))
            *out++ = (uint32_t)segment_object(part, at);
    }
    return out;
}

/* Builds a segment of the waiting objects and those of the absorbed segments. They are listed after
 * the waiting list, which is left as it was. */
static bool build_merged(fcull_index *index, const merge_plan *plan, segment *built)
{
    if (!RESERVE(index->waiting, index->waiting_capacity, plan->count) ||
        !RESERVE(index->segments, index->segment_capacity, index->segment_count + 1))
        return false;
    uint32_t *end = index->waiting + index->waiting_count;
    for (size_t i = 0; i < index->segment_count; i++) {
        if (plan->absorbed >> i & 1)
            end = list_members(&index->segments[i], end);
    }
    const segment_source source = {index->waiting, plan->count, index->threads};
    return index->strategy->build(built, &source) && segment_allow_changes(built);
}

static size_t first_empty_segment(const fcull_index *index)
{
    size_t number = 0;
    while (number < index->segment_count && index->segments[number].blocks)
        number++;
    return number;
}

static bool merge(fcull_index *index, fcull_error *error)
{
    const merge_plan plan = plan_merge(index);
    if (!plan.absorbed && plan.count && first_empty_segment(index) == MAX_SEGMENTS)
        return index_rebuild(index, index->strategy, error);
    segment built = {.objects = index->objects};
    if (plan.count && !build_merged(index, &plan, &built)) {
        segment_clear(&built);
        return fail_memory(error);
    }
    for (size_t i = 0; i < index->segment_count; i++) {
        if (plan.absorbed >> i & 1)
            segment_clear(&index->segments[i]);
    }
    if (!plan.count)
        return true;
    /* The build leaves out objects that have become empty, and they must not keep an address. */
    for (size_t i = 0; i < plan.count; i++)
        index->addresses[index->waiting[i]].where = NOWHERE;
    index->waiting_count = 0;
    const size_t number = first_empty_segment(index);
    index->segments[number] = built;
    index->segment_count = max_size(index->segment_count, number + 1);
    note_addresses(index, number);
    return true;
}

bool fcull_index_refit(fcull_index *index, const uint32_t *changed, size_t count,
                       fcull_error *error)
{
    /* A scene that began small may since have grown to need more than "auto" chose for it. */
    const strategy *suited = strategy_for(index->objects, index->expected_queries);
    if (index->automatic && suited->kind > index->strategy->kind)
        return index_rebuild(index, suited, error);
    if (index->strategy->kind == STRATEGY_REFERENCE || !count)
        return true;
    for (size_t i = 0; i < count; i++)
        assert(changed[i] < index->objects->count);
    if (!prepare(index, count))
        return fail_memory(error);
    index->refits++;
    update_objects(index, changed, count);
    fill_vacancies(index, count);
    return merge(index, error);
}
