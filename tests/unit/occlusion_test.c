/* Occlusion against brute force: every line of sight is tried on every triangle. */
#include "support/testing.h"

enum { MAX_THINGS = 64, MAX_FACES = 12, RANDOM_SCENES = 400, LINES_PER_FACE = 60 };

typedef struct {
    vec3 corners[MAX_FACES][3]; /* around the stage's origin, and anticlockwise from the front */
    size_t count;
    bool two_sided, blocks;
} thing;

/* A scene, and the same triangles for the brute force. */
typedef struct {
    fcull_scene *scene;
    vec3 origin;
    thing things[MAX_THINGS];
    size_t count;
} stage;

typedef enum { STILL, PARALLEL, MOVING, CAMERA_KINDS } camera_kind;

/* It has a square picture: 90 degrees, or 2 * PARALLEL_HALF, across. */
typedef struct {
    camera_kind kind;
    vec3 position, ahead, move;
    double near;
} camera;

#define PARALLEL_HALF 4.0
#define FAR 100.0

static const vec3 ORIGINS[] = {{{0, 0, 0}}, {{3145728, -4718592, 6291456}}};

static stage *stage_create(vec3 origin)
{
    stage *made = allocate_zeroed(1, sizeof *made);
    made->scene = fcull_scene_create(NULL, 0, NULL);
    made->origin = origin;
    return made;
}

static void stage_free(stage *set)
{
    fcull_scene_free(set->scene);
    release(set);
}

static uint32_t add_object(stage *set, aabb box, affine place, bool solid)
{
    place.origin = vec3_add(place.origin, set->origin);
    const fcull_object_arrays arrays = {.number_type = FCULL_FLOAT64,
                                        .transform_layout = FCULL_COLUMNS_OF_3,
                                        .min = {.data = &box.min},
                                        .max = {.data = &box.max},
                                        .transform = {.data = &place},
                                        .blocker = {.data = &solid}};
    REQUIRE(fcull_scene_add(set->scene, &arrays, 1, NULL, NULL));
    return (uint32_t)set->count++;
}

static void note_triangle(thing *noted, const affine *place, vec3 a, vec3 b, vec3 c)
{
    const bool mirrored = affine_determinant(place) < 0;
    vec3 *corners = noted->corners[noted->count++];
    corners[0] = affine_point(place, a);
    corners[1] = affine_point(place, mirrored ? c : b);
    corners[2] = affine_point(place, mirrored ? b : c);
}

static vec3 point_of(const float *numbers)
{
    return (vec3){{(double)numbers[0], (double)numbers[1], (double)numbers[2]}};
}

/* `mesh` has no indices. */
static uint32_t add_mesh(stage *set, fcull_mesh mesh, affine place)
{
    const float *numbers = mesh.positions.data;
    thing *noted = &set->things[set->count];
    *noted = (thing){.two_sided = mesh.two_sided, .blocks = !mesh.see_through};
    aabb box = aabb_empty();
    mesh.vertex_count = 3 * mesh.triangle_count;
    for (size_t i = 0; i < mesh.vertex_count; i++)
        aabb_include(&box, &(aabb){point_of(numbers + 3 * i), point_of(numbers + 3 * i)});
    for (const float *at = numbers; at < numbers + 9 * mesh.triangle_count; at += 9)
        note_triangle(noted, &place, point_of(at), point_of(at + 3), point_of(at + 6));
    uint32_t number;
    const uint32_t object = add_object(set, box, place, false);
    REQUIRE(fcull_scene_add_mesh(set->scene, &mesh, &number, NULL));
    REQUIRE(fcull_scene_set_mesh(set->scene, object, number, NULL));
    return object;
}

static uint32_t add_box(stage *set, aabb box, affine place, bool solid)
{
    static const int sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++)
            corners[i].v[axis] = i >> axis & 1 ? box.max.v[axis] : box.min.v[axis];
    }
    /* Anything may be drawn in a box that is not solid, so it counts from inside too. */
    thing *noted = &set->things[set->count];
    *noted = (thing){.two_sided = !solid, .blocks = solid};
    for (int i = 0; i < 6; i++) {
        const int *side = sides[i];
        note_triangle(noted, &place, corners[side[0]], corners[side[1]], corners[side[2]]);
        note_triangle(noted, &place, corners[side[0]], corners[side[2]], corners[side[3]]);
    }
    return add_object(set, box, place, solid);
}

/* A rectangle at depth `z` that faces +Z. */
static uint32_t add_wall(stage *set, const float x[2], const float y[2], float z, affine place)
{
    const float corners[] = {x[0], y[0], z, x[1], y[0], z, x[1], y[1], z,
                             x[0], y[0], z, x[1], y[1], z, x[0], y[1], z};
    return add_mesh(set, (fcull_mesh){.positions = {.data = corners}, .triangle_count = 2}, place);
}

#define SPAN(low, high) ((const float[]){(float)(low), (float)(high)})
#define XYZ(point) (point).v[0], (point).v[1], (point).v[2]

/* ---- Asking the library */

typedef struct {
    fcull_sighting of[MAX_THINGS];
} sightings;

static fcull_scene *scene_of_camera(const stage *set, const camera *from)
{
    const vec3 first = vec3_add(set->origin, from->position), last = vec3_add(first, from->move);
    char pose[512];
    const char *format = "'position': [%.17g, %.17g, %.17g], 'target': [%.17g, %.17g, %.17g]";
    char at_first[200], at_last[200];
    snprintf(at_first, sizeof at_first, format, XYZ(first), XYZ(vec3_add(first, from->ahead)));
    snprintf(at_last, sizeof at_last, format, XYZ(last), XYZ(vec3_add(last, from->ahead)));
    snprintf(pose, sizeof pose, from->kind == MOVING ? "'path': [{%s}, {%s}]" : "%s", at_first,
             at_last);
    return scene_from_json("{'cameras': [{%s, %s 'near': %.17g, 'far': %g}}]}", pose,
                           from->kind == PARALLEL
                               ? "'orthographic': {'width': 8, 'height': 8,"
                               : "'perspective': {'fov_y_degrees': 90, 'aspect': 1,",
                           from->near, FAR);
}

/* Also checks that the filter agrees, whatever the order of its list and whatever else is in it. */
static void look(const stage *set, const camera *from, sightings *found)
{
    fcull_scene *cameras = scene_of_camera(set, from);
    fcull_view view;
    REQUIRE(fcull_camera_view(cameras, 0, &view, NULL));
    assert_true(fcull_occlusion_applies(&view));
    fcull_occlusion *occlusion = fcull_occlusion_create(set->scene, 1, NULL);
    REQUIRE(occlusion);
    fcull_occlusion_scratch *scratch = fcull_occlusion_scratch_create(occlusion, NULL);
    uint32_t list[MAX_THINGS];
    size_t visible = 0;
    for (size_t i = 0; i < set->count; i++) {
        found->of[i] = fcull_occlusion_judge(scratch, &view, i);
        visible += found->of[i].visible;
        list[i] = (uint32_t)(set->count - 1 - i);
    }
    assert_int_equal(fcull_occlusion_filter(scratch, &view, list, set->count), visible);
    for (size_t i = 0; i < visible; i++)
        assert_true(found->of[list[i]].visible);
    fcull_occlusion_scratch_free(scratch);
    fcull_occlusion_free(occlusion);
    fcull_scene_free(cameras);
}

static bool is_kept(const stage *set, camera from, uint32_t object)
{
    sightings found;
    look(set, &from, &found);
    return found.of[object].visible;
}

/* ---- Brute force */

/* A triangle that is seen edge-on, or has no area, draws nothing. */
static bool is_drawn(const thing *owner, const vec3 corners[3], vec3 along)
{
    const vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    const double facing = -vec3_dot(normal, along);
    return (owner->two_sided ? fabs(facing) : facing) > 1e-9;
}

/* Whether a triangle, grown by the share `margin`, meets the line from `start` to `end`. */
static bool meets(const vec3 corners[3], vec3 start, vec3 end, double margin)
{
    const vec3 u = vec3_sub(corners[1], corners[0]), v = vec3_sub(corners[2], corners[0]);
    const vec3 along = vec3_sub(end, start), offset = vec3_sub(start, corners[0]);
    const vec3 p = vec3_cross(along, v), q = vec3_cross(offset, u);
    const double volume = vec3_dot(u, p);
    const double a = vec3_dot(offset, p) / volume, b = vec3_dot(along, q) / volume;
    const double t = vec3_dot(v, q) / volume;
    return a >= -margin && b >= -margin && a + b <= 1 + margin && t >= -margin && t <= 1 + margin;
}

static bool is_blocked(const stage *set, size_t ignored, vec3 start, vec3 end, double margin)
{
    for (size_t i = 0; i < set->count; i++) {
        const thing *other = &set->things[i];
        for (size_t k = 0; i != ignored && other->blocks && k < other->count; k++) {
            if (is_drawn(other, other->corners[k], vec3_sub(end, start)) &&
                meets(other->corners[k], start, end, margin))
                return true;
        }
    }
    return false;
}

/* Finds where the line of sight to a point crosses the near plane. False if the point is not well
 * inside the frustum. */
static bool find_start(const camera *from, vec3 eye, vec3 point, vec3 *start)
{
    const vec3 ahead = vec3_unit(from->ahead), apart = vec3_sub(point, eye);
    const vec3 right = vec3_unit(vec3_cross(ahead, (vec3){{0, 1, 0}})),
               up = vec3_cross(right, ahead);
    const double depth = vec3_dot(apart, ahead), margin = 1e-6;
    const double half = from->kind == PARALLEL ? PARALLEL_HALF : depth;
    *start = from->kind == PARALLEL ? vec3_add(point, vec3_scale(ahead, from->near - depth))
                                    : vec3_add(eye, vec3_scale(apart, from->near / depth));
    return depth > from->near + margin && depth < FAR - margin &&
           greater(fabs(vec3_dot(apart, right)), fabs(vec3_dot(apart, up))) < half - margin;
}

/* Many are near an edge or a corner, where an object is most often only just seen. */
static vec3 random_point_on(random_source *random, const vec3 corners[3])
{
    vec3 sum = {{0, 0, 0}};
    double total = 0;
    for (int k = 0; k < 3; k++) {
        const double draw = random_between(random, 0.01, 1), weight = draw * draw * draw;
        sum = vec3_add(sum, vec3_scale(corners[k], weight));
        total += weight;
    }
    return vec3_scale(sum, 1 / total);
}

static bool some_line_is_clear(const stage *set, const camera *from, size_t object,
                               random_source *random)
{
    const thing *target = &set->things[object];
    for (size_t i = 0; i < target->count * LINES_PER_FACE; i++) {
        const vec3 *corners = target->corners[i % target->count];
        const vec3 point = random_point_on(random, corners);
        const double time = clamp(random_between(random, -0.1, 1.1), 0, 1);
        vec3 start;
        if (!find_start(from, vec3_add(from->position, vec3_scale(from->move, time)), point,
                        &start))
            continue;
        if (is_drawn(target, corners, vec3_sub(point, start)) &&
            !is_blocked(set, object, start, point, 1e-6))
            return true;
    }
    return false;
}

/* ---- Random scenes */

/* Numbers on a coarse grid make faces that are coplanar, touch, and meet in T-junctions. */
static double random_number(random_source *random, double reach, bool on_grid)
{
    const double number = random_between(random, -reach, reach);
    return on_grid ? rint(number) : rint(number * 1024) / 1024;
}

static vec3 random_place(random_source *random, double reach, bool on_grid)
{
    vec3 place;
    for (int axis = 0; axis < 3; axis++)
        place.v[axis] = random_number(random, reach, on_grid);
    return place;
}

static affine random_transform(random_source *random, bool on_grid)
{
    double rotation[4] = {0, 0, 0, 1};
    vec3 scale = {{1, 1, 1}};
    for (int axis = 0; axis < 3; axis++) {
        if (!on_grid) {
            rotation[axis] = random_bell(random);
            scale.v[axis] = random_between(random, 0.5, 1.5);
        }
        if (random_below(random, 4) == 0)
            scale.v[axis] *= -1;
    }
    return affine_from_trs(random_place(random, 5, on_grid), rotation, scale);
}

static void add_random_thing(stage *set, random_source *random, bool on_grid)
{
    const affine place = random_transform(random, on_grid);
    const bool is_large = set->count < 8;
    if (set->count == 0 || random_below(random, 4) == 0) {
        const vec3 half = vec3_abs(random_place(random, is_large ? 3 : 1, on_grid));
        const bool solid = set->count == 0 || random_below(random, 2);
        add_box(set, aabb_around((vec3){{0, 0, 0}}, half), place, solid);
        return;
    }
    float numbers[MAX_FACES * 9];
    fcull_mesh mesh = {.positions = {.data = numbers}};
    mesh.triangle_count = 1 + random_below(random, is_large ? 3 : MAX_FACES);
    mesh.two_sided = random_below(random, 2);
    mesh.see_through = random_below(random, 6) == 0;
    for (size_t i = 0; i < 9 * mesh.triangle_count; i++)
        numbers[i] = (float)random_number(random, is_large ? 7 : 1, on_grid);
    add_mesh(set, mesh, place);
}

static camera random_camera(random_source *random, camera_kind kind, bool on_grid)
{
    camera made = {.kind = kind, .position = random_place(random, 7, on_grid)};
    made.ahead = vec3_sub(random_place(random, 2, on_grid), made.position);
    made.ahead.v[2] += made.ahead.v[2] == 0; /* never straight up or down */
    made.near = random_below(random, 2) ? 0.125 : 2;
    if (kind == MOVING)
        made.move = random_place(random, 2, on_grid);
    return made;
}

static void check_clear_line(const stage *set, const camera *from, const fcull_sighting *sighting)
{
    const vec3 point = vec3_sub(vec3_from(sighting->point), set->origin);
    vec3 start;
    if (!find_start(from, vec3_sub(vec3_from(sighting->eye), set->origin), point, &start))
        return;
    const vec3 end = vec3_add(point, vec3_scale(vec3_sub(start, point), 1e-3));
    if (from->kind == STILL && vec3_length(vec3_sub(point, start)) > 0.1)
        assert_false(is_blocked(set, MAX_THINGS, start, end, -1e-6));
}

typedef struct {
    size_t blocked, unproved, total;
    uint64_t digest;
} tally;

static tally try_random_scenes(camera_kind kind)
{
    tally counts = {0};
    for (uint64_t seed = 0; seed < RANDOM_SCENES; seed++) {
        random_source random = {seed * CAMERA_KINDS + kind};
        const bool on_grid = seed % 2;
        stage *set = stage_create(ORIGINS[seed / 2 % 2]);
        while (set->count < 32)
            add_random_thing(set, &random, on_grid);
        const camera from = random_camera(&random, kind, on_grid);
        sightings found;
        look(set, &from, &found);
        for (size_t i = 0; i < set->count; i++) {
            const fcull_sighting *sighting = &found.of[i];
            const bool is_lost = !sighting->visible && some_line_is_clear(set, &from, i, &random);
            if (is_lost)
                print_message("seed %d: object %zu is lost\n", (int)seed, i);
            assert_false(is_lost);
            if (sighting->sight == FCULL_SIGHT_CLEAR)
                check_clear_line(set, &from, sighting);
            counts.blocked += sighting->sight == FCULL_SIGHT_BLOCKED;
            counts.unproved += sighting->sight == FCULL_SIGHT_UNPROVED;
            counts.digest = counts.digest * 31 + sighting->sight;
        }
        counts.total += set->count;
        stage_free(set);
    }
    assert_true(counts.blocked > counts.total / 20);
    return counts;
}

/* The digests are the same on every CPU, and under every compiler. */
static void a_still_eye_loses_nothing(void **state)
{
    (void)state;
    const tally counts = try_random_scenes(STILL);
    assert_true(counts.unproved < counts.total / 200);
    assert_int_equal(counts.digest, 0x855c334b5cedfef7);
}

static void parallel_lines_of_sight_lose_nothing(void **state)
{
    (void)state;
    const tally counts = try_random_scenes(PARALLEL);
    assert_true(counts.unproved < counts.total / 200);
    assert_int_equal(counts.digest, 0x4e6612c2cf8b52c8);
}

static void a_moving_eye_loses_nothing(void **state)
{
    (void)state;
    try_random_scenes(MOVING);
}

/* ---- Hard cases, for each kind of camera and near and far from the world's origin */

static void for_each_setting(void (*test)(stage *set, camera from, random_source *random))
{
    enum { REPEATS = 20 };
    random_source random = {1};
    for (size_t i = 0; i < COUNT_OF(ORIGINS) * CAMERA_KINDS * REPEATS; i++) {
        stage *set = stage_create(ORIGINS[i / CAMERA_KINDS % COUNT_OF(ORIGINS)]);
        camera from = {.kind = i % CAMERA_KINDS, .ahead = {{0, 0, -1}}, .near = 0.5};
        if (from.kind == MOVING)
            from.move = (vec3){{0.25, 0.125, 0}};
        test(set, from, &random);
        stage_free(set);
    }
}

static affine random_roll(random_source *random)
{
    const double rotation[4] = {0, 0, random_bell(random), 1};
    return affine_from_trs((vec3){{0, 0, 0}}, rotation, (vec3){{1, 1, 1}});
}

/* The slit is 1e-8 radians wide, which is twice what may count as closed. */
static void check_slit(stage *set, camera from, random_source *random)
{
    const affine roll = random_roll(random);
    add_wall(set, SPAN(-50, 0), SPAN(-50, 50), -10, roll);
    add_wall(set, SPAN(1.6e-7, 50), SPAN(-50, 50), -10, roll);
    const uint32_t behind = add_wall(set, SPAN(-1, 2), SPAN(-1, 1), -11, roll);
    const uint32_t aside = add_wall(set, SPAN(1, 2), SPAN(-1, 1), -11, roll);
    assert_true(is_kept(set, from, behind));
    assert_false(is_kept(set, from, aside));
}

static void a_slit_stays_open(void **state)
{
    (void)state;
    for_each_setting(check_slit);
}

static void check_t_junctions(stage *set, camera from, random_source *random)
{
    const affine roll = random_roll(random);
    add_wall(set, SPAN(-50, 0.25), SPAN(-50, 50), -10, roll);
    double y = -50;
    for (int strip = 0; strip < 8; strip++) {
        const double top = strip == 7 ? 50 : strip / 4.0 + random_between(random, -0.9, -0.7);
        add_wall(set, SPAN(0.25, 50), SPAN(y, top), -10, roll);
        y = top;
    }
    assert_false(is_kept(set, from, add_wall(set, SPAN(-2, 2), SPAN(-2, 2), -12, roll)));
}

static void t_junctions_are_closed(void **state)
{
    (void)state;
    for_each_setting(check_t_junctions);
}

static void check_coplanar(stage *set, camera from, random_source *random)
{
    const double tilt[4] = {random_between(random, -0.2, 0.2), 0.1, random_bell(random), 1};
    const affine place = affine_from_trs((vec3){{0, 0, -10}}, tilt, (vec3){{1, 1, 1}});
    const uint32_t wall = add_wall(set, SPAN(-9, 9), SPAN(-9, 9), 0, place);
    const uint32_t twin = add_wall(set, SPAN(-9, 9), SPAN(-9, 9), 0, place);
    const uint32_t decal = add_wall(set, SPAN(-1, 1), SPAN(-1, 1), -1e-6F, place);
    const aabb touching = {{{-1, -1, -1}}, {{1, 1, -0.01}}};
    assert_true(is_kept(set, from, wall) && is_kept(set, from, twin) && is_kept(set, from, decal));
    assert_false(is_kept(set, from, add_box(set, touching, place, false)));
}

static void coplanar_faces_do_not_hide_each_other(void **state)
{
    (void)state;
    for_each_setting(check_coplanar);
}

/* The wall slants through the near plane, which cuts its left part away. */
static void check_near_plane(stage *set, camera from, random_source *random)
{
    const double slant[4] = {0, random_between(random, 0.05, 0.1), 0, 1};
    const affine place = affine_from_trs((vec3){{0, 0, -0.5}}, slant, (vec3){{1, 1, 1}});
    add_wall(set, SPAN(-50, 500), SPAN(-50, 500), 0, place);
    const uint32_t across = add_wall(set, SPAN(-1, 3), SPAN(-1, 1), -9, affine_identity());
    const uint32_t right = add_wall(set, SPAN(1, 3), SPAN(-1, 1), -9, affine_identity());
    assert_true(is_kept(set, from, across));
    if (from.kind != MOVING) /* which uses no blocker that comes so close */
        assert_false(is_kept(set, from, right));
}

static void the_near_plane_opens_a_blocker(void **state)
{
    (void)state;
    for_each_setting(check_near_plane);
}

static void check_inside(stage *set, camera from, random_source *random)
{
    static const float outward[] = {0, 40, 9,  -40, -30, 9, 40,  -30, 9, 0,  40,  9,
                                    0, 0,  -9, -40, -30, 9, 0,   40,  9, 40, -30, 9,
                                    0, 0,  -9, 40,  -30, 9, -40, -30, 9, 0,  0,   -9};
    const affine roll = random_roll(random);
    const uint32_t outside = add_wall(set, SPAN(-1, 1), SPAN(-1, 1), -20, roll);
    const uint32_t box = add_box(set, (aabb){{{-9, -9, -9}}, {{9, 9, 9}}}, roll, true);
    fcull_mesh shell = {.positions = {.data = outward}, .triangle_count = 4};
    const uint32_t one_sided = add_mesh(set, shell, roll);
    assert_true(is_kept(set, from, outside) && is_kept(set, from, box));
    assert_false(is_kept(set, from, one_sided));
    shell.two_sided = true;
    assert_true(is_kept(set, from, add_mesh(set, shell, roll)));
    assert_false(is_kept(set, from, outside));
}

static void an_eye_inside_sees_through_back_faces(void **state)
{
    (void)state;
    for_each_setting(check_inside);
}

/* The target shows through two slits only while the eye is in a thousandth of its move. */
static void a_glimpse_between_waypoints_counts(void **state)
{
    (void)state;
    random_source random = {2};
    for (size_t i = 0; i < 40; i++) {
        stage *set = stage_create(ORIGINS[i % COUNT_OF(ORIGINS)]);
        const double x = random_between(&random, 0.1, 0.9);
        for (int depth = 5; depth <= 10; depth += 5) {
            add_wall(set, SPAN(-50, x), SPAN(-50, 50), (float)-depth, affine_identity());
            add_wall(set, SPAN(x + 3e-4, 50), SPAN(-50, 50), (float)-depth, affine_identity());
        }
        const uint32_t target = add_wall(set, SPAN(-3, 3), SPAN(-1, 1), -15, affine_identity());
        camera from = {.kind = MOVING, .ahead = {{0, 0, -1}}, .move = {{1, 0, 0}}, .near = 0.1};
        assert_true(is_kept(set, from, target));
        from.move.v[0] = x - 0.01;
        assert_false(is_kept(set, from, target));
        stage_free(set);
    }
}

/* ---- Meshes in the library */

static void bad_meshes_are_refused(void **state)
{
    (void)state;
    stage *set = stage_create(ORIGINS[0]);
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, NAN, 0};
    fcull_mesh mesh = {.positions = {.data = corners}, .vertex_count = 4, .triangle_count = 1};
    fcull_error error;
    uint32_t number;
    mesh.indices = (const uint32_t[]){0, 1, 4};
    assert_false(fcull_scene_add_mesh(set->scene, &mesh, &number, &error));
    assert_string_equal(error.message, "triangle 0: there is no vertex 4");
    mesh.indices = (const uint32_t[]){0, 1, 3};
    assert_false(fcull_scene_add_mesh(set->scene, &mesh, &number, &error));
    assert_string_equal(error.message, "vertex 3 is not finite");
    const uint32_t wall = add_wall(set, SPAN(0, 1), SPAN(0, 1), 0, affine_identity());
    assert_false(fcull_scene_set_mesh(set->scene, wall, 1, NULL));
    /* An object that takes a removed one's number does not take its mesh. */
    REQUIRE(fcull_scene_remove(set->scene, &wall, 1, NULL));
    add_box(set, (aabb){{{0, 0, 0}}, {{1, 1, 1}}}, affine_identity(), false);
    assert_null(fcull_occlusion_create(set->scene, 1, NULL));
    stage_free(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_eye_loses_nothing),
        cmocka_unit_test(parallel_lines_of_sight_lose_nothing),
        cmocka_unit_test(a_moving_eye_loses_nothing),
        cmocka_unit_test(a_slit_stays_open),
        cmocka_unit_test(t_junctions_are_closed),
        cmocka_unit_test(coplanar_faces_do_not_hide_each_other),
        cmocka_unit_test(the_near_plane_opens_a_blocker),
        cmocka_unit_test(an_eye_inside_sees_through_back_faces),
        cmocka_unit_test(a_glimpse_between_waypoints_counts),
        cmocka_unit_test(bad_meshes_are_refused),
    };
    return RUN_TESTS(tests);
}
