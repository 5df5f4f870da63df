/* Makes an object of each node with a mesh, or of each of its primitives and instances. */
#include <stdio.h>

#include "io/gltf/accessors.h"
#include "io/gltf/model.h"

/* About the memory that an object takes in the scene and its index, without its id and asset. */
enum { BUDGET_PER_OBJECT = 256 };

/* The transforms of a node's instances. A part that is absent has no `first`. */
typedef struct {
    uint64_t count;
    gltf_values translation, rotation, scale;
} instance_list;

static const gltf_instancing *instancing_of(const gltf_model *model, const gltf_node *node)
{
    const gltf_node_details *details = node_details(model, node);
    if (!details || details->instancing.any_attribute == GLTF_NONE)
        return NULL;
    return &details->instancing;
}

static bool open_attribute(gltf_file *file, uint32_t accessor, size_t width, uint64_t count,
                           gltf_values *values)
{
    if (accessor == GLTF_NONE)
        return true;
    const gltf_accessor *described = gltf_accessor_get(file, accessor);
    if (!described)
        return false;
    if (described->dense.values.count != count)
        return fail(file->error, "its instancing attributes differ in count");
    return gltf_accessor_values(file, accessor, width, values);
}

static bool open_instances(gltf_file *file, const gltf_instancing *instancing, instance_list *list)
{
    const gltf_accessor *any = gltf_accessor_get(file, instancing->any_attribute);
    if (!any)
        return false;
    *list = (instance_list){.count = any->dense.values.count};
    if (list->count > MAX_OBJECTS)
        return fail(file->error, "more than the limit of %d objects", MAX_OBJECTS);
    return open_attribute(file, instancing->translation, 3, list->count, &list->translation) &&
           open_attribute(file, instancing->rotation, 4, list->count, &list->rotation) &&
           open_attribute(file, instancing->scale, 3, list->count, &list->scale);
}

/* Copies an element to `out`, unless the attribute is absent. */
static void copy_attribute(const gltf_values *values, size_t i, double *out)
{
    for (size_t k = 0; values->first && k < values->width; k++)
        out[k] = gltf_value(values, i, k);
}

static affine instance_transform(const instance_list *list, size_t i)
{
    gltf_trs trs = {.scale = {{1, 1, 1}}, .rotation = {0, 0, 0, 1}};
    copy_attribute(&list->translation, i, trs.translation.v);
    copy_attribute(&list->rotation, i, trs.rotation);
    copy_attribute(&list->scale, i, trs.scale.v);
    return gltf_compose_trs(&trs);
}

static size_t part_count(const gltf_mesh *mesh)
{
    return mesh->parts ? mesh->primitive_count : 1;
}

/* Counts the objects before any is made, so that too many are refused at once. */
static bool reserve_objects(gltf_model *model)
{
    gltf_file *file = &model->file;
    const string_list *names = &model->names.list;
    uint64_t total = 0, bytes = 0;
    for (size_t i = 0; i < model->node_count && total <= MAX_OBJECTS; i++) {
        const gltf_node *node = &model->nodes[i];
        if (!node_has_role(node, ROLE_OBJECT))
            continue;
        const gltf_instancing *instancing = instancing_of(model, node);
        instance_list instances = {.count = 1};
        if (instancing && !open_instances(file, instancing, &instances))
            return fail_within(file->error, "nodes[%u]", node->source);
        const gltf_mesh *mesh = &model->meshes[node->carries[ROLE_OBJECT]];
        const size_t text_bytes =
            string_at(names, node->id[ROLE_OBJECT]).length + string_at(names, mesh->name).length;
        const uint64_t count = instances.count * part_count(mesh);
        total += count;
        bytes += min_size(count, MAX_OBJECTS) * (BUDGET_PER_OBJECT + text_bytes);
    }
    return gltf_budget_spend(file, bytes, 1) &&
           objects_reserve(&model->scene->objects, (size_t)total, file->error);
}

/* What the objects of one node share. */
typedef struct {
    const gltf_node *node;
    const gltf_mesh *mesh;
    bool is_instanced, is_empty, is_unbounded;
    gltf_body body;
    object_record object;
} node_objects;

static bool affine_is_finite(const affine *m)
{
    return all_finite(m->axis[0].v, 3) && all_finite(m->axis[1].v, 3) &&
           all_finite(m->axis[2].v, 3) && all_finite(m->origin.v, 3);
}

static void include_poses(aabb *world, const pose_bounds *poses, const affine *instance,
                          const aabb *box)
{
    const aabb image = pose_bounds_box(poses, instance, box);
    aabb_include(world, &image);
}

/* The world box around an object in all its poses. */
static aabb box_of_all_poses(const node_objects *shared, const affine *instance)
{
    const pose_bounds poses = node_poses(shared->node);
    if (shared->node->skin == GLTF_NONE)
        return pose_bounds_box(&poses, instance, &shared->body.local);
    aabb box = shared->body.skinned;
    if (shared->mesh->has_unskinned || shared->is_instanced)
        include_poses(&box, &poses, instance, &shared->body.local);
    /* The specification does not say how a skin is instanced, so allow for the instance's transform
     * both with the node's and without it. */
    if (shared->is_instanced) {
        const affine identity = affine_identity();
        const pose_bounds unmoved = pose_bounds_of(&identity);
        include_poses(&box, &unmoved, instance, &shared->body.skinned);
        include_poses(&box, &poses, instance, &shared->body.skinned);
    }
    return box;
}

/* A still object keeps its oriented box; any other gets a world box around all its poses. */
static bool add_object(gltf_model *model, node_objects *shared, const affine *instance)
{
    object_table *objects = &model->scene->objects;
    const gltf_node *node = shared->node;
    object_record *object = &shared->object;
    const affine transform = affine_compose(&node->world, instance);
    if (shared->is_empty) {
        object->kind = OBJECT_EMPTY;
    } else if (node->skin == GLTF_NONE && !node->poses && affine_is_finite(&transform)) {
        object->kind = OBJECT_BOX | OBJECT_TRANSFORM;
        object->box = shared->body.local;
        object->transform = transform;
    } else {
        object->kind = OBJECT_BOX;
        object->box = box_of_all_poses(shared, instance);
    }
    if (shared->is_unbounded && !shared->is_empty)
        object->kind |= OBJECT_ALWAYS_VISIBLE;
    if (!objects_add(objects, object, model->file.error) ||
        !gltf_mover_add(model, node, &shared->body, shared->is_instanced ? instance : NULL))
        return false;
    if (object->kind != (OBJECT_BOX | OBJECT_TRANSFORM))
        return true;
    const gltf_mesh *parts = model->meshes[node->carries[ROLE_OBJECT]].parts;
    const uint32_t primitive = parts ? (uint32_t)(shared->mesh - parts) : GLTF_NONE;
    return gltf_triangles_assign(model, node, primitive, instance, objects->count - 1);
}

static bool add_instances(gltf_model *model, const gltf_instancing *instancing,
                          node_objects *shared)
{
    instance_list instances;
    if (!open_instances(&model->file, instancing, &instances))
        return false;
    const fcull_text node_id = shared->object.id;
    char id[MAX_NAME_LENGTH];
    bool ok = true;
    for (size_t i = 0; ok && i < instances.count; i++) {
        if (node_id.length) {
            snprintf(id, sizeof id, "%.*s#%zu", TEXT_ARGS(node_id), i);
            shared->object.id = text_of(id);
        }
        const affine instance = instance_transform(&instances, i);
        ok = add_object(model, shared, &instance);
    }
    shared->object.id = node_id;
    return ok;
}

/* `mesh` is the node's, or a part of it. */
static bool add_mesh(gltf_model *model, const gltf_node *node, gltf_mesh *mesh, fcull_text asset)
{
    const gltf_instancing *instancing = instancing_of(model, node);
    node_objects shared = {
        .node = node,
        .mesh = mesh,
        .is_instanced = instancing,
        .is_empty = aabb_is_empty(&mesh->box),
        .is_unbounded = node->is_unbounded || mesh->is_unbounded,
        .object = OBJECT_DEFAULTS,
    };
    if (!shared.is_empty && !gltf_body_find(model, node, mesh, &shared.body))
        return false;
    shared.is_unbounded |= shared.body.is_unbounded || model->file.all_unbounded;
    shared.object.id = string_at(&model->names.list, node->id[ROLE_OBJECT]);
    shared.object.asset = asset;
    shared.object.weight = mesh->triangles;
    if (instancing)
        return add_instances(model, instancing, &shared);
    const affine identity = affine_identity();
    return add_object(model, &shared, &identity);
}

/* The mesh's name or number, and the primitive's number if there is one. */
static fcull_text asset_name(const gltf_model *model, uint32_t mesh, uint32_t primitive,
                             char text[MAX_NAME_BYTES + NUMBER_TEXT_SIZE])
{
    const fcull_text name = string_at(&model->names.list, model->meshes[mesh].name);
    if (name.length && primitive == FCULL_NO_INDEX)
        return name;
    const int length =
        name.length ? sprintf(text, "%.*s", TEXT_ARGS(name)) : sprintf(text, "mesh%u", mesh);
    if (primitive != FCULL_NO_INDEX)
        sprintf(text + length, ":%u", primitive);
    return text_of(text);
}

/* Records the origin of the objects from `first` on, which are a node's instances if it has any. */
static bool add_origins(const gltf_model *model, const gltf_node *node, uint32_t primitive,
                        size_t first)
{
    fcull_scene *scene = model->scene;
    fcull_origin origin = {.file = scene->provenance.current_file,
                           .node = node->source,
                           .instance = FCULL_NO_INDEX,
                           .primitive = primitive};
    for (size_t i = first; i < scene->objects.count; i++) {
        if (instancing_of(model, node))
            origin.instance = (uint32_t)(i - first);
        if (!provenance_add_origin(&scene->provenance, i, origin, model->file.error))
            return false;
    }
    return true;
}

static bool add_node(gltf_model *model, const gltf_node *node)
{
    gltf_mesh *whole = &model->meshes[node->carries[ROLE_OBJECT]];
    for (size_t i = 0; i < part_count(whole); i++) {
        gltf_mesh *mesh = whole->parts ? &whole->parts[i] : whole;
        const uint32_t primitive = whole->parts ? mesh->primitives->number : FCULL_NO_INDEX;
        char text[MAX_NAME_BYTES + NUMBER_TEXT_SIZE];
        const fcull_text asset = asset_name(model, node->carries[ROLE_OBJECT], primitive, text);
        const size_t first = model->scene->objects.count;
        if (!add_mesh(model, node, mesh, asset) || !add_origins(model, node, primitive, first))
            return false;
    }
    return true;
}

bool gltf_objects_add(gltf_model *model)
{
    if (!reserve_objects(model))
        return false;
    for (size_t i = 0; i < model->node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        if (node_has_role(node, ROLE_OBJECT) && !add_node(model, node))
            return fail_within(model->file.error, "nodes[%u]", node->source);
    }
    return true;
}
