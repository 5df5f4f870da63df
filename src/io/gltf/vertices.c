/* Bounds from a mesh's vertices: where its morph targets take each one, and which joints carry it.
 * They only narrow the bounds that boxes give, so where the data is absent, is not valid or would
 * take too long to read, there simply are none. */
#include <float.h>

#include "io/gltf/accessors.h"
#include "io/gltf/model.h"

/* The cost of one element of an accessor. It is more than any memory that reading one takes. */
enum { BUDGET_PER_ELEMENT = 64 };

/* glTF allows no more, since a joint's index has at most 16 bits. */
enum { MAX_JOINTS = 1 << 16 };

typedef enum { READ, UNREADABLE, OUT_OF_MEMORY } reading;

typedef struct {
    gltf_model *model;
    const gltf_mesh *mesh;
    gltf_shape *shape;
    aabb *reach; /* of each vertex of one primitive, under every morph weight */
    size_t reach_capacity;
} measuring;

bool gltf_spend_on_narrowing(gltf_model *model, uint64_t elements)
{
    if (elements > model->narrowing_budget / BUDGET_PER_ELEMENT)
        return false;
    model->narrowing_budget -= elements * BUDGET_PER_ELEMENT;
    return true;
}

/* `count` is how many elements it must have, or 0 for any number. */
static reading open_values(gltf_model *model, uint32_t index, size_t width, uint64_t count,
                           gltf_values *values)
{
    gltf_file *file = &model->file;
    const gltf_accessor *accessor = gltf_accessor_locate(file, index, width);
    if (!accessor)
        return file->error->status == FCULL_NO_MEMORY ? OUT_OF_MEMORY : UNREADABLE;
    const uint64_t elements = accessor->dense.values.count;
    if (!gltf_values_at_hand(accessor))
        return UNREADABLE;
    if ((count && elements != count) || !gltf_spend_on_narrowing(model, elements))
        return UNREADABLE;
    if (gltf_accessor_expand(file, index, values))
        return READ;
    return file->error->status == FCULL_NO_MEMORY ? OUT_OF_MEMORY : UNREADABLE;
}

static vec3 vector_at(const gltf_values *values, size_t i)
{
    return (vec3){{gltf_value(values, i, 0), gltf_value(values, i, 1), gltf_value(values, i, 2)}};
}

static bool is_float_box(const aabb *box)
{
    return all_finite(box->min.v, 3) && all_finite(box->max.v, 3) &&
           aabb_max_abs(box) <= (double)FLT_MAX;
}

static reading apply_target(measuring *state, const gltf_primitive *primitive,
                            const gltf_values *positions, size_t target)
{
    gltf_values offsets = {0};
    const uint32_t accessor =
        primitive->target_positions ? primitive->target_positions[target] : GLTF_NONE;
    /* A primitive without the target has zero offsets, but its vertices are still visited. Opening
     * its positions again charges the budget for that. */
    const reading result =
        open_values(state->model, accessor == GLTF_NONE ? primitive->positions : accessor, 3,
                    positions->count, &offsets);
    if (result != READ)
        return result;
    const value_range weight = state->shape->weights[target];
    morph_target *found = &state->shape->targets[target];
    for (size_t i = 0; i < positions->count; i++) {
        const vec3 offset = accessor == GLTF_NONE ? (vec3){{0, 0, 0}} : vector_at(&offsets, i);
        const vec3 full = vec3_add(vector_at(positions, i), offset);
        aabb_include(&found->offsets, &(aabb){offset, offset});
        aabb_include(&found->full, &(aabb){full, full});
        for (int axis = 0; axis < 3; axis++) {
            const double a = weight.low * offset.v[axis], b = weight.high * offset.v[axis];
            state->reach[i].min.v[axis] += lesser(a, b);
            state->reach[i].max.v[axis] += greater(a, b);
        }
    }
    return READ;
}

static reading include_in_joint(gltf_shape *shape, double index, const aabb *reach)
{
    if (!(index >= 0 && index < MAX_JOINTS))
        return UNREADABLE;
    const size_t joint = (size_t)index;
    if (!RESERVE(shape->joint_boxes, shape->joint_capacity, joint + 1))
        return OUT_OF_MEMORY;
    while (shape->joint_count <= joint)
        shape->joint_boxes[shape->joint_count++] = aabb_empty();
    aabb_include(&shape->joint_boxes[joint], reach);
    return READ;
}

static reading apply_influences(measuring *state, const gltf_influences *set, bool is_first,
                                size_t count)
{
    gltf_values joints, weights;
    reading result = open_values(state->model, set->joints, 4, count, &joints);
    if (result == READ)
        result = open_values(state->model, set->weights, 4, count, &weights);
    for (size_t i = 0; result == READ && i < count; i++) {
        bool has_weight = false;
        for (size_t k = 0; result == READ && k < 4; k++) {
            const double weight = gltf_value(&weights, i, k);
            if (!(weight >= 0))
                return UNREADABLE;
            if (weight > 0)
                result =
                    include_in_joint(state->shape, gltf_value(&joints, i, k), &state->reach[i]);
            has_weight |= weight > 0;
        }
        /* Viewers give a vertex without any weight to its first joint. */
        if (result == READ && is_first && !has_weight)
            result = include_in_joint(state->shape, gltf_value(&joints, i, 0), &state->reach[i]);
    }
    return result;
}

static reading measure_primitive(measuring *state, const gltf_primitive *primitive)
{
    gltf_values positions;
    if (primitive->is_draco)
        return UNREADABLE;
    reading result = open_values(state->model, primitive->positions, 3, 0, &positions);
    if (result != READ)
        return result;
    const size_t count = (size_t)positions.count;
    if (!RESERVE(state->reach, state->reach_capacity, count))
        return OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        state->reach[i].min = state->reach[i].max = vector_at(&positions, i);
    for (size_t target = 0; result == READ && target < state->mesh->target_count; target++)
        result = apply_target(state, primitive, &positions, target);
    gltf_shape *shape = state->shape;
    for (size_t i = 0; result == READ && i < count; i++) {
        if (!is_float_box(&state->reach[i]))
            return UNREADABLE;
        aabb_include(&shape->box, &state->reach[i]);
    }
    shape->has_joints &= primitive->influence_count > 0;
    for (size_t i = 0; result == READ && shape->has_joints && i < primitive->influence_count; i++) {
        const reading joints = apply_influences(state, &primitive->influences[i], i == 0, count);
        if (joints == OUT_OF_MEMORY)
            return joints;
        shape->has_joints = joints == READ;
    }
    return result;
}

static bool measure_mesh(gltf_model *model, const gltf_mesh *mesh, gltf_shape *shape)
{
    shape->box = aabb_empty();
    shape->has_joints = true;
    shape->joint_count = 0;
    for (size_t i = 0; i < mesh->target_count; i++)
        shape->targets[i] = (morph_target){.offsets = aabb_empty(), .full = aabb_empty()};
    measuring state = {.model = model, .mesh = mesh, .shape = shape};
    reading result = READ;
    for (size_t i = 0; result == READ && i < mesh->primitive_count; i++)
        result = measure_primitive(&state, &mesh->primitives[i]);
    release(state.reach);
    shape->is_measured = result == READ;
    shape->has_joints &= shape->is_measured;
    return result != OUT_OF_MEMORY || fail_memory(model->file.error);
}

static gltf_shape *shape_create(size_t target_count)
{
    gltf_shape *shape = allocate_zeroed(1, sizeof *shape);
    if (!shape)
        return NULL;
    shape->weights = allocate_zeroed(target_count, sizeof *shape->weights);
    shape->targets = allocate(target_count, sizeof *shape->targets);
    if (shape->weights && shape->targets)
        return shape;
    gltf_shape_free(shape);
    return NULL;
}

const gltf_shape *gltf_shape_find(gltf_model *model, const gltf_node *node, gltf_mesh *mesh)
{
    bool is_current = mesh->shape != NULL;
    if (!mesh->shape)
        mesh->shape = shape_create(mesh->target_count);
    if (!mesh->shape) {
        (void)fail_memory(model->file.error);
        return NULL;
    }
    for (size_t i = 0; i < mesh->target_count; i++) {
        bool is_driven;
        const value_range weight = gltf_weight_range(model, node, i, &is_driven);
        value_range *known = &mesh->shape->weights[i];
        is_current &= known->low == weight.low && known->high == weight.high;
        *known = weight;
    }
    return is_current || measure_mesh(model, mesh, mesh->shape) ? mesh->shape : NULL;
}

void gltf_shape_free(gltf_shape *shape)
{
    if (!shape)
        return;
    release(shape->weights);
    release(shape->targets);
    release(shape->joint_boxes);
    release(shape);
}
