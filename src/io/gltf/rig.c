/* Puts the nodes that animations move into the scene's timeline. */
#include "io/gltf/model.h"

static vector_bounds bounds_of_ranges(const value_range ranges[3])
{
    const aabb box = {{{ranges[0].low, ranges[1].low, ranges[2].low}},
                      {{ranges[0].high, ranges[1].high, ranges[2].high}}};
    return (vector_bounds){.center = aabb_center(&box), .error = aabb_half(&box)};
}

trs_bounds gltf_bounds_of_ranges(const gltf_trs_ranges *ranges)
{
    trs_bounds trs = {.translation = bounds_of_ranges(ranges->translation),
                      .scale = bounds_of_ranges(ranges->scale),
                      .rotation = rotation_bounds_of(ranges->rest_rotation)};
    /* While every keyframe is within 60 degrees of rest, so are the arcs between them; past that,
     * allow any turn. */
    trs.rotation.stray = ranges->max_half_sine < 0.5 ? asin(ranges->max_half_sine) : M_PI_2;
    trs.rotation.distortion = rotation_distortion(ranges->max_norm_error);
    return trs;
}

static bool set_place(gltf_model *model, gltf_node *node, attachment place)
{
    if (!node->place)
        node->place = allocate_bytes(sizeof *node->place);
    if (!node->place)
        return fail_memory(model->file.error);
    *node->place = place;
    return true;
}

static bool add_to_rig(gltf_model *model, gltf_node *node, const rig_node *added)
{
    attachment place = {.offset = affine_identity()};
    return timeline_add_node(&model->scene->timeline, added, &place.node, model->file.error) &&
           set_place(model, node, place);
}

bool gltf_rig_add_untimed(gltf_model *model, gltf_node *node)
{
    const rig_node added = {
        .clip = SEVERAL_CLIPS,
        .idle = {.scale.center = {{1, 1, 1}},
                 .rotation = rotation_bounds_of((double[]){0, 0, 0, 1})},
        .has_before = true,
        .before = node_poses(node),
    };
    return add_to_rig(model, node, &added);
}

bool gltf_rig_add(gltf_model *model, gltf_node *node, const gltf_node *parent, const affine *local,
                  const gltf_trs_ranges *animation)
{
    const attachment above = node_place(parent);
    if (!animation)
        return set_place(model, node,
                         (attachment){above.node, affine_compose(&above.offset, local)});
    const bool is_too_deep = above.node != NO_RIG_NODE &&
                             model->scene->timeline.nodes[above.node].depth == MAX_RIG_DEPTH;
    if (animation->is_untimed || is_too_deep)
        return gltf_rig_add_untimed(model, node);
    rig_node added = {.parent = above.node,
                      .idle = gltf_bounds_of_ranges(animation),
                      .rest_translation = animation->rest_translation,
                      .rest_scale = animation->rest_scale,
                      .has_before = !affine_is_identity(&above.offset),
                      .before = pose_bounds_of(&above.offset)};
    memcpy(added.tracks, animation->tracks, sizeof added.tracks);
    return add_to_rig(model, node, &added);
}
