/* glTF and GLB, under varied load options. Blind mutations nearly always break the JSON or the
 * lengths of a GLB's chunks, so this has a mutator that mostly keeps both whole. */
#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fuzz/exercise.h"
#include "io/gltf/glb.h"
#include "scene/scene.h"

/* ---- Exercising */

/* A camera's flight is cut into legs as the scene is loaded. A frame takes at most 32, but a whole
 * flight takes thousands once a mutated key makes it long or wild. So every input is first loaded
 * with a few frames, and without frames only if those cover all of it in few legs. */
enum { MOST_LEGS = 32 };

static bool has_short_flights(const fcull_scene *scene, const fcull_load_options *options)
{
    const bool is_covered = scene->timeline.end * options->fps < (double)options->last_frame + 1;
    return is_covered && scene->cameras.views.motion_count <= MOST_LEGS;
}

static fcull_load_options choose_options(random_source *choices)
{
    static const char *const every_clip[] = {"*"};
    fcull_load_options options = {
        .aspect = 1.5, .keep_model = true, .fps = 24, .has_frames = true, .last_frame = 1};
    if (one_in(choices, 4))
        options.fps = 0.5;
    options.lights = one_in(choices, 2);
    options.triangles = !one_in(choices, 4);
    options.primitives = one_in(choices, 2);
    options.resources = one_in(choices, 2);
    options.animations = every_clip;
    options.animation_count = one_in(choices, 8);
    return options;
}

/* Prunes about half of the objects. What is left must load, and still have the others. */
static void prune_and_reload(const fcull_scene *scene, const fcull_load_options *options,
                             random_source *choices)
{
    static uint32_t seen[MOST_OBJECTS];
    size_t count = 0;
    for (uint32_t i = 0; i < fcull_object_count(scene); i++) {
        if (one_in(choices, 2))
            seen[count++] = i;
    }
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    const bool pruned = fcull_prune(scene, seen, count, NULL, out, NULL, NULL);
    fclose(out);
    if (pruned) {
        fcull_error error;
        fcull_scene *again = fcull_scene_parse(bytes, size, "pruned", options, &error);
        require(again, error.message);
        require(fcull_object_count(again) >= count, "pruning lost an object that is seen");
        fcull_scene_free(again);
    }
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    random_source choices = choices_for(data, size);
    fcull_load_options options = choose_options(&choices);
    fcull_scene *scene = fcull_scene_parse(data, size, "input", &options, NULL);
    if (scene && has_short_flights(scene, &options) && one_in(&choices, 4)) {
        fcull_scene_free(scene);
        options.fps = 0;
        options.has_frames = false;
        scene = fcull_scene_parse(data, size, "input", &options, NULL);
    }
    if (scene && is_small_scene(scene)) {
        if (one_in(&choices, 4))
            prune_and_reload(scene, &options, &choices);
        else
            exercise_scene(scene, &choices);
    }
    fcull_scene_free(scene);
    return 0;
}

/* ---- Mutating */

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* Replaces the digits of one number. Each mutate_ function returns the new size. */
static size_t mutate_number(uint8_t *json, size_t size, size_t max_size, random_source *choices)
{
    static const char *const numbers[] = {"0",    "1",    "2",    "3",     "4",     "5",
                                          "6",    "12",   "0.5",  "-1",    "1e-30", "1e38",
                                          "5120", "5121", "5123", "65536", "null"};
    const fcull_text number = text_of(numbers[random_below(choices, COUNT_OF(numbers))]);
    size_t begin = random_below(choices, size);
    while (begin < size && !isdigit(json[begin]))
        begin++;
    size_t end = begin;
    while (end < size && (isdigit(json[end]) || json[end] == '.'))
        end++;
    if (begin == size || size + number.length > max_size)
        return size;
    memmove(json + begin + number.length, json + end, size - end);
    memcpy(json + begin, number.bytes, number.length);
    return begin + number.length + size - end;
}

static size_t mutate_json(uint8_t *json, size_t size, size_t max_size, random_source *choices)
{
    if (one_in(choices, 2))
        return mutate_number(json, size, max_size, choices);
    return LLVMFuzzerMutate(json, size, max_size);
}

/* Keeps the size, since the JSON's offsets depend on it. */
static void mutate_buffer(uint8_t *buffer, size_t size, random_source *choices)
{
    static const float numbers[] = {0, 1, -1, 0.5F, 1e-40F, 3e38F, -3e38F, INFINITY, NAN};
    if (one_in(choices, 2)) {
        LLVMFuzzerMutate(buffer, size, size);
        return;
    }
    const size_t at = random_below(choices, size / sizeof(float)) * sizeof(float);
    memcpy(buffer + at, &numbers[random_below(choices, COUNT_OF(numbers))], sizeof(float));
}

static void add_to_word(uint8_t *at, size_t change)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    word += (uint32_t)change;
    memcpy(at, &word, sizeof word);
}

/* Mutates the JSON chunk, which starts at byte `begin`, and puts the GLB's lengths right. */
static size_t mutate_chunk(uint8_t *glb, size_t size, size_t max_size, size_t begin, size_t length,
                           random_source *choices)
{
    enum { FILE_LENGTH_AT = 8, CHUNK_HEADER_SIZE = 8 };
    const size_t rest = size - begin - length;
    uint8_t *const parked = memmove(glb + max_size - rest, glb + begin + length, rest);
    const size_t new_length = mutate_json(glb + begin, length, max_size - rest - begin, choices);
    memmove(glb + begin + new_length, parked, rest);
    add_to_word(glb + FILE_LENGTH_AT, new_length - length);
    add_to_word(glb + begin - CHUNK_HEADER_SIZE, new_length - length);
    return begin + new_length + rest;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    random_source choices = {seed};
    const input_file input = {.name = "", .bytes = (char *)data, .size = size};
    glb_parts parts;
    if (size > max_size || one_in(&choices, 16))
        return LLVMFuzzerMutate(data, size, max_size);
    if (!is_glb_scene(&input) || !glb_split(&input, &parts, NULL) || !parts.json_chunk.length)
        return mutate_json(data, size, max_size, &choices);
    if (parts.binary.length >= sizeof(float) && one_in(&choices, 3)) {
        mutate_buffer(data + (parts.binary.bytes - input.bytes), parts.binary.length, &choices);
        return size;
    }
    return mutate_chunk(data, size, max_size, (size_t)(parts.json_chunk.bytes - input.bytes),
                        parts.json_chunk.length, &choices);
}
