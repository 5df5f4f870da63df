/* The depth of bounds in a frustum, against known answers and a method that shares nothing with it.
 */
#include "support/testing.h"
#include "tool/analysis/overlap.h"

/* ---- The reference: a point of the padded shape is centre + axes * u + padding * w, for u in the
 * unit cube or ball and w in the unit ball. The ellipsoid method maximises the least margin over
 * those six numbers. It tries only points of the shape, so it can only err downward. */

enum { UNKNOWNS = 6, REFERENCE_STEPS = 2500 };

typedef struct {
    bool is_ball;
    affine frame; /* takes the unit cube or ball to the world */
    double padding;
} shape;

static void set_gradient(double *gradient, vec3 of_u, vec3 of_w)
{
    for (int axis = 0; axis < 3; axis++) {
        gradient[axis] = of_u.v[axis];
        gradient[3 + axis] = of_w.v[axis];
    }
}

/* Gives a direction in which better points lie. Returns the depth, or -HUGE_VAL off the shape. */
static double probe(const shape *body, const fcull_frustum *frustum, const double *at,
                    double *gradient)
{
    const vec3 u = vec3_from(at), w = vec3_from(at + 3), zero = {{0, 0, 0}};
    if (vec3_length(w) > 1) {
        set_gradient(gradient, zero, vec3_scale(w, -1));
        return -HUGE_VAL;
    }
    if (body->is_ball && vec3_length(u) > 1) {
        set_gradient(gradient, vec3_scale(u, -1), zero);
        return -HUGE_VAL;
    }
    if (vec3_max_abs(u) > 1) {
        const int axis = vec3_largest_axis(vec3_abs(u));
        set_gradient(gradient, zero, zero);
        gradient[axis] = -u.v[axis];
        return -HUGE_VAL;
    }
    const vec3 point = vec3_add(affine_point(&body->frame, u), vec3_scale(w, body->padding));
    const fcull_plane *worst = frustum->planes;
    for (size_t p = 1; p < frustum->plane_count; p++) {
        if (plane_distance(&frustum->planes[p], point) < plane_distance(worst, point))
            worst = &frustum->planes[p];
    }
    const vec3 normal = vec3_from(worst->normal);
    set_gradient(gradient, affine_pull_back(&body->frame, normal),
                 vec3_scale(normal, body->padding));
    return plane_distance(worst, point);
}

static double reference_depth(const shape *body, const fcull_frustum *frustum)
{
    const double n = UNKNOWNS, stretch = n / sqrt(n * n - 1);
    double at[UNKNOWNS] = {0}, axes[UNKNOWNS][UNKNOWNS] = {{0}}, best = -HUGE_VAL;
    for (int i = 0; i < UNKNOWNS; i++)
        axes[i][i] = 2.1;
    for (int step = 0; step < REFERENCE_STEPS; step++) {
        double gradient[UNKNOWNS], local[UNKNOWNS] = {0}, square = 0;
        best = fmax(best, probe(body, frustum, at, gradient));
        for (int j = 0; j < UNKNOWNS; j++) {
            for (int i = 0; i < UNKNOWNS; i++)
                local[j] += axes[i][j] * gradient[i];
            square += local[j] * local[j];
        }
        if (square == 0)
            break;
        for (int i = 0; i < UNKNOWNS; i++) {
            double move = 0;
            for (int j = 0; j < UNKNOWNS; j++)
                move += axes[i][j] * local[j] / sqrt(square);
            at[i] += move / (n + 1);
            for (int j = 0; j < UNKNOWNS; j++)
                axes[i][j] =
                    stretch * axes[i][j] + (n / (n + 1) - stretch) * move * local[j] / sqrt(square);
        }
    }
    return best;
}

/* ---- Random cases */

static overlap overlap_of_shape(const shape *body, const fcull_frustum *frustum)
{
    static const aabb cube = {{{-1, -1, -1}}, {{1, 1, 1}}};
    static const sphere ball = {.radius = 1};
    const world_bounds bounds = {.box = body->is_ball ? NULL : &cube,
                                 .sphere = body->is_ball ? &ball : NULL,
                                 .transform = &body->frame,
                                 .padding = body->padding};
    const overlap found = overlap_of(&bounds, frustum);
    REQUIRE(bounds_are_apart(&bounds, frustum) == found.is_apart);
    return found;
}

/* Upright or sheared, and now and then flat, a line or a point. */
static shape random_shape(random_source *random, vec3 center)
{
    shape body = {.is_ball = random_below(random, 2), .frame.origin = center};
    const bool upright = random_below(random, 3) == 0;
    for (int axis = 0; axis < 3; axis++) {
        if (random_below(random, 6) == 0)
            continue;
        if (upright)
            body.frame.axis[axis].v[axis] = random_between(random, 0.1, 8);
        else
            body.frame.axis[axis] = random_vector(random, 3);
    }
    if (random_below(random, 3) == 0)
        body.padding = random_between(random, 0, 3);
    return body;
}

/* Along an axis as often as not, so that planes are parallel to each other and to faces. */
static vec3 random_normal(random_source *random)
{
    vec3 normal = {{0, 0, 0}};
    if (random_below(random, 2))
        return vec3_unit(random_vector(random, 1));
    normal.v[random_below(random, 3)] = random_below(random, 2) ? 1 : -1;
    return normal;
}

static size_t random_plane_count(random_source *random)
{
    return 1 + random_below(random, random_below(random, 4) ? 6 : FCULL_MAX_PLANES);
}

static void add_plane(fcull_frustum *frustum, vec3 normal, vec3 point, double inside_by)
{
    frustum_add_plane(frustum, normal, inside_by - vec3_dot(normal, point), FCULL_PLANE_OTHER);
}

static void depths_match_the_reference(void **state)
{
    (void)state;
    random_source random = {1};
    size_t beside_corner = 0, shallower_than_any_margin = 0;
    for (int round = 0; round < 1500; round++) {
        const vec3 origin = random_vector(&random, round % 4 ? 1 : 1e7);
        const shape body = random_shape(&random, vec3_add(origin, random_vector(&random, 4)));
        fcull_frustum frustum;
        frustum_init(&frustum);
        for (size_t p = random_plane_count(&random); p > 0; p--)
            add_plane(&frustum, random_normal(&random), origin, random_between(&random, 0, 3));

        const overlap found = overlap_of_shape(&body, &frustum);
        const double expected = reference_depth(&body, &frustum);
        const double scale = 20 + vec3_length(origin);
        REQUIRE(found.depth >= expected - 1e-14 * scale);
        REQUIRE(found.depth <= expected + 1e-8 + 1e-11 * scale);
        if (fabs(expected) > 1e-3)
            REQUIRE(found.is_apart == (expected < 0));
        if (found.planes & (found.planes - 1))
            ++*(found.is_apart ? &beside_corner : &shallower_than_any_margin);
    }
    REQUIRE(beside_corner > 100 && shallower_than_any_margin > 100);
}

/* Every plane passes through one point on the shape's surface, so the two at least touch. */
static void what_touches_is_never_apart(void **state)
{
    (void)state;
    random_source random = {2};
    size_t only_touching = 0;
    for (int round = 0; round < 40000; round++) {
        const double distance = pow(10, (double)random_below(&random, 13));
        const shape body = random_shape(&random, random_vector(&random, distance));
        vec3 u = vec3_unit(random_vector(&random, 1));
        for (int axis = 0; axis < 3 && !body.is_ball; axis++)
            u.v[axis] = clamp(3 * u.v[axis], -1, 1);
        const vec3 point = vec3_add(affine_point(&body.frame, u),
                                    vec3_scale(random_normal(&random), body.padding));
        fcull_frustum frustum;
        frustum_init(&frustum);
        for (size_t p = random_plane_count(&random); p > 0; p--)
            add_plane(&frustum, random_normal(&random), point, 0);
        const overlap found = overlap_of_shape(&body, &frustum);
        REQUIRE(!found.is_apart);
        REQUIRE(found.depth > -1e-14 * (distance + 20));
        only_touching += found.depth < 1e-9;
    }
    REQUIRE(only_touching > 10000);
}

/* ---- Known answers. The frustum's far right edge is at x = 100, z = -100. */

static overlap overlap_in_json(const char *far, const char *object)
{
    fcull_scene *scene =
        scene_from_json("{'cameras':[{'position':[0,0,0],'target':[0,0,-1],'perspective':"
                        "{'fov_y_degrees':90,'aspect':1,'near':1%s}}],'objects':[{%s}]}",
                        far, object);
    const fcull_frustum frustum = frustum_of_camera(scene, 0);
    REQUIRE(sees(scene, &frustum, 0));
    fcull_bounds given;
    fcull_scene_get_bounds(scene, 0, &given);
    fcull_scene_free(scene);
    bounds_parts parts;
    const world_bounds bounds = bounds_from_public(&given, 0, &parts);
    return overlap_of(&bounds, &frustum);
}

static void known_depths(void **state)
{
    (void)state;
    /* Moving the right and the far plane in by d moves their edge left by d * (1 + sqrt(2)). */
    const double per_unit = 1 / (1 + sqrt(2));
    const struct {
        const char *object;
        double depth;
    } cases[] = {
        {"'min':[102,-1,-130],'max':[140,1,-70]", -2 * per_unit},
        {"'min':[97,-1,-130],'max':[140,1,-70]", 3 * per_unit},
        {"'min':[100,-1,-130],'max':[140,1,-70]", 0},
        {"'min':[102,-1e30,-1e30],'max':[1e30,1e30,1e30]", -2 * per_unit},
        {"'min':[97,-1e999,-1e999],'max':[1e999,1e999,1e999]", 3 * per_unit},
        {"'min':[51,-1e30,-1e30],'max':[1e30,1e30,1e30],'transform':{'scale':2}", -2 * per_unit},
        /* The box holds the frustum, and the sphere's nearest point is 2 to the right of the edge.
         */
        {"'min':[-999,-999,-999],'max':[999,999,999],'center':[502,0,-100.828427],'radius':400",
         -2 * per_unit},
        {"'min':[102,-1,-130],'max':[140,1,-70],'center':[0,0,0],'radius':999", -2 * per_unit},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const overlap found = overlap_in_json(",'far':100", cases[i].object);
        if (!(fabs(found.depth - cases[i].depth) < 1e-9) || found.is_apart != (cases[i].depth < 0))
            failure("%s: depth %.12g, not %.12g", cases[i].object, found.depth, cases[i].depth);
    }
}

static void endless_bounds_in_an_endless_frustum_meet_it(void **state)
{
    (void)state;
    static const char *const objects[] = {
        "'min':[102,-1e30,-1e30],'max':[1e30,1e30,1e30]",
        "'min':[-1e999,-2,-1e999],'max':[1e999,-1,1e999]",
        "'min':[-1e308,-1e308,-1e308],'max':[1e308,1e308,1e308],'transform':{'scale':9}",
        "'center':[0,0,0],'radius':1e308,'transform':{'scale':9}",
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        const overlap found = overlap_in_json("", objects[i]);
        REQUIRE(!found.is_apart && found.depth > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_depths),
        cmocka_unit_test(endless_bounds_in_an_endless_frustum_meet_it),
        cmocka_unit_test(depths_match_the_reference),
        cmocka_unit_test(what_touches_is_never_apart),
    };
    return RUN_TESTS(tests);
}
