/* JSON must read alike on one thread and on several. Threads share only long text, so the input's
 * line breaks are widened with spaces until it is long enough. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "fuzz/exercise.h"
#include "io/json/run_finder.h"

/* Enough for two of the run finder's pieces, unless most line breaks come before the objects. */
enum { ADDED_SPACES = 2 * RUN_SIZE };

static void print_warning(void *out, const char *message)
{
    fprintf(out, "%s\n", message);
}

/* The warnings, and then the error or the scene in binary. Free its bytes. */
static fcull_text outcome(fcull_text json, unsigned threads)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    const fcull_load_options options = {
        .depth_range = {-1, 1}, .threads = threads, .warn = print_warning, .warn_context = out};
    fcull_error error;
    fcull_scene *scene = fcull_scene_parse(json.bytes, json.length, "input", &options, &error);
    if (!scene || !fcull_scene_write(scene, out, FCULL_SCENE_BINARY, &error))
        fputs(error.message, out);
    fcull_scene_free(scene);
    fclose(out);
    return (fcull_text){bytes, size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t breaks = count_newlines((const char *)data, (const char *)data + size);
    char *wide = breaks ? malloc(size + ADDED_SPACES) : NULL;
    if (!wide)
        return 0;
    memset(wide, ' ', size + ADDED_SPACES);
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n')
            length += ADDED_SPACES / breaks;
        wide[length++] = (char)data[i];
    }
    const fcull_text json = {wide, length};
    const fcull_text alone = outcome(json, 1), shared = outcome(json, 2);
    require(text_equal(alone, shared), "threads changed the outcome");
    free((char *)alone.bytes);
    free((char *)shared.bytes);
    free(wide);
    return 0;
}
