/* Which nodes the default scene draws, and under which parents. Mostly that is the file's own
 * trees. A node is drawn in a further place, as a copy, if it is both a root and the child of a
 * drawn node, or is a level of detail of several nodes. */
#include "io/gltf/extensions.h"
#include "io/gltf/model.h"

enum {
    MAX_LEVEL_NESTING = 8, /* levels of detail within levels of detail; deeper means a cycle */
    BUDGET_PER_COPY = 4 * sizeof(gltf_node), /* the array doubles, and a copy may have poses */
};

/* Climbs from each node until it meets one that is listed already, and lists the nodes passed in
 * reverse. `climb_of` records, counting from 1, the climb that first reached each node; meeting the
 * current climb again means a cycle. */
static bool list_parents_first(gltf_model *model, uint32_t *climb_of)
{
    size_t listed = 0;
    for (uint32_t start = 0; start < model->node_count; start++) {
        uint32_t at = start;
        while (at != GLTF_NONE && !climb_of[at]) {
            climb_of[at] = start + 1;
            listed++;
            at = model->nodes[at].parent;
        }
        if (at != GLTF_NONE && climb_of[at] == start + 1)
            return fail(model->file.error, "nodes[%u]: it is its own ancestor, in a cycle", at);
        size_t place = listed;
        for (uint32_t passed = start; passed != at; passed = model->nodes[passed].parent)
            model->parents_first[--place] = passed;
    }
    return true;
}

static bool order_nodes(gltf_model *model)
{
    release(model->parents_first);
    model->parents_first = allocate(model->node_count, sizeof *model->parents_first);
    uint32_t *climb_of = allocate_zeroed(model->node_count, sizeof *climb_of);
    bool ok = model->parents_first && climb_of;
    if (ok)
        ok = list_parents_first(model, climb_of);
    else
        (void)fail_memory(model->file.error);
    release(climb_of);
    return ok;
}

/* A node's place among its children and siblings, as the file has it. */
typedef struct {
    uint32_t first_child, next_sibling;
} tree_links;

/* A breadth-first walk of the scene. */
typedef struct {
    gltf_model *model;
    tree_links *links; /* for each node of the file */
    uint32_t *drawn;   /* the nodes in the scene so far */
    size_t drawn_count, drawn_capacity;
    size_t expanded; /* how many of them have had their children added */
} scene_walk;

static void link_children(const gltf_model *model, tree_links *links)
{
    for (size_t i = 0; i < model->node_count; i++)
        links[i] = (tree_links){.first_child = GLTF_NONE, .next_sibling = GLTF_NONE};
    for (uint32_t i = (uint32_t)model->node_count; i-- > 0;) {
        const uint32_t parent = model->nodes[i].parent;
        if (parent != GLTF_NONE) {
            links[i].next_sibling = links[parent].first_child;
            links[parent].first_child = i;
        }
    }
}

/* Appends a copy of the node, and changes `*index` to the copy's. */
static bool copy_node(gltf_model *model, uint32_t *index)
{
    if (!gltf_budget_spend(&model->file, 1, BUDGET_PER_COPY))
        return false;
    if (model->node_count >= INT32_MAX ||
        !RESERVE(model->nodes, model->node_capacity, model->node_count + 1))
        return fail_memory(model->file.error);
    gltf_node *copy = &model->nodes[model->node_count];
    model->nodes[*index].has_copies = true;
    *copy = model->nodes[*index];
    copy->details = NULL;
    *index = (uint32_t)model->node_count++;
    return true;
}

/* Puts a node of the file into the scene, or a copy of it if it is there already. */
static bool draw(scene_walk *walk, uint32_t index, uint32_t parent, bool is_level)
{
    gltf_model *model = walk->model;
    if (model->nodes[index].in_scene && !copy_node(model, &index))
        return false;
    if (!RESERVE(walk->drawn, walk->drawn_capacity, walk->drawn_count + 1))
        return fail_memory(model->file.error);
    walk->drawn[walk->drawn_count++] = index;
    gltf_node *node = &model->nodes[index];
    node->in_scene = true;
    node->parent = parent;
    node->is_level = is_level;
    return true;
}

static bool draw_descendants(scene_walk *walk)
{
    for (; walk->expanded < walk->drawn_count; walk->expanded++) {
        const uint32_t parent = walk->drawn[walk->expanded];
        uint32_t child = walk->links[walk->model->nodes[parent].source].first_child;
        for (; child != GLTF_NONE; child = walk->links[child].next_sibling) {
            if (!draw(walk, child, parent, false))
                return false;
        }
    }
    return true;
}

/* Some exporters also list a lower level in the scene, beside the first level or under it. */
static bool is_drawn_with(const gltf_model *model, uint32_t level, uint32_t first)
{
    const gltf_node *node = &model->nodes[level];
    if (level == model->nodes[first].source)
        return true;
    if (!node->in_scene)
        return false;
    if (node->parent == first)
        return true;
    const gltf_node *other = &model->nodes[first];
    return node->parent == other->parent && node->is_level == other->is_level;
}

static bool draw_levels_of(scene_walk *walk, uint32_t first)
{
    gltf_model *model = walk->model;
    const gltf_node_details *details = node_details(model, &model->nodes[first]);
    if (!details)
        return true;
    if (!gltf_budget_spend(&model->file, details->level_count, sizeof *details->levels))
        return false;
    for (size_t i = 0; i < details->level_count; i++) {
        if (is_drawn_with(model, details->levels[i], first))
            continue;
        if (!draw(walk, details->levels[i], first, true))
            return false;
    }
    return true;
}

/* Each round draws the trees below what the last one added, and then their levels of detail. */
static bool draw_scene(scene_walk *walk)
{
    for (int round = 0; walk->expanded < walk->drawn_count; round++) {
        if (round > MAX_LEVEL_NESTING)
            return fail(walk->model->file.error,
                        "MSFT_lod: the levels of detail form a cycle, or nest more than %d deep",
                        MAX_LEVEL_NESTING);
        const size_t begin = walk->expanded;
        if (!draw_descendants(walk))
            return false;
        for (size_t i = begin; i < walk->expanded; i++) {
            if (!draw_levels_of(walk, walk->drawn[i]))
                return false;
        }
    }
    return true;
}

/* A root that has a parent is drawn as if it had none, as three.js draws it. */
static bool read_roots(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    (void)index;
    scene_walk *walk = context;
    const cJSON *roots = NULL, *item;
    if (!json_get_list(json, "nodes", &roots, file->error))
        return false;
    file->all_unbounded |= gltf_has_moving_extension(json);
    cJSON_ArrayForEach (item, roots) {
        uint32_t root;
        if (!gltf_as_index(file, item, "node", GLTF_NODES, &root))
            return false;
        if (walk->model->nodes[root].in_scene)
            continue;
        if (!draw(walk, root, GLTF_NONE, false))
            return false;
    }
    return true;
}

static bool walk_scene(scene_walk *walk, uint32_t scene)
{
    gltf_model *model = walk->model;
    walk->links = allocate(model->node_count, sizeof *walk->links);
    if (!walk->links)
        return fail_memory(model->file.error);
    link_children(model, walk->links);
    return gltf_read(&model->file, GLTF_SCENES, scene, read_roots, walk) && draw_scene(walk);
}

bool gltf_hierarchy_build(gltf_model *model)
{
    gltf_file *file = &model->file;
    /* Ordering finds any cycle, which the walk would never leave. */
    if (!order_nodes(model))
        return false;
    if (!gltf_count(file, GLTF_SCENES)) {
        load_warn(file->options, "%s: the file has no scenes, so it adds nothing", file->json.name);
        return true;
    }
    uint32_t scene = 0;
    if (!gltf_index(file, file->header, "scene", GLTF_SCENES, &scene))
        return false;
    scene_walk walk = {.model = model};
    const bool ok = walk_scene(&walk, scene);
    release(walk.links);
    release(walk.drawn);
    /* The walk may have added nodes and changed parents. */
    return ok && order_nodes(model);
}
