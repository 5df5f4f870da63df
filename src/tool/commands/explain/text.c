#include "tool/analysis/outliers.h"
#include "tool/commands/explain/explain.h"
#include "tool/print/phrases.h"

typedef struct {
    FILE *out;
    const palette *colours;
    const selection *chosen;
    size_t object, limit;
    object_record record;
    world_bounds body;
} subject;

static void print_overhang(const subject *about)
{
    const overhang sticks_out = overhang_of(&about->body);
    if (sticks_out.face > 0)
        fprintf(about->out,
                "  %sStale bounds?%s A whole face of the box sticks out of the sphere, by %s.\n"
                "  Either one culls, so the object may vanish while it is on screen.\n",
                about->colours->bad, about->colours->reset, measure_text(sticks_out.face).text);
    else if (sticks_out.corner > 0)
        fprintf(about->out,
                "  The box sticks out of the sphere by %s, but no whole face of it does.\n"
                "  That is usual for a sphere fitted to the vertices.\n",
                measure_text(sticks_out.corner).text);
}

static void print_object(const subject *about)
{
    FILE *out = about->out;
    const world_bounds *body = &about->body;
    const object_record *record = &about->record;
    const fcull_text id = fcull_object_id(about->chosen->scene, about->object);
    fprintf(out, "%sObject \"%.*s\"%s\n", about->colours->strong, TEXT_ARGS(id),
            about->colours->reset);
    if (record->asset.length)
        fprintf(out, "  asset      %.*s\n", TEXT_ARGS(record->asset));
    if (body->box)
        fprintf(out, "  box        %s to %s\n", point_text(body->box->min).text,
                point_text(body->box->max).text);
    if (body->sphere)
        fprintf(out, "  sphere     %s, radius %s\n", point_text(body->sphere->center).text,
                measure_text(body->sphere->radius).text);
    if (body->padding > 0)
        fprintf(out, "  padding    %s, which the margins include\n",
                measure_text(body->padding).text);
    if (body->transform && (body->box || body->sphere)) {
        const aabb world = bounds_world_box(body);
        fprintf(out, "  world box  %s to %s, after its transform\n", point_text(world.min).text,
                point_text(world.max).text);
    }
    if (record->layers != UINT32_MAX)
        fprintf(out, "  layers     0x%x\n", record->layers);
    if (object_has_distances(&about->chosen->scene->objects, about->object))
        fprintf(out, "  distances  %s to %s\n", measure_text(record->min_distance).text,
                measure_text(record->max_distance).text);
    print_overhang(about);
}

typedef struct {
    char text[200];
} phrase;

/* "the left plane", or "plane 7". */
static short_text worst_plane(const finding *found)
{
    char buffer[PLANE_NAME_SIZE];
    short_text words;
    snprintf(words.text, sizeof words.text,
             found->frustum.planes[found->plane].name ? "the %s plane" : "%s",
             plane_name(&found->frustum, found->plane, buffer));
    return words;
}

/* What decided, as a clause. `reason` is the verdict's, or the obstacle to padding. */
static phrase cause_of(const subject *about, const finding *found, fcull_reason reason)
{
    const bool too_near = reason == FCULL_UNDER_MIN_DISTANCE;
    phrase cause = {"no plane excludes it"};
    switch (reason) {
    case FCULL_VISIBLE:
        if (isfinite(found->margin))
            snprintf(cause.text, sizeof cause.text, "its least margin is %s, at %s",
                     measure_text(found->margin).text, worst_plane(found).text);
        break;
    case FCULL_ALWAYS_VISIBLE:
        return (phrase){"it is marked always_visible"};
    case FCULL_EMPTY:
        return (phrase){"its bounds are marked empty"};
    case FCULL_NO_SHARED_LAYER:
        snprintf(cause.text, sizeof cause.text,
                 "its layers (0x%x) share no bit with the camera's (0x%x)", about->record.layers,
                 found->frustum.layers);
        break;
    case FCULL_BOX_OUTSIDE:
    case FCULL_SPHERE_OUTSIDE:
        snprintf(cause.text, sizeof cause.text, "its %s is outside %s by %s",
                 reason == FCULL_BOX_OUTSIDE ? "box" : "sphere", worst_plane(found).text,
                 measure_text(-found->margin).text);
        break;
    case FCULL_BEYOND_CAMERA_DISTANCE:
        snprintf(cause.text, sizeof cause.text,
                 "it is %s from the eye, and the camera's max_distance is %s",
                 measure_text(found->box_distance).text,
                 measure_text(found->frustum.max_distance).text);
        break;
    case FCULL_UNDER_MIN_DISTANCE:
    case FCULL_PAST_MAX_DISTANCE:
        snprintf(
            cause.text, sizeof cause.text, "its centre is %s from the eye, and its %s is %s",
            measure_text(found->center_distance).text, too_near ? "min_distance" : "max_distance",
            measure_text(too_near ? about->record.min_distance : about->record.max_distance).text);
        break;
    }
    return cause;
}

static void print_margins(const subject *about, const finding *found)
{
    const world_bounds *body = &about->body;
    fprintf(about->out, "  %-10s%s%s\n", "margin at", body->box ? "           box" : "",
            body->sphere ? "        sphere" : "");
    for (size_t p = 0; p < found->frustum.plane_count; p++) {
        char name[PLANE_NAME_SIZE];
        const fcull_plane *plane = &found->frustum.planes[p];
        const part_margins margins = margins_at(body, plane);
        fprintf(about->out, "  %-10s", plane_name(&found->frustum, p, name));
        if (body->box)
            fprintf(about->out, " %13s", measure_text(margins.box).text);
        if (body->sphere)
            fprintf(about->out, " %13s", measure_text(margins.sphere).text);
        fcull_frustum alone;
        frustum_init(&alone);
        alone.planes[alone.plane_count++] = *plane;
        const standing stands = standing_of(&about->chosen->scene->objects, about->object, &alone);
        if (stands != STANDING_INSIDE && about->record.layers)
            fprintf(about->out, "  %s", standing_name(stands));
        fputc('\n', about->out);
    }
}

static void print_camera(const subject *about, size_t camera)
{
    FILE *out = about->out;
    const palette *colours = about->colours;
    finding found;
    finding_make(&found, about->chosen, camera, about->object);
    const bool culled = found.stands == STANDING_OUTSIDE;
    const fcull_text name = selection_name(about->chosen, camera);
    fprintf(out, "\n%sCamera \"%.*s\"%s: %s%s, %s%s\n  because %s\n", colours->strong,
            TEXT_ARGS(name), colours->reset, culled ? colours->bad : colours->good,
            standing_name(found.stands), culled ? "culled" : "visible", colours->reset,
            cause_of(about, &found, found.reason).text);
    if (culled && isfinite(found.pad_to_keep))
        fprintf(out, "  --pad %s would keep it\n", measure_text(found.pad_to_keep).text);
    else if (culled && found.obstacle == found.reason)
        fputs("  no padding would keep it\n", out);
    else if (culled)
        fprintf(out, "  no padding would keep it, as %s\n",
                cause_of(about, &found, found.obstacle).text);
    if (found.has_margins)
        print_margins(about, &found);
}

/* Runs of consecutive cameras that all keep the object, or all cull it. */
typedef struct {
    table rows;
    size_t runs, visible;
    double pad_to_keep;
} history;

/* Returns the camera after the run's last. */
static size_t add_run(const subject *about, size_t first, history *past)
{
    const selection *chosen = about->chosen;
    const bool visible = camera_keeps(chosen, first, about->object);
    finding found;
    double pad = 0;
    size_t end = first;
    for (; end < chosen->count && camera_keeps(chosen, end, about->object) == visible; end++) {
        finding_make(&found, chosen, end, about->object);
        pad = greater(found.pad_to_keep, pad);
    }
    past->visible += visible ? end - first : 0;
    past->pad_to_keep = greater(pad, past->pad_to_keep);
    if (past->runs++ >= about->limit)
        return end;
    finding_make(&found, chosen, first, about->object);
    const fcull_text from = selection_name(chosen, first), to = selection_name(chosen, end - 1);
    table_cell(&past->rows, "%.*s", TEXT_ARGS(from));
    table_cell(&past->rows, "%.*s", TEXT_ARGS(to));
    table_cell(&past->rows, "%s", count_text(end - first).text);
    table_cell(&past->rows, "%s", visible ? "visible" : "culled");
    table_cell(&past->rows, "%s", visible ? "" : isfinite(pad) ? measure_text(pad).text : "none");
    table_cell(&past->rows, "%s", cause_of(about, &found, found.reason).text);
    return end;
}

static bool print_history(const subject *about, history *past, fcull_error *error)
{
    FILE *out = about->out;
    const size_t count = about->chosen->count;
    fprintf(out, "\nVisible to %s of %s cameras; the verdict flips %s time%s.\n",
            count_text(past->visible).text, count_text(count).text, count_text(past->runs - 1).text,
            plural(past->runs - 1));
    if (!table_print(&past->rows, out, TABLE_ALIGNED, about->colours, error))
        return false;
    if (past->runs > about->limit)
        fprintf(out, "and %s more; --limit 0 lists them all\n",
                count_text(past->runs - about->limit).text);
    if (past->visible < count && isfinite(past->pad_to_keep))
        fprintf(out, "--pad %s would keep it for every camera.\n",
                measure_text(past->pad_to_keep).text);
    else if (past->visible < count)
        fputs("No padding would keep it for every camera.\n", out);
    if (count > about->limit)
        fputs("For the margins, choose fewer cameras with --camera, or give --limit 0.\n", out);
    return true;
}

bool explain_as_text(FILE *out, const selection *chosen, size_t object, size_t limit,
                     const palette *colours, fcull_error *error)
{
    const object_table *objects = &chosen->scene->objects;
    subject about = {out, colours, chosen, object, limit, .body = object_bounds(objects, object)};
    objects_get(objects, object, &about.record);
    history past = {.rows = {.alignment = "llrlrl"}};
    if (chosen->count > 1) {
        table_header(&past.rows, "from|to|cameras|verdict|--pad|at the first of them");
        for (size_t camera = 0; camera < chosen->count;)
            camera = add_run(&about, camera, &past);
    }
    if (past.rows.failed) /* reported before anything is printed */
        return table_print(&past.rows, out, TABLE_ALIGNED, colours, error);
    print_object(&about);
    for (size_t i = 0; chosen->count <= limit && i < chosen->count; i++)
        print_camera(&about, i);
    return chosen->count <= 1 || print_history(&about, &past, error);
}
