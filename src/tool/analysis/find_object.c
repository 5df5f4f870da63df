#include "tool/analysis/find_object.h"

#include <string.h>

#include "base/text.h"

/* Longer ids are seldom typed by hand, and are slow to compare. */
enum { MAX_SUGGESTED_LENGTH = 40 };

/* The id that is most like the typed one; empty if none is near. */
static fcull_text nearest_id(const fcull_scene *scene, const char *typed)
{
    suggestion search = {.typed = typed};
    fcull_text nearest = {0};
    char best[MAX_SUGGESTED_LENGTH + 1];
    for (size_t i = 0, count = fcull_object_count(scene); i < count; i++) {
        const fcull_text id = fcull_object_id(scene, i);
        if (id.length > MAX_SUGGESTED_LENGTH)
            continue;
        char word[sizeof best] = "";
        memcpy(word, id.bytes, id.length);
        suggestion_offer(&search, word);
        if (search.best != word)
            continue;
        nearest = id;
        if (search.distance == 1) /* none can be nearer */
            break;
        search.best = memcpy(best, word, sizeof best);
    }
    return nearest;
}

static bool refuse_id(const fcull_scene *scene, const char *id, fcull_error *error)
{
    const fcull_text typed = text_of(id);
    const size_t count = fcull_object_count(scene);
    for (size_t i = 0; i < count; i++) {
        if (text_equal(fcull_object_asset(scene, i), typed))
            return fail(error, "\"%.200s\" is an asset, not an id; its first object is \"%.*s\"",
                        id, TEXT_BRIEF(fcull_object_id(scene, i)));
    }
    const fcull_text nearest = nearest_id(scene, id);
    if (nearest.length)
        return fail(error, "no object has the id \"%.200s\"; did you mean \"%.*s\"?", id,
                    TEXT_BRIEF(nearest));
    return fail(error, "no object has the id \"%.200s\", of %zu in the scene", id, count);
}

bool find_object(const fcull_scene *scene, const char *id, size_t *object, fcull_error *error)
{
    const fcull_text wanted = text_of(id);
    for (size_t i = 0, count = fcull_object_count(scene); i < count; i++) {
        if (text_equal(fcull_object_id(scene, i), wanted)) {
            *object = i;
            return true;
        }
    }
    return refuse_id(scene, id, error);
}
