#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "io/gltf/accessors.h"
#include "io/gltf/model.h"
#include "text/escape.h"

enum { INSTANCE_PARTS = 3, WORK_PER_OBJECT = 256 };

static bool count_instances(gltf_file *file, gltf_instances *instances)
{
    const uint32_t parts[INSTANCE_PARTS] = {instances->translation, instances->rotation,
                                            instances->scale};
    if (!gltf_accessor_count(file, instances->counted_by, &instances->count))
        return false;
    for (int k = 0; k < INSTANCE_PARTS; k++) {
        uint64_t count = 0;
        if (parts[k] == GLTF_NONE)
            continue;
        if (!gltf_accessor_count(file, parts[k], &count) || !gltf_accessor_check(file, parts[k]))
            return false;
        if (count != instances->count)
            return fail(file->error, "its instancing attributes differ in count");
    }
    return instances->count <= MAX_OBJECTS ||
           fail(file->error, "more than the limit of %d objects", MAX_OBJECTS);
}

/* Before any object is made, so that too many are refused at once. By then every buffer of
 * instances is open, and has earned its allowance. */
static bool reserve_objects(gltf_model *model, object_table *objects)
{
    gltf_file *file = &model->file;
    uint64_t total = 0, work = 0;
    for (size_t i = 0; i < gltf_count(file, GLTF_NODES) && total <= MAX_OBJECTS; i++) {
        const gltf_node *node = &model->nodes[i];
        if (!node_has_role(node, ROLE_OBJECT))
            continue;
        if (node->instances && !count_instances(file, node->instances))
            return fail_within(file->error, "nodes[%zu]", i);
        const uint64_t count = node->instances ? node->instances->count : 1;
        const string_list *names = &model->names.list;
        total += count;
        work += count * (WORK_PER_OBJECT + string_at(names, node->id[ROLE_OBJECT]).length +
                         string_at(names, model->meshes[node->carries[ROLE_OBJECT]].name).length);
    }
    return gltf_spend(file, work, 1) && objects_reserve(objects, (size_t)total, file->error);
}

/* What the objects of one node share. */
typedef struct {
    const gltf_node *node;
    const gltf_mesh *mesh;
    aabb local;   /* morphed */
    aabb skinned; /* in the world, if the node has a skin */
    object_record object;
} node_objects;

static bool affine_is_finite(const affine *m)
{
    return all_finite(m->axis[0].v, 3) && all_finite(m->axis[1].v, 3) &&
           all_finite(m->axis[2].v, 3) && all_finite(m->origin.v, 3);
}

/* A still object keeps its oriented box; any other gets a world box around all its poses. */
static void set_bounds(node_objects *made, const affine *instance)
{
    const gltf_node *node = made->node;
    object_record *object = &made->object;
    const bool has_skin = node->skin != GLTF_NONE;
    const affine placed = affine_compose(&node->rest, instance);
    if (!has_skin && !node->moves && affine_is_finite(&placed)) {
        object->kind = OBJECT_BOX | OBJECT_TRANSFORM;
        object->box = made->local;
        object->transform = placed;
        return;
    }
    const sweep moves = node_sweep(node);
    object->kind = OBJECT_BOX;
    object->box = has_skin ? made->skinned : aabb_empty();
    if (!has_skin || made->mesh->has_unskinned || node->instances) {
        const aabb rigid = sweep_box(&moves, instance, &made->local);
        aabb_include(&object->box, &rigid);
    }
    /* The specification leaves instances of a skin open, so every reading is allowed for. */
    if (has_skin && node->instances) {
        const affine identity = affine_identity();
        const sweep still = sweep_of(&identity);
        const aabb alone = sweep_box(&still, instance, &made->skinned);
        const aabb under_node = sweep_box(&moves, instance, &made->skinned);
        aabb_include(&object->box, &alone);
        aabb_include(&object->box, &under_node);
    }
}

static bool add_object(node_objects *made, const affine *instance, object_table *objects,
                       fcull_error *error)
{
    if (made->object.kind != OBJECT_EMPTY)
        set_bounds(made, instance);
    return objects_add(objects, &made->object, error);
}

static bool read_part(gltf_file *file, uint32_t accessor, size_t width, gltf_values *part)
{
    return accessor == GLTF_NONE || gltf_accessor_values(file, accessor, width, part);
}

static void take_part(const gltf_values *part, size_t i, size_t width, double *out)
{
    for (size_t k = 0; part->numbers && k < width; k++)
        out[k] = (double)part->numbers[i * width + k];
}

static bool add_instances(gltf_file *file, node_objects *made, object_table *objects)
{
    const gltf_instances *instances = made->node->instances;
    const fcull_text id = made->object.id;
    gltf_values translations = {0}, rotations = {0}, scales = {0};
    bool ok = read_part(file, instances->translation, 3, &translations) &&
              read_part(file, instances->rotation, 4, &rotations) &&
              read_part(file, instances->scale, 3, &scales);
    char numbered[MAX_NAME_LENGTH];
    for (size_t i = 0; ok && i < instances->count; i++) {
        vec3 translation = {{0}}, scale = {{1, 1, 1}};
        double rotation[4] = {0, 0, 0, 1};
        take_part(&translations, i, 3, translation.v);
        take_part(&rotations, i, 4, rotation);
        take_part(&scales, i, 3, scale.v);
        const affine instance = gltf_compose_trs(translation, rotation, scale);
        snprintf(numbered, sizeof numbered, "%.*s#%zu", TEXT_ARGS(id), i);
        made->object.id = id.length ? text_of(numbered) : id;
        ok = add_object(made, &instance, objects, file->error);
    }
    made->object.id = id;
    release(translations.numbers);
    release(rotations.numbers);
    release(scales.numbers);
    return ok;
}

static bool add_node(gltf_model *model, const gltf_node *node, object_table *objects)
{
    const gltf_mesh *mesh = &model->meshes[node->carries[ROLE_OBJECT]];
    node_objects made = {.node = node, .mesh = mesh, .object = OBJECT_DEFAULTS};
    made.object.id = string_at(&model->names.list, node->id[ROLE_OBJECT]);
    made.object.asset = string_at(&model->names.list, mesh->name);
    made.object.weight = mesh->triangles;
    char numbered[32];
    if (!mesh->name) {
        snprintf(numbered, sizeof numbered, "mesh%u", node->carries[ROLE_OBJECT]);
        made.object.asset = text_of(numbered);
    }
    if (mesh->box.min.v[0] > mesh->box.max.v[0])
        made.object.kind = OBJECT_EMPTY;
    else if (!gltf_morphed_box(model, node, &made.local) ||
             (node->skin != GLTF_NONE &&
              !gltf_skinned_box(model, node->skin, &made.local, &made.skinned)))
        return false;
    const affine identity = affine_identity();
    return node->instances ? add_instances(&model->file, &made, objects)
                           : add_object(&made, &identity, objects, model->file.error);
}

bool gltf_objects_add(gltf_model *model, object_table *objects)
{
    if (!reserve_objects(model, objects))
        return false;
    for (size_t i = 0; i < gltf_count(&model->file, GLTF_NODES); i++) {
        const gltf_node *node = &model->nodes[i];
        if (node_has_role(node, ROLE_OBJECT) && !add_node(model, node, objects))
            return fail_within(model->file.error, "nodes[%zu]", i);
    }
    return true;
}
