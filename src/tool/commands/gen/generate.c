#include "tool/commands/gen/generate.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "geometry/world_bounds.h"

typedef struct {
    random_source random;
    const scene_recipe *recipe;
    size_t number; /* of the object or camera being made */
} generator;

typedef struct {
    vec3 center, half;
    const char *name;
    bool blocker;
} thing;

typedef struct {
    vec3 position, sight;
} viewpoint;

/* C leaves the order of an initialiser's calls open, so every draw has a statement of its own. */
static vec3 random_point(random_source *random, double low, double high)
{
    vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = random_between(random, low, high);
    return point;
}

static vec3 random_spread(random_source *random, double level, double vertical)
{
    vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = random_bell(random) * (axis == 1 ? vertical : level);
    return point;
}

/* One of `sites` fixed places, within `reach` of the origin. */
static vec3 random_site(generator *g, size_t sites, double reach)
{
    random_source site = {g->recipe->seed ^ (random_below(&g->random, sites) + 1) << 32};
    return random_point(&site, -reach, reach);
}

static thing uniform_thing(generator *g)
{
    const vec3 center = random_point(&g->random, -1000, 1000);
    return (thing){center, random_point(&g->random, 0.5, 3), "rock", false};
}

static viewpoint uniform_viewpoint(generator *g)
{
    const vec3 position = random_point(&g->random, -600, 600);
    return (viewpoint){position, random_spread(&g->random, 1, 1)};
}

static vec3 random_town(generator *g)
{
    vec3 town = random_site(g, max_size(g->recipe->objects / 2000, 8), 4000);
    town.v[1] = 0;
    return town;
}

static thing city_thing(generator *g)
{
    static const struct {
        const char *name;
        double share, width, height;
        bool is_building;
    } kinds[] = {{"prop", 0.55, 0.5, 0.5, false},
                 {"car", 0.15, 1.6, 0.8, false},
                 {"tree", 0.2, 2, 4, false},
                 {"house", 0.095, 5, 4, true},
                 {"tower", 1, 10, 30, true}};
    size_t kind = 0;
    double draw = random_between(&g->random, 0, 1);
    while (draw >= kinds[kind].share) /* the last kind takes whatever is left */
        draw -= kinds[kind++].share;
    const vec3 town = random_town(g);
    thing made = {.center = vec3_add(town, random_spread(&g->random, 150, 0)),
                  .name = kinds[kind].name,
                  .blocker = kinds[kind].is_building};
    made.half = random_point(&g->random, 0.5, 1.5);
    for (int axis = 0; axis < 3; axis++)
        made.half.v[axis] *= axis == 1 ? kinds[kind].height : kinds[kind].width;
    made.center.v[1] = made.half.v[1];
    return made;
}

static viewpoint city_viewpoint(generator *g)
{
    const vec3 town = random_town(g), street = random_spread(&g->random, 60, 0);
    return (viewpoint){vec3_add(vec3_add(town, street), (vec3){{0, 12, 0}}),
                       random_spread(&g->random, 1, 0.1)};
}

/* Every camera stands near the origin and looks down -Z, and the objects lie along its sides. */
static thing straddle_thing(generator *g)
{
    const vec3 half = random_point(&g->random, 2, 6), at = random_point(&g->random, -1, 1);
    const size_t side = random_below(&g->random, 4);
    const double depth = 505 + 495 * at.v[2], slope = 0.5773502691896257; /* tan 30 degrees */
    vec3 center = {{at.v[0], at.v[1], -depth}};
    center.v[side / 2] = side % 2 ? 1 : -1;
    center.v[0] *= depth * slope * 16 / 9;
    center.v[1] *= depth * slope;
    return (thing){vec3_add(center, random_point(&g->random, -5, 5)), half, "edge", false};
}

static viewpoint straddle_viewpoint(generator *g)
{
    return (viewpoint){random_point(&g->random, -1, 1), {{0, 0, -1}}};
}

static thing thin_thing(generator *g)
{
    thing made = uniform_thing(g);
    const size_t long_axis = random_below(&g->random, 3);
    made.half = vec3_scale(made.half, 0.1);
    made.half.v[long_axis] = random_between(&g->random, 20, 200);
    made.name = "beam";
    return made;
}

static thing giants_thing(generator *g)
{
    const thing made = uniform_thing(g);
    return g->number % 5000 == 17 ? (thing){made.center, vec3_scale(made.half, 1e6), "giant", false}
                                  : made;
}

static thing clusters_thing(generator *g)
{
    const thing made = uniform_thing(g);
    return (thing){vec3_add(made.center, random_site(g, 8, 1e7)), made.half, made.name, false};
}

static viewpoint clusters_viewpoint(generator *g)
{
    const viewpoint made = uniform_viewpoint(g);
    return (viewpoint){vec3_add(made.position, random_site(g, 8, 1e7)), made.sight};
}

static const struct {
    const char *name;
    thing (*thing)(generator *g);
    viewpoint (*viewpoint)(generator *g);
    vec3 origin;
} KINDS[] = {
    {"uniform", uniform_thing, uniform_viewpoint, {{0}}},
    {"city", city_thing, city_viewpoint, {{0}}},
    {"straddle", straddle_thing, straddle_viewpoint, {{0}}},
    {"thin", thin_thing, uniform_viewpoint, {{0}}},
    {"giants", giants_thing, uniform_viewpoint, {{0}}},
    {"clusters", clusters_thing, clusters_viewpoint, {{0}}},
    {"planet", city_thing, city_viewpoint, {{3.1e6, 4.6e6, 3.1e6}}},
};

const char *generator_name(size_t kind)
{
    return kind < COUNT_OF(KINDS) ? KINDS[kind].name : NULL;
}

/* Millimetres keep the JSON short. */
static vec3 rounded(vec3 point)
{
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = rint(point.v[axis] * 1000) / 1000;
    return point;
}

/* One object, as the library is given it. Which fields count depends on the recipe's shape. */
typedef struct {
    aabb box;
    sphere sphere;
    affine transform;
    double max_distance;
    uint32_t layers;
    bool blocker;
    const char *id;
    char id_text[32];
} object_fields;

static void make_object(generator *g, object_fields *object)
{
    const generated_shape shape = g->recipe->shape;
    thing made = KINDS[g->recipe->kind].thing(g);
    made.center = vec3_add(made.center, KINDS[g->recipe->kind].origin);
    const vec3 center = shape == SHAPE_ORIENTED ? (vec3){{0}} : made.center;
    object->box =
        (aabb){rounded(vec3_sub(center, made.half)), rounded(vec3_add(center, made.half))};
    object->sphere = (sphere){rounded(center), rint(vec3_length(made.half) * 1000) / 1000};
    if (shape == SHAPE_ORIENTED) {
        const vec3 turn = random_spread(&g->random, 1, 1);
        const double never_zero = random_bell(&g->random) + 1e-9;
        const double rotation[4] = {turn.v[0], turn.v[1], turn.v[2], never_zero};
        object->transform = affine_from_trs(rounded(made.center), rotation, (vec3){{1, 1, 1}});
    }
    if (shape == SHAPE_RANGED) {
        static const double distances[] = {250, 500, 2000};
        object->max_distance = distances[random_below(&g->random, COUNT_OF(distances))];
        object->layers = 1 + (uint32_t)random_below(&g->random, 7);
    }
    snprintf(object->id_text, sizeof object->id_text, "%s_%zu", made.name, g->number);
    object->id = object->id_text;
    object->blocker = made.blocker;
}

static fcull_object_arrays arrays_of(const object_fields *objects, generated_shape shape)
{
    const size_t stride = sizeof *objects;
    fcull_object_arrays arrays = {.number_type = FCULL_FLOAT64,
                                  .transform_layout = FCULL_COLUMNS_OF_3,
                                  .id = {&objects->id, stride}};
    if (shape == SHAPE_SPHERES) {
        arrays.center = (fcull_array){&objects->sphere.center, stride};
        arrays.radius = (fcull_array){&objects->sphere.radius, stride};
    } else {
        arrays.min = (fcull_array){&objects->box.min, stride};
        arrays.max = (fcull_array){&objects->box.max, stride};
        arrays.blocker = (fcull_array){&objects->blocker, stride};
    }
    if (shape == SHAPE_ORIENTED)
        arrays.transform = (fcull_array){&objects->transform, stride};
    if (shape == SHAPE_RANGED) {
        arrays.max_distance = (fcull_array){&objects->max_distance, stride};
        arrays.layers = (fcull_array){&objects->layers, stride};
    }
    return arrays;
}

static bool add_objects(fcull_scene *scene, const scene_recipe *recipe, fcull_error *error)
{
    enum { BATCH = 128 };
    object_fields batch[BATCH] = {0};
    const fcull_object_arrays arrays = arrays_of(batch, recipe->shape);
    generator g = {.random = {recipe->seed}, .recipe = recipe};
    if (!fcull_scene_reserve(scene, recipe->objects, error))
        return false;
    while (g.number < recipe->objects) {
        const size_t count = min_size(BATCH, recipe->objects - g.number);
        for (size_t i = 0; i < count; i++, g.number++)
            make_object(&g, &batch[i]);
        if (!fcull_scene_add(scene, &arrays, count, NULL, error))
            return false;
    }
    return true;
}

static bool add_camera(generator *g, fcull_scene *scene, fcull_error *error)
{
    static const fcull_lens lens = {
        .fov_y_degrees = 60, .aspect = 16.0 / 9, .near_distance = 0.1, .far_distance = 1000};
    const viewpoint made = KINDS[g->recipe->kind].viewpoint(g);
    const vec3 position = rounded(vec3_add(made.position, KINDS[g->recipe->kind].origin));
    vec3 target = rounded(vec3_add(position, vec3_scale(made.sight, 100)));
    if (target.v[2] == position.v[2]) /* so that it never looks straight up or down */
        target.v[2] += 1;
    fcull_pose pose = {0};
    memcpy(pose.position, position.v, sizeof pose.position);
    memcpy(pose.target, target.v, sizeof pose.target);
    char name[32];
    snprintf(name, sizeof name, "cam%zu", g->number);
    return fcull_scene_add_lens_camera(scene, name, &lens, &pose, error);
}

/* The cameras draw on a stream of their own, so that their number does not change the objects. */
static bool add_cameras(fcull_scene *scene, const scene_recipe *recipe, fcull_error *error)
{
    generator g = {.random = {~recipe->seed}, .recipe = recipe};
    for (; g.number < recipe->cameras; g.number++) {
        if (!add_camera(&g, scene, error))
            return false;
    }
    return true;
}

fcull_scene *scene_generate(const scene_recipe *recipe, fcull_error *error)
{
    fcull_scene *scene = fcull_scene_create(NULL, 0, error);
    if (scene && add_objects(scene, recipe, error) && add_cameras(scene, recipe, error))
        return scene;
    fcull_scene_free(scene);
    return NULL;
}
