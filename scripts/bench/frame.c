/* An engine's frame, on the library and on a plain float32 loop, side by side. Prints JSON.
 *
 * There are 200,000 instances, each with a transform, a box, padding, layers and distances. Every
 * frame 5% of them move, 200 are removed and 200 are added elsewhere. Then one view and four shadow
 * cascades are culled. The times are means over the 20 frames up to each frame that is reported.
 *
 * usage: frame [STRATEGY] */
#include <fcull.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    INSTANCES = 200000,
    SLOTS = 204800,
    MOVERS = INSTANCES / 20,
    CHURN = 200,
    VIEWS = 5,
    FRAMES_AVERAGED = 20,
};

/* ---- The engine's own data */

typedef struct {
    float matrix[12]; /* four columns of three */
    float min[3], max[3], padding, min_distance, max_distance;
    uint32_t layers;
} instance;

static instance instances[SLOTS];
static bool alive[SLOTS];

/* The slots that changed in this frame. */
static struct {
    uint32_t moved[MOVERS], added[CHURN], removed[CHURN];
    size_t moved_count;
} changes;

static float random_between(float low, float high)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return low + (high - low) * (float)(state >> 8) * 0x1p-24F;
}

static void spawn(size_t slot)
{
    static const float distances[3][2] = {{0, 1e9F}, {0, 150}, {150, 600}}; /* levels of detail */
    const float angle = random_between(0, 6.28F), scale = random_between(0.5F, 2);
    const float c = cosf(angle) * scale, s = sinf(angle) * scale;
    instance made = {.matrix = {c, 0, -s, 0, scale, 0, s, 0, c}};
    made.matrix[9] = random_between(-2000, 2000);
    made.matrix[10] = random_between(0, 10);
    made.matrix[11] = random_between(-2000, 2000);
    for (int axis = 0; axis < 3; axis++) {
        made.max[axis] = random_between(0.3F, 3);
        made.min[axis] = -made.max[axis];
    }
    made.padding = random_between(0, 1) < 0.2F ? 0.5F : 0;
    const float *band = distances[(int)random_between(0, 3) % 3];
    made.min_distance = band[0];
    made.max_distance = band[1];
    made.layers = random_between(0, 1) < 0.7F ? 3 : 1; /* the second layer casts shadows */
    instances[slot] = made;
    alive[slot] = true;
}

/* The slots that one frame frees are the next frame's new instances. */
static void simulate(void)
{
    for (size_t i = 0; i < CHURN; i++)
        changes.added[i] = changes.removed[i];
    for (size_t i = 0; i < CHURN; i++) {
        uint32_t slot;
        do
            slot = (uint32_t)random_between(0, SLOTS - 1);
        while (!alive[slot]);
        alive[slot] = false;
        changes.removed[i] = slot;
    }
    changes.moved_count = 0;
    for (uint32_t slot = 0; slot < INSTANCES; slot += INSTANCES / MOVERS) {
        if (!alive[slot])
            continue;
        float *matrix = instances[slot].matrix;
        matrix[9] += matrix[0] * 0.15F;
        matrix[11] += matrix[2] * 0.15F;
        changes.moved[changes.moved_count++] = slot;
    }
    for (size_t i = 0; i < CHURN; i++)
        spawn(changes.added[i]);
}

static fcull_error error;

static void require(bool ok)
{
    if (!ok) {
        fprintf(stderr, "frame: %s\n", error.message);
        exit(2);
    }
}

/* A camera that circles the middle, and the sun's cascades around what it sees. */
static void make_views(int frame, fcull_frustum views[VIEWS])
{
    static const double splits[VIEWS] = {0, 15, 60, 200, 600}, sun[3] = {0.48, -0.6, 0.64};
    const double angle = frame * 0.01, forward[3] = {cos(angle), 0, sin(angle)};
    const double eye[3] = {500 * cos(angle / 10), 8, 500 * sin(angle / 10)};
    for (int v = 0; v < VIEWS; v++) {
        fcull_lens lens = {
            .fov_y_degrees = 60, .aspect = 16.0 / 9, .near_distance = 0.1, .far_distance = 1000};
        fcull_pose pose = {0};
        const double radius = 1.2 * splits[v];
        if (v > 0)
            lens = (fcull_lens){.orthographic = true,
                                .width = 2 * radius,
                                .height = 2 * radius,
                                .far_distance = 2 * radius + 300};
        for (int k = 0; k < 3; k++) {
            pose.target[k] = eye[k] + forward[k] * (v ? (splits[v - 1] + splits[v]) / 2 : 1);
            pose.position[k] = v ? pose.target[k] - sun[k] * (radius + 300) : eye[k];
        }
        require(fcull_frustum_from_lens(&views[v], &lens, &pose, &error));
        memcpy(views[v].eye, eye, sizeof eye);
        views[v].layers = v ? 2 : 1;
    }
}

/* ---- The plain loop: world boxes in columns, and a branch-free test that the compiler vectorises
 */

static struct {
    float center[3][SLOTS], half[3][SLOTS], min_square[SLOTS], max_square[SLOTS];
    uint32_t layers[SLOTS], visible[SLOTS];
    uint8_t kept[SLOTS];
} plain;

static void plain_update(size_t slot)
{
    const instance *given = &instances[slot];
    for (int row = 0; row < 3; row++) {
        float center = given->matrix[9 + row], half = given->padding;
        for (int k = 0; k < 3; k++) {
            center += given->matrix[3 * k + row] * (given->min[k] + given->max[k]) * 0.5F;
            half += fabsf(given->matrix[3 * k + row]) * (given->max[k] - given->min[k]) * 0.5F;
        }
        plain.center[row][slot] = center;
        plain.half[row][slot] = half;
    }
    plain.min_square[slot] = given->min_distance * given->min_distance;
    plain.max_square[slot] = given->max_distance * given->max_distance;
    plain.layers[slot] = alive[slot] ? given->layers : 0;
}

static void plain_test(const fcull_frustum *view)
{
    float planes[6][4];
    for (int p = 0; p < 6; p++) {
        for (int k = 0; k < 3; k++)
            planes[p][k] = (float)view->planes[p].normal[k];
        planes[p][3] = (float)view->planes[p].offset;
    }
    const float eye[3] = {(float)view->eye[0], (float)view->eye[1], (float)view->eye[2]};
    const uint32_t layers = view->layers;
#ifdef __clang__ /* which cannot tell that the columns are apart, and would not vectorise */
#pragma clang loop vectorize(assume_safety)
#endif
    for (int i = 0; i < SLOTS; i++) {
        const float x = plain.center[0][i], y = plain.center[1][i], z = plain.center[2][i];
        const float dx = x - eye[0], dy = y - eye[1], dz = z - eye[2];
        const float square = dx * dx + dy * dy + dz * dz;
        int kept = ((plain.layers[i] & layers) != 0) & (square >= plain.min_square[i]) &
                   (square < plain.max_square[i]);
        for (int p = 0; p < 6; p++)
            kept &= planes[p][0] * x + planes[p][1] * y + planes[p][2] * z + planes[p][3] +
                        fabsf(planes[p][0]) * plain.half[0][i] +
                        fabsf(planes[p][1]) * plain.half[1][i] +
                        fabsf(planes[p][2]) * plain.half[2][i] >=
                    0;
        plain.kept[i] = (uint8_t)kept;
    }
}

static size_t plain_frame(const fcull_frustum views[VIEWS])
{
    for (size_t i = 0; i < changes.moved_count; i++)
        plain_update(changes.moved[i]);
    for (size_t i = 0; i < CHURN; i++) {
        plain_update(changes.added[i]);
        plain_update(changes.removed[i]);
    }
    size_t total = 0;
    for (int v = 0; v < VIEWS; v++) {
        plain_test(&views[v]);
        size_t count = 0;
        for (uint32_t i = 0; i < SLOTS; i += 8) {
            uint64_t eight;
            memcpy(&eight, &plain.kept[i], sizeof eight);
            for (; eight; eight &= eight - 1)
                plain.visible[count++] = i + (uint32_t)__builtin_ctzll(eight) / 8;
        }
        total += count;
    }
    return total;
}

/* ---- The library */

static fcull_scene *scene;
static fcull_index *scene_index;
static fcull_scratch *scratch;
static uint32_t object_of_slot[SLOTS];

static fcull_object_arrays transforms_of(const uint32_t *slots)
{
    return (fcull_object_arrays){.elements = slots,
                                 .transform_layout = FCULL_COLUMNS_OF_3,
                                 .transform = {instances->matrix, sizeof(instance)}};
}

static fcull_object_arrays all_fields_of(const uint32_t *slots)
{
    fcull_object_arrays arrays = transforms_of(slots);
    arrays.min = (fcull_array){instances->min, sizeof(instance)};
    arrays.max = (fcull_array){instances->max, sizeof(instance)};
    arrays.padding = (fcull_array){&instances->padding, sizeof(instance)};
    arrays.min_distance = (fcull_array){&instances->min_distance, sizeof(instance)};
    arrays.max_distance = (fcull_array){&instances->max_distance, sizeof(instance)};
    arrays.layers = (fcull_array){&instances->layers, sizeof(instance)};
    return arrays;
}

static void library_start(const char *strategy)
{
    const fcull_object_arrays arrays = all_fields_of(NULL);
    scene = fcull_scene_create(NULL, 0, &error);
    require(scene && fcull_scene_reserve(scene, SLOTS, &error));
    require(fcull_scene_add(scene, &arrays, INSTANCES, object_of_slot, &error));
    scene_index = fcull_index_build(scene, &(fcull_index_options){.strategy = strategy}, &error);
    require(scene_index);
    scratch = fcull_scratch_create(scene, &error);
    require(scratch);
}

static size_t library_frame(const fcull_frustum views[VIEWS])
{
    static uint32_t changed[MOVERS + 2 * CHURN];
    const size_t moved = changes.moved_count;
    uint32_t *removed = changed + moved, *added = removed + CHURN;
    for (size_t i = 0; i < moved; i++)
        changed[i] = object_of_slot[changes.moved[i]];
    for (size_t i = 0; i < CHURN; i++)
        removed[i] = object_of_slot[changes.removed[i]];
    const fcull_object_arrays movers = transforms_of(changes.moved);
    const fcull_object_arrays newcomers = all_fields_of(changes.added);
    require(fcull_scene_change(scene, &movers, moved, changed, &error));
    require(fcull_scene_add(scene, &newcomers, CHURN, added, &error));
    require(fcull_scene_remove(scene, removed, CHURN, &error));
    for (size_t i = 0; i < CHURN; i++)
        object_of_slot[changes.added[i]] = added[i];
    require(fcull_index_refit(scene_index, changed, moved + 2 * (size_t)CHURN, &error));
    require(fcull_scratch_reserve(scratch, scene, &error));
    size_t total = 0;
    for (int v = 0; v < VIEWS; v++)
        total += fcull_query(scene_index, &views[v], scratch).count;
    return total;
}

/* ---- Timing */

typedef struct {
    double ns, slowest_ns;
    size_t visible;
} tally;

static double clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void time_frame(size_t (*cull)(const fcull_frustum *), const fcull_frustum *views,
                       tally *taken)
{
    const double begun = clock_ns();
    taken->visible += cull(views);
    const double ns = clock_ns() - begun;
    taken->ns += ns;
    taken->slowest_ns = fmax(taken->slowest_ns, ns);
}

int main(int argc, char **argv)
{
    static const int reported[] = {20, 300, 3000};
    for (size_t slot = 0; slot < INSTANCES; slot++) {
        spawn(slot);
        plain_update(slot);
    }
    for (uint32_t i = 0; i < CHURN; i++)
        changes.removed[i] = INSTANCES + i;
    library_start(argc > 1 ? argv[1] : NULL);
    int frame = 0;
    for (size_t r = 0; r < sizeof reported / sizeof *reported; r++) {
        tally ours = {0}, theirs = {0};
        while (frame < reported[r]) {
            if (frame == reported[r] - FRAMES_AVERAGED) {
                ours = (tally){.slowest_ns = ours.slowest_ns};
                theirs = (tally){0};
            }
            frame++;
            fcull_frustum views[VIEWS];
            simulate();
            make_views(frame, views);
            time_frame(library_frame, views, &ours);
            time_frame(plain_frame, views, &theirs);
        }
        printf("%s{\"frame\":%d,\"fcull_ns\":%.0f,\"slowest_ns\":%.0f,\"plain_ns\":%.0f,"
               "\"fcull_visible\":%zu,\"plain_visible\":%zu}",
               r ? ",\n" : "[", frame, ours.ns / FRAMES_AVERAGED, ours.slowest_ns,
               theirs.ns / FRAMES_AVERAGED, ours.visible / FRAMES_AVERAGED,
               theirs.visible / FRAMES_AVERAGED);
    }
    puts("]");
    fcull_scratch_free(scratch);
    fcull_index_free(scene_index);
    fcull_scene_free(scene);
}
