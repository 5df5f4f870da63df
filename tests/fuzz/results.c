/* Saved results. One that is accepted must hold only names and numbers that exist. */
#include <stdlib.h>

#include "fuzz/exercise.h"
#include "tool/results/result.h"

static bool is_sound(const saved_result *result, const result_names *names)
{
    for (size_t camera = 0; camera < names->cameras.list.count; camera++) {
        const id_list seen = result_list(result, camera);
        if (seen.count > names->ids.list.count)
            return false;
        for (size_t i = 0; i < seen.count; i++) {
            if (seen.ids[i] >= names->ids.list.count)
                return false;
            const fcull_text id = string_at(&names->ids.list, seen.ids[i]);
            if (text_printable_length(id) < id.length)
                return false;
        }
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fcull_error error;
    input_file input;
    saved_result result = {0};
    result_names names = {0};
    if (input_copy(&input, "input", data, size, &error) &&
        result_read(&result, &names, &input, &error) && !is_sound(&result, &names))
        abort();
    result_free(&result);
    result_names_free(&names);
    input_close(&input);
    return 0;
}
