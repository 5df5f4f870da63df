#version 450
// Culls a batch of views into instance lists and indirect draws.
//
// The first passes set a bit in the masks for each visible object. The later ones count the bits,
// and put each object at the rank of its bit, so the output does not depend on how threads are
// scheduled. It needs no extension or optional feature, and no thread waits for another.
#extension GL_GOOGLE_include_directive : require
#include "filters.glsl"

layout(local_size_x = GROUP_THREADS) in;
layout(constant_id = 0) const int PASS = 0;
layout(push_constant) uniform Constants { gpu_constants job; };

layout(binding = 4) readonly buffer Slots { uint slot_at[]; };             // by position
layout(binding = 5) readonly buffer Objects { uint object_in[]; };         // by slot
layout(binding = 6) readonly buffer DrawStarts { uint draw_start[]; };     // a slot for each draw
layout(binding = 8) buffer Queue { gpu_tallies tallies; uvec2 queue[]; };
layout(binding = 9) buffer Unsure { uint unsure[]; };                      // bits
layout(binding = 10) buffer Masks { uint masks[]; };
layout(binding = 11) buffer Sums { uint sums[]; };                         // level after level
layout(binding = 12) writeonly buffer Instances { uint instances[]; };
layout(binding = 13) writeonly buffer Draws { gpu_draw draws[]; };

const uint ROW_THREADS = ROW_GROUPS * GROUP_THREADS;

// ---- Finding the visible objects

// A thread for each tile's worth of words.
void clear(uint thread)
{
    for (uint i = 0; i < TILE_WORDS; i++)
        masks[i * job.threads + thread] = 0;
    if (thread < GPU_MAX_VIEWS)
        tallies.objects_tested[thread] = job.unfiltered;
    if (thread == 0) {
        tallies.groups = uint[3](ROW_GROUPS, 0, 1);
        tallies.queued = 0;
        tallies.unsure = 0;
    }
}

void keep(uint bit)
{
    atomicOr(masks[bit / 32], 1u << bit % 32);
}

// Applies an object's layers to what the other filters say of it, and records the outcome.
void record(uint view, uint position, int answer)
{
    if (answer == OUT)
        return;
    if ((job.flags & SCENE_HAS_LAYERS) != 0 && (rules[position].layers & views[view].layers) == 0)
        return;
    uint bit = view * job.mask_words * 32 + slot_at[position];
    if (answer == IN || job.unsure_room == 0) {
        keep(bit);
        return;
    }
    uint at = atomicAdd(tallies.unsure, 1);
    if (at < job.unsure_room)
        unsure[at] = bit;
}

// A thread for each view and node. It drops the node, or queues it with the planes that cut it.
void filter_node(uint pair)
{
    uint view = pair / job.node_count, node = pair % job.node_count;
    if (views[view].layers == 0)
        return;
    ivec3 reach = node_reach(node);
    uint cutting = 0;
    for (uint plane = 0; plane < views[view].plane_count; plane++) {
        int offset = plane_offset(view, plane, node);
        ivec3 weight = abs(plane_weight(view, plane));
        if (plane_margin(reach, weight, offset) < 0)
            return;
        cutting |= uint(plane_margin(-reach, weight, offset) < SURELY_IN) << plane;
    }
    bool has_ball = (views[view].flags & VIEW_HAS_BALL) != 0;
    if (has_ball && ball_filter(ball_in_node(view, node), -reach, reach) == OUT)
        return;
    if (cutting != 0 || has_ball)
        atomicAdd(tallies.objects_tested[view], nodes[node].object_count);

    const uint ENTRIES_PER_ROW = ROW_THREADS / GPU_LANES;
    uint at = atomicAdd(tallies.queued, 1);
    queue[at] = uvec2(pair, cutting);
    if (at % ENTRIES_PER_ROW == 0)
        atomicMax(tallies.groups[1], at / ENTRIES_PER_ROW + 1);
}

// A thread for each lane of a queued node. It takes that lane of every leaf, with a bit for each
// leaf in `maybe` and `sure`.
void filter_leaves(uvec2 entry, uint lane)
{
    uint view = entry.x / job.node_count, node = entry.x % job.node_count;
    uint leaves = nodes[node].leaves, maybe = leaves, sure = leaves;
    for (uint planes = entry.y; planes != 0; planes &= planes - 1) {
        int offset = plane_offset(view, findLSB(planes), node);
        ivec3 weight = plane_weight(view, findLSB(planes));
        bvec3 far_side = greaterThan(weight, ivec3(0));
        for (uint rest = leaves; rest != 0; rest &= rest - 1) {
            int leaf = findLSB(rest);
            uint block = nodes[node].block[leaf];
            int margin = plane_margin(box_corner(block, lane, far_side), weight, offset);
            int gap = (job.flags & SCENE_HAS_GAPS) != 0 ? box_gap(block, lane) : 0;
            maybe &= ~(uint(margin < 0) << leaf);
            sure &= ~(uint(margin < SURELY_IN + gap) << leaf);
        }
    }

    uint flags = views[view].flags;
    ball around;
    if ((flags & VIEW_HAS_BALL) != 0)
        around = ball_in_node(view, node);
    for (; maybe != 0; maybe &= maybe - 1) {
        int leaf = findLSB(maybe);
        uint position = nodes[node].first[leaf] + lane;
        if (position >= nodes[node].first[leaf + 1])
            continue;
        int answer = (sure >> leaf & 1) != 0 ? IN : UNSURE;
        if ((flags & VIEW_HAS_BALL) != 0) {
            uint block = nodes[node].block[leaf];
            answer = min(answer, ball_filter(around, box_corner(block, lane, bvec3(false)),
                                             box_corner(block, lane, bvec3(true))));
        }
        if ((flags & VIEW_HAS_DISTANCES) != 0)
            answer = min(answer, distance_filter(view, position));
        record(view, position, answer);
    }
}

// A thread for each view and each object that no filter can stand for.
void pass_on_unfiltered(uint thread)
{
    uint view = thread / job.unfiltered;
    if (views[view].layers != 0)
        record(view, job.filtered + thread % job.unfiltered, UNSURE);
}

// ---- Listing them

void count(uint tile)
{
    uint total = 0;
    for (uint i = 0; i < TILE_WORDS; i++)
        total += bitCount(masks[tile * TILE_WORDS + i]);
    sums[tile] = total;
}

// Replaces each sum of a run by the total of those before it in the run, and gives the whole total
// to the next level. The last run may end in stale numbers, which reach no rank that is asked for.
void scan(uint run)
{
    uint first = job.level_start[job.level] + run * SCAN_WIDTH;
    uint own[SCAN_WIDTH]; // loaded first, so that no load waits for a store
    for (uint i = 0; i < SCAN_WIDTH; i++)
        own[i] = sums[first + i];
    uint total = 0;
    for (uint i = 0; i < SCAN_WIDTH; i++) {
        sums[first + i] = total;
        total += own[i];
    }
    sums[job.level_start[job.level + 1] + run] = total;
}

// How many set bits come before this one, in all the masks.
uint rank(uint bit)
{
    uint word = bit / 32, tile = word / TILE_WORDS;
    uint before = bitCount(masks[word] & ((1u << bit % 32) - 1));
    for (uint i = tile * TILE_WORDS; i < word; i++)
        before += bitCount(masks[i]);
    for (uint level = 0, i = tile; level < job.level_count; level++, i /= SCAN_WIDTH)
        before += sums[job.level_start[level] + i];
    return before;
}

// A thread for each view and draw.
void write_draw(uint thread)
{
    uint first_bit = thread / job.draw_count * job.mask_words * 32, draw = thread % job.draw_count;
    uint first = rank(first_bit + draw_start[draw]);
    draws[thread].first_instance = first;
    draws[thread].instance_count = rank(first_bit + draw_start[draw + 1]) - first;
}

// A thread for each word of the masks.
void emit(uint word)
{
    uint bits = masks[word];
    if (bits == 0)
        return;
    uint first_slot = word % job.mask_words * 32;
    for (uint at = rank(word * 32) - job.first_rank; bits != 0; bits &= bits - 1) {
        uint slot = first_slot + findLSB(bits);
        instances[at++] = (job.flags & SCENE_HAS_DRAWS) != 0 ? object_in[slot] : slot;
    }
}

void main()
{
    uint thread = gl_GlobalInvocationID.y * ROW_THREADS + gl_GlobalInvocationID.x;
    if (thread >= (PASS == PASS_LEAVES ? tallies.queued * GPU_LANES : job.threads))
        return;
    switch (PASS) {
    case PASS_CLEAR: clear(thread); break;
    case PASS_NODES: filter_node(thread); break;
    case PASS_LEAVES: filter_leaves(queue[thread / GPU_LANES], thread % GPU_LANES); break;
    case PASS_UNFILTERED: pass_on_unfiltered(thread); break;
    case PASS_ACCEPT: keep(unsure[thread]); break; // those that the host found visible
    case PASS_COUNT: count(thread); break;
    case PASS_SCAN: scan(thread); break;
    case PASS_DRAWS: write_draw(thread); break;
    case PASS_EMIT: emit(job.first_word + thread); break;
    }
}
