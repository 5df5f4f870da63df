#include "tool/cli/options.h"
#include "tool/commands/gen/generate.h"

static const char *shape_choice(size_t i)
{
    static const char *const names[] = {[SHAPE_BOXES] = "boxes",
                                        [SHAPE_SPHERES] = "spheres",
                                        [SHAPE_ORIENTED] = "oriented",
                                        [SHAPE_RANGED] = "ranged",
                                        NULL};
    return names[i];
}

static const option_spec OBJECTS = {
    .name = "objects", .value = "N", .help = "how many objects (10000)"};
static const option_spec CAMERAS = {
    .name = "cameras", .value = "K", .help = "how many cameras (16)"};
static const option_spec SEED = {
    .name = "seed", .value = "S", .help = "the same seed gives the same bytes (1)"};
static const option_spec SHAPE = {
    .name = "shape", .value = "NAME", .help = "the objects' bounds", .choice = shape_choice};

static bool read_recipe(const invocation *call, scene_recipe *recipe)
{
    size_t seed = 1, shape = SHAPE_BOXES;
    *recipe = (scene_recipe){.objects = 10000, .cameras = 16};
    if (call->operand_count != 1)
        return fail(call->error, "gen needs one kind of scene, such as city; see fcull gen --help");
    const bool ok =
        choose_word("kind", call->operands[0], generator_name, &recipe->kind, call->error) &&
        option_count(call, &OBJECTS, 0, FCULL_MAX_OBJECTS, &recipe->objects) &&
        option_count(call, &CAMERAS, 0, FCULL_MAX_CAMERAS, &recipe->cameras) &&
        option_count(call, &SEED, 0, SIZE_MAX, &seed) && option_choice(call, &SHAPE, &shape);
    recipe->seed = seed;
    recipe->shape = (generated_shape)shape;
    return ok;
}

static outcome run(invocation *call)
{
    scene_recipe recipe;
    fcull_scene_format format;
    if (!read_recipe(call, &recipe) || !scene_format_of(call, &format))
        return TROUBLE;
    fcull_scene *scene = scene_generate(&recipe, call->error);
    const outcome result = scene ? write_scene(call, scene, format) : TROUBLE;
    fcull_scene_free(scene);
    return result;
}

const command GEN_COMMAND = {
    .name = "gen",
    .operands = "KIND -o OUT",
    .summary = "make a reproducible synthetic scene",
    .description = "Writes a synthetic scene. KIND is one of:\n"
                   "  uniform    small objects spread through a 2 km cube\n"
                   "  city       towns on an 8 km plain, seen from the streets\n"
                   "  straddle   the worst case: most objects cross every camera's planes\n"
                   "  thin       long beams and cables\n"
                   "  giants     uniform, with a few objects far larger than the rest together\n"
                   "  clusters   eight dense clusters 10,000 km apart\n"
                   "  planet     the city, at the radius of the Earth\n"
                   "The shape `ranged` is boxes with layers and draw distances.\n",
    .examples = "  fcull gen city --objects 100000 --cameras 64 --seed 7 -o city.fcs\n"
                "  fcull gen uniform --shape spheres | fcull verify -\n",
    .options = (const option_spec *const[]){&OBJECTS, &CAMERAS, &SEED, &SHAPE, &OPTION_TO,
                                            OUTPUT_OPTIONS, NULL},
    .run = run,
    .operand_choice = generator_name,
};
