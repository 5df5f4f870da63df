/* An extra object's cause is fcull's reason to cull it. A drop's must be inferred, and the nearest
 * plane would mislead: if the far plane is much too near, most drops lie nearer to a side. So a
 * drop is laid to a plane only if it is nearer to that plane than almost all that the culler kept.
 */
#include "tool/commands/check/causes.h"

#include "base/memory.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/lens_from_planes.h"
#include "tool/analysis/statistics.h"

enum {
    MAX_SAMPLE = 256,  /* of a camera's kept objects */
    ONE_STRAY_IN = 50, /* of those may lie among the drops, as the culler's bounds may be looser */
    ENOUGH = 12,       /* with fewer objects, a pattern may be chance */
};

/* A pattern earns a hint if it covers this share of the mistakes. */
#define MOST 0.75

static const struct {
    const char *key, *phrase;
} CAUSES[CAUSE_COUNT] = {
    [CAUSE_LEFT_RIGHT] = {"left_right", "at the left and right planes"},
    [CAUSE_BOTTOM_TOP] = {"bottom_top", "at the bottom and top planes"},
    [CAUSE_NEAR] = {"near", "at the near plane"},
    [CAUSE_FAR] = {"far", "at the far plane"},
    [CAUSE_OTHER_PLANES] = {"other_planes", "at planes that have no role"},
    [CAUSE_LAYERS] = {"layers", "by their layers"},
    [CAUSE_DISTANCES] = {"distances", "under a distance rule"},
    [CAUSE_ALWAYS_VISIBLE] = {"always_visible", "marked always_visible"},
    [CAUSE_EMPTY] = {"empty", "with empty bounds"},
    [CAUSE_HIDDEN] = {"occlusion", "hidden behind others"},
    [CAUSE_CROSSING] = {"crossing", "crossing a plane, among objects that it keeps"},
    [CAUSE_INSIDE] = {"inside", "inside the frustum, among objects that it keeps"},
    [CAUSE_WHOLE_VIEW] = {"whole_view", "in views of which it keeps next to nothing"},
};

const char *cause_key(cause which)
{
    return CAUSES[which].key;
}

const char *cause_phrase(cause which)
{
    return CAUSES[which].phrase;
}

/* How many of two counts at opposite sides are clearly at one side only. */
static size_t one_sided(size_t first, size_t second)
{
    const size_t more = max_size(first, second), fewer = min_size(first, second);
    return more >= ENOUGH * (fewer + 1) ? more : 0;
}

/* Adds one camera's count at the planes of each role. */
static void tally_planes(cause_tally *tally, const size_t *at)
{
    tally->of_cause[CAUSE_LEFT_RIGHT] += at[FCULL_PLANE_LEFT] + at[FCULL_PLANE_RIGHT];
    tally->of_cause[CAUSE_BOTTOM_TOP] += at[FCULL_PLANE_BOTTOM] + at[FCULL_PLANE_TOP];
    tally->of_cause[CAUSE_NEAR] += at[FCULL_PLANE_NEAR];
    tally->of_cause[CAUSE_FAR] += at[FCULL_PLANE_FAR];
    tally->of_cause[CAUSE_OTHER_PLANES] += at[FCULL_PLANE_OTHER];
    tally->one_sided += one_sided(at[FCULL_PLANE_LEFT], at[FCULL_PLANE_RIGHT]) +
                        one_sided(at[FCULL_PLANE_BOTTOM], at[FCULL_PLANE_TOP]);
}

void tally_extras(cause_tally *tally, const mismatch *extras, size_t count)
{
    size_t at_role[PLANE_ROLE_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const fcull_verdict *verdict = &extras[i].verdict;
        if (verdict->visible) /* to the frustum, so occlusion has removed it */
            tally->of_cause[CAUSE_HIDDEN]++;
        else if (verdict->reason == FCULL_BOX_OUTSIDE || verdict->reason == FCULL_SPHERE_OUTSIDE)
            at_role[extras[i].role]++;
        else if (verdict->reason == FCULL_NO_SHARED_LAYER)
            tally->of_cause[CAUSE_LAYERS]++;
        else if (verdict->reason == FCULL_EMPTY)
            tally->of_cause[CAUSE_EMPTY]++;
        else
            tally->of_cause[CAUSE_DISTANCES]++;
    }
    tally->total += count;
    tally_planes(tally, at_role);
}

/* ---- Drops */

/* An object's least margin at the planes of each role. At a side of a perspective view it is
 * divided by the object's depth, since a wrong lens turns that plane about the eye. */
typedef struct {
    double at[PLANE_ROLE_COUNT];
} role_margins;

/* What the kept objects of one camera show of the other culler. */
typedef struct {
    const fcull_frustum *frustum;
    implied_lens lens;
    size_t sampled;     /* how many objects this is known from */
    role_margins least; /* it keeps almost nothing with a smaller margin */
    uint32_t layers;    /* of the camera's, those on which it keeps something */
} evidence;

static role_margins role_margins_of(const evidence *known, const world_bounds *bounds)
{
    const fcull_frustum *frustum = known->frustum;
    role_margins margins;
    for (int role = 0; role < PLANE_ROLE_COUNT; role++)
        margins.at[role] = HUGE_VAL;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        double *least = &margins.at[frustum->planes[p].role];
        *least = lesser(bounds_margin(bounds, &frustum->planes[p]), *least);
    }
    if (known->lens.kind != LENS_PERSPECTIVE || !frustum->has_eye)
        return margins;
    const vec3 from_eye = vec3_sub(bounds_center(bounds), vec3_from(frustum->eye));
    const double depth = vec3_dot(from_eye, known->lens.direction);
    for (int side = FCULL_PLANE_LEFT; side <= FCULL_PLANE_TOP; side++)
        margins.at[side] = depth > 0 && isfinite(depth) ? margins.at[side] / depth : HUGE_VAL;
    return margins;
}

static evidence evidence_of(const fcull_scene *scene, const fcull_view *view, id_list kept)
{
    const fcull_frustum *frustum = &view->frustum;
    evidence known = {.frustum = frustum, .lens = lens_from_planes(frustum)};
    double margins[PLANE_ROLE_COUNT][MAX_SAMPLE];
    const size_t draws = min_size(kept.count, MAX_SAMPLE);
    for (size_t i = 0; i < draws; i++) {
        placed_object placed;
        const uint32_t object = kept.ids[stratified_sample(i, draws, kept.count, 0)];
        place_object_during(&placed, scene, object, view);
        if (fcull_judge_object(&placed.fields, frustum).reason != FCULL_VISIBLE)
            continue;
        const role_margins own = role_margins_of(&known, &placed.bounds);
        for (int role = 0; role < PLANE_ROLE_COUNT; role++)
            margins[role][known.sampled] = own.at[role];
        known.layers |= placed.fields.layers & frustum->layers;
        known.sampled++;
    }
    for (int role = 0; role < PLANE_ROLE_COUNT; role++) {
        sort_doubles(margins[role], known.sampled);
        known.least.at[role] =
            known.sampled ? margins[role][known.sampled / ONE_STRAY_IN] : HUGE_VAL;
    }
    return known;
}

static bool is_on_lost_layer(const evidence *known, const placed_object *dropped)
{
    return known->sampled >= ENOUGH && !(dropped->fields.layers & known->layers);
}

/* A bit for each role whose plane, if the other culler has it farther in, explains the drop. */
static unsigned suspect_roles(const evidence *known, const placed_object *dropped)
{
    if (dropped->fields.always_visible || is_on_lost_layer(known, dropped))
        return 0;
    const role_margins margins = role_margins_of(known, &dropped->bounds);
    unsigned suspects = 0;
    for (int role = 0; role < PLANE_ROLE_COUNT; role++) {
        if (margins.at[role] < known->least.at[role])
            suspects |= 1U << role;
    }
    return suspects;
}

/* Of several suspects, takes the one that explains most of the camera's drops. The role of the
 * nearest plane starts ahead, which decides where there are few drops. */
static int likeliest_role(unsigned suspects, const size_t *explained, int nearest)
{
    int best = 0;
    size_t best_score = 0;
    for (int role = 0; role < PLANE_ROLE_COUNT; role++) {
        const size_t score = explained[role] + (role == nearest ? ENOUGH : 0);
        if (suspects >> role & 1 && score > best_score) {
            best = role;
            best_score = score;
        }
    }
    return best;
}

enum { ROLE_SETS = 1 << PLANE_ROLE_COUNT };

/* A camera's drops, counted by their set of suspect roles, and by their nearest plane's role. */
typedef struct {
    uint32_t of[ROLE_SETS][PLANE_ROLE_COUNT];
} suspect_counts;

static void tally_suspects(cause_tally *tally, const suspect_counts *counts)
{
    size_t explained[PLANE_ROLE_COUNT] = {0}, at_role[PLANE_ROLE_COUNT] = {0};
    for (unsigned suspects = 1; suspects < ROLE_SETS; suspects++) {
        size_t drops = 0;
        for (int nearest = 0; nearest < PLANE_ROLE_COUNT; nearest++)
            drops += counts->of[suspects][nearest];
        for (int role = 0; role < PLANE_ROLE_COUNT; role++)
            explained[role] += suspects >> role & 1 ? drops : 0;
    }
    for (unsigned suspects = 1; suspects < ROLE_SETS; suspects++) {
        for (int nearest = 0; nearest < PLANE_ROLE_COUNT; nearest++) {
            const size_t drops = counts->of[suspects][nearest];
            if (drops)
                at_role[likeliest_role(suspects, explained, nearest)] += drops;
        }
    }
    tally_planes(tally, at_role);
}

static cause cause_without_plane(const evidence *known, const placed_object *dropped, bool crosses)
{
    if (dropped->fields.always_visible)
        return CAUSE_ALWAYS_VISIBLE;
    if (is_on_lost_layer(known, dropped))
        return CAUSE_LAYERS;
    if (has_distances(&dropped->fields))
        return CAUSE_DISTANCES;
    return crosses ? CAUSE_CROSSING : CAUSE_INSIDE;
}

void tally_drops(cause_tally *tally, const fcull_scene *scene, const fcull_view *view,
                 const mismatch *drops, size_t count, id_list kept)
{
    const evidence known = evidence_of(scene, view, kept);
    tally->total += count;
    if (!known.sampled && count >= ENOUGH) {
        tally->of_cause[CAUSE_WHOLE_VIEW] += count;
        return;
    }
    suspect_counts counts = {0};
    for (size_t i = 0; i < count; i++) {
        placed_object placed;
        place_object_during(&placed, scene, drops[i].object, view);
        const unsigned suspects = suspect_roles(&known, &placed);
        const bool crosses =
            containment_of_visible(&placed, &view->frustum) == CONTAINMENT_CROSSING;
        tally->crossing += crosses;
        if (suspects)
            counts.of[suspects][drops[i].role]++;
        else
            tally->of_cause[cause_without_plane(&known, &placed, crosses)]++;
    }
    tally_suspects(tally, &counts);
}

void tally_add(cause_tally *sum, const cause_tally *part)
{
    sum->total += part->total;
    sum->one_sided += part->one_sided;
    sum->crossing += part->crossing;
    for (int which = 0; which < CAUSE_COUNT; which++)
        sum->of_cause[which] += part->of_cause[which];
}

/* ---- Hints */

/* The first row whose causes cover most of the mistakes applies. NULL is no hint. */
typedef struct {
    unsigned causes; /* a bit for each */
    const char *if_dropped, *if_extra;
} hint_row;

enum { SIDES = 1 << CAUSE_LEFT_RIGHT | 1 << CAUSE_BOTTOM_TOP };

static const hint_row HINTS[] = {
    {1 << CAUSE_LEFT_RIGHT, "too narrow a picture: check the aspect ratio, then the field of view",
     "too wide a picture: check the aspect ratio, then the field of view"},
    {1 << CAUSE_BOTTOM_TOP,
     "too low a picture: check the aspect ratio, and whether the field of "
     "view is vertical or horizontal",
     "too tall a picture: check the aspect ratio, and whether the field of view is vertical or "
     "horizontal"},
    {SIDES, "too small a field of view, or a zoom",
     "too large a field of view, or looser bounds, such as spheres for boxes"},
    {1 << CAUSE_NEAR, "a near plane that is too far out: check the depth range, 0 to 1 or -1 to 1",
     "no near plane, or a wrong depth range"},
    {1 << CAUSE_FAR,
     "a nearer far plane or a draw distance, or if the depths are small, single "
     "precision (see --depth-tolerance)",
     "no far plane, or one that is farther out"},
    {1 << CAUSE_LAYERS, "a layer mask that differs from the scene's", "that it ignores layers"},
    {1 << CAUSE_DISTANCES, "other distances for levels of detail, or another point to measure from",
     "that it ignores distances, or has other ones"},
    {1 << CAUSE_ALWAYS_VISIBLE, "that it culls objects that are marked never to be culled", NULL},
    {1 << CAUSE_HIDDEN, NULL, "that it has no occlusion culling, or a looser one"},
    {1 << CAUSE_INSIDE, "stale bounds or a stale index, occlusion culling, or a list cut short",
     NULL},
    {1 << CAUSE_WHOLE_VIEW,
     "another camera: check its name, its handedness and its forward axis, "
     "and whether its matrix is transposed or inverted",
     NULL},
};

static bool is_most(size_t count, const cause_tally *tally)
{
    return count > 0 && (double)count >= MOST * (double)tally->total;
}

static const hint_row *hint_row_for(const cause_tally *tally)
{
    static const char turned[] = "a camera that is turned, shifted or mirrored, or a frame late: "
                                 "in each picture only one side is wrong";
    static const hint_row one_side = {.if_dropped = turned, .if_extra = turned}, none = {0};
    /* Turning moves the far plane too, so the sides need explain only half. */
    if (2 * tally->one_sided > tally->total)
        return &one_side;
    for (size_t i = 0; i < COUNT_OF(HINTS); i++) {
        size_t covered = 0;
        for (int which = 0; which < CAUSE_COUNT; which++) {
            if (HINTS[i].causes >> which & 1)
                covered += tally->of_cause[which];
        }
        if (is_most(covered, tally))
            return &HINTS[i];
    }
    return &none;
}

static void add_hint(hint_list *hints, const char *text)
{
    if (text)
        hints->texts[hints->count++] = text;
}

/* A few objects at a plane say nothing about the lens, so hints need enough of them. */
hint_list hints_for_drops(const cause_tally *tally)
{
    hint_list hints = {0};
    if (tally->total < ENOUGH)
        return hints;
    add_hint(&hints, hint_row_for(tally)->if_dropped);
    if (is_most(tally->crossing, tally))
        add_hint(&hints, "bounds that are too small, a test of centres or corners alone, or "
                         "rounding (see --tolerance): most of the objects cross a plane");
    return hints;
}

hint_list hints_for_extras(const cause_tally *tally)
{
    hint_list hints = {0};
    if (tally->total >= ENOUGH)
        add_hint(&hints, hint_row_for(tally)->if_extra);
    return hints;
}
