/* Tells the scene which objects one clip moves, and narrows their boxes for all time. */
#include "io/gltf/model.h"

/* The tracks of a node's morph weights, if those are all that drives them. Else NO_TRACK. */
static uint32_t tracks_of_weights(const gltf_model *model, const gltf_node *node)
{
    const gltf_weights *of_node = node_weights(model, node);
    const gltf_weights *of_mesh = &model->meshes[node->carries[ROLE_OBJECT]].weights;
    /* A node's own weights override its mesh's, and viewers differ on whether animated ones too. */
    if (of_mesh->channel_count && (of_node->channel_count || of_node->rest))
        return NO_TRACK;
    const gltf_weights *driven = of_node->channel_count ? of_node : of_mesh;
    return driven->track_count == driven->channel_count ? driven->tracks : NO_TRACK;
}

static timed_morph *make_morph(gltf_model *model, const gltf_node *node, const gltf_mesh *mesh,
                               uint32_t tracks)
{
    if (!gltf_budget_spend(&model->file, mesh->target_count, sizeof(morph_target)))
        return NULL;
    timed_morph *morph = movers_add_morph(&model->scene->movers, mesh->target_count);
    if (!morph) {
        (void)fail_memory(model->file.error);
        return NULL;
    }
    morph->base = mesh->box;
    morph->track = tracks;
    for (size_t i = 0; i < mesh->target_count; i++) {
        morph_target *target = &morph->targets[i];
        if (mesh->shape->is_measured) {
            *target = mesh->shape->targets[i];
        } else {
            target->offsets = mesh->target_boxes[i];
            target->full = (aabb){vec3_add(mesh->box.min, target->offsets.min),
                                  vec3_add(mesh->box.max, target->offsets.max)};
        }
        bool is_driven;
        const value_range weight = gltf_weight_range(model, node, i, &is_driven);
        target->undriven = is_driven ? EMPTY_RANGE : weight;
    }
    return morph;
}

static bool find_rest_box(gltf_model *model, const gltf_node *node, const timed_morph *morph,
                          aabb *box)
{
    const size_t count = model->meshes[node->carries[ROLE_OBJECT]].target_count;
    float time = 0, *weights = allocate(count, sizeof *weights);
    if (!weights)
        return fail_memory(model->file.error);
    for (size_t i = 0; i < count; i++)
        weights[i] = (float)gltf_rest_weight(model, node, i);
    const animation_track at_rest = {
        .times = &time, .values = weights, .key_count = 1, .width = count, .interpolation = STEP};
    *box = morph_box(morph, &at_rest, (interval){0, 0});
    release(weights);
    return true;
}

/* The weights' ranges allow every target at its extreme at once, which the keys may never ask for.
 * A vertex is linear in the weights, so any blend of rest and the tracks' values lies in a box that
 * holds the mesh at each of those. Along a straight track, the keys alone are enough. */
static bool narrow_by_keys(gltf_model *model, const gltf_node *node, const timed_morph *morph,
                           aabb *local)
{
    const animation_track *tracks = model->scene->timeline.tracks;
    aabb all;
    if (!find_rest_box(model, node, morph, &all))
        return false;
    for (uint32_t number = morph->track; number != NO_TRACK; number = tracks[number].next) {
        const animation_track *track = &tracks[number];
        if (!gltf_spend_on_narrowing(model, track->key_count * track->width))
            return true;
        const bool is_cubic = track->interpolation == CUBIC_SPLINE;
        for (size_t key = 0; key < track->key_count; key++) {
            /* Two keys on their own, since keys that share a time would hide each other. */
            animation_track part = *track;
            part.times += key;
            part.values += key * track->width * (is_cubic ? 3 : 1);
            part.key_count = is_cubic ? min_size(2, track->key_count - key) : 1;
            const aabb box = morph_box(morph, &part, (interval){-HUGE_VAL, HUGE_VAL});
            aabb_include(&all, &box);
        }
    }
    *local = aabb_narrowed(local, &all);
    return true;
}

static bool follow_weights(gltf_model *model, const gltf_node *node, const gltf_mesh *mesh,
                           gltf_body *body)
{
    body->moving.clip = clip_join(node_weights(model, node)->clip, mesh->weights.clip);
    const uint32_t tracks = tracks_of_weights(model, node);
    if (tracks == NO_TRACK || node->skin != GLTF_NONE)
        return true;
    const timed_morph *morph = make_morph(model, node, mesh, tracks);
    if (model->scene->timeline.tracks[tracks].next == NO_TRACK)
        body->moving.morph = morph;
    return morph && narrow_by_keys(model, node, morph, &body->local);
}

static bool add_part(gltf_model *model, const gltf_node *carrier, const affine *first,
                     const aabb *box, gltf_body *body)
{
    if (!RESERVE(model->mover_parts, model->mover_part_capacity, body->moving.part_count + 1))
        return fail_memory(model->file.error);
    mover_part *part = &model->mover_parts[body->moving.part_count++];
    *part = (mover_part){.place = node_place(carrier), .box = *box};
    part->place.offset = affine_compose(&part->place.offset, first);
    const uint32_t clip = timeline_node_clip(&model->scene->timeline, part->place.node);
    body->moving.clip = clip_join(body->moving.clip, clip);
    return true;
}

/* Without its vertices' weights, any joint may carry the whole mesh. */
static bool add_joints(gltf_model *model, const gltf_node *node, const gltf_shape *shape,
                       gltf_body *body)
{
    const gltf_skin *skin = gltf_skin_get(model, node->skin);
    if (!skin || !gltf_budget_spend(&model->file, skin->count, sizeof(mover_part)))
        return false;
    body->is_unbounded = skin->is_unbounded;
    const bool has_boxes =
        shape->has_joints && shape->joint_count && shape->joint_count <= skin->count;
    body->skinned = aabb_empty();
    for (size_t i = 0; i < (has_boxes ? shape->joint_count : skin->count); i++) {
        const aabb *box = has_boxes ? &shape->joint_boxes[i] : &body->local;
        if (aabb_is_empty(box))
            continue;
        const gltf_joint *joint = &skin->joints[i];
        const pose_bounds poses = node_poses(&model->nodes[joint->node]);
        const aabb carried = pose_bounds_box(&poses, &joint->inverse_bind, box);
        aabb_include(&body->skinned, &carried);
        if (!add_part(model, &model->nodes[joint->node], &joint->inverse_bind, box, body))
            return false;
    }
    return true;
}

bool gltf_body_find(gltf_model *model, const gltf_node *node, gltf_mesh *mesh, gltf_body *body)
{
    const bool is_skinned = node->skin != GLTF_NONE;
    const affine identity = affine_identity();
    *body = (gltf_body){.moving.is_rigid = !is_skinned && !mesh->target_count};
    if (!gltf_morphed_box(model, node, mesh, &body->local))
        return false;
    if (body->moving.is_rigid)
        return !node->place || add_part(model, node, &identity, &body->local, body);

    const gltf_shape *shape = gltf_shape_find(model, node, mesh);
    if (!shape)
        return false;
    if (shape->is_measured)
        body->local = shape->box;
    if (!follow_weights(model, node, mesh, body) ||
        (is_skinned && !add_joints(model, node, shape, body)))
        return false;
    const bool node_carries = !is_skinned || mesh->has_unskinned;
    return !node_carries || add_part(model, node, &identity, &body->local, body);
}

bool gltf_mover_add(gltf_model *model, const gltf_node *node, const gltf_body *body,
                    const affine *instance)
{
    fcull_scene *scene = model->scene;
    mover moving = body->moving;
    const bool is_skinned = node->skin != GLTF_NONE;
    if (moving.clip == NO_CLIP || moving.clip == SEVERAL_CLIPS || (is_skinned && instance))
        return true;
    moving.object = (uint32_t)scene->objects.count - 1;
    mover_part first = model->mover_parts[0];
    if (instance)
        first.place.offset = affine_compose(&first.place.offset, instance);
    if (!gltf_budget_spend(&model->file, 1, sizeof moving + sizeof first) ||
        !movers_add(&scene->movers, &moving, instance ? &first : model->mover_parts,
                    model->file.error))
        return false;
    /* Narrowing costs time, and gains much only for a skin, or for chosen clips, whose boxes need
     * not hold the rest pose. */
    const bool has_world_box = !(scene->objects.kind[moving.object] & OBJECT_TRANSFORM);
    if (!has_world_box || !(is_skinned || moving.clip == CHOSEN_CLIP))
        return true;
    if (!RESERVE(model->to_narrow, model->to_narrow_capacity, model->to_narrow_count + 1))
        return fail_memory(model->file.error);
    model->to_narrow[model->to_narrow_count++] = (uint32_t)scene->movers.count - 1;
    return true;
}

bool gltf_movers_narrow(gltf_model *model)
{
    fcull_scene *scene = model->scene;
    const bool fades = model->file.options->animation_count == 0;
    if (!model->to_narrow_count)
        return true;
    return timeline_find_cuts(&scene->timeline, model->file.error) &&
           movers_narrow_boxes(&scene->timeline, &scene->movers, model->to_narrow,
                               model->to_narrow_count, fades, scene->objects.box,
                               model->file.error);
}
