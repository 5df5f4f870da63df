/* The reader of saved results, on buffers of exact size so that sanitizers see any overrun. */
#include "support/testing.h"

#include <stdio.h>

#include "tool/results/result.h"

/* Each says that "a" sees x and 7, and that "b" sees nothing. */
static const char *const SAMPLES[] = {
    "\357\273\277camera\tid\r\na\tx\r\n\r\nb\t\ra\t7\t\na\tx",
    ("{\"objects\":2,\"results\":[{\"visible\":[\"\\u0078\",7],\"camera\":\"a\",\"count\":2},"
     "{\"camera\":\"b\",\"visible\":[]}]}"),
    "{\"camera\":\"a\",\"visible\":[\"x\",7.0,7]}\n[{\"camera\":\"b\",\"visible\":[]}]",
};

static bool read_bytes(saved_result *result, result_names *names, const char *bytes, size_t size)
{
    input_file input;
    fcull_error error;
    REQUIRE(input_copy(&input, "sample", bytes, size, &error));
    const bool ok = result_read(result, names, &input, &error);
    input_close(&input);
    REQUIRE(ok || strncmp(error.message, "sample:", 7) == 0);
    return ok;
}

static void formats_share_their_numbers(void **state)
{
    (void)state;
    result_names names = {0};
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        saved_result result;
        REQUIRE(read_bytes(&result, &names, SAMPLES[i], strlen(SAMPLES[i])));
        const id_list list = result_list(&result, 0);
        REQUIRE(list.count == 2 && list.ids[0] == 0 && list.ids[1] == 1);
        REQUIRE(result_names_camera(&result, 1) && result_list(&result, 1).count == 0);
        REQUIRE(!result_names_camera(&result, 2) && result_list(&result, 2).count == 0);
        REQUIRE(names.cameras.list.count == 2 && names.ids.list.count == 2);
        result_free(&result);
    }
    result_names_free(&names);
}

static void require_distinct_names(id_list list, const result_names *names)
{
    for (size_t i = 0; i < list.count; i++) {
        REQUIRE(list.ids[i] < names->ids.list.count);
        const fcull_text id = string_at(&names->ids.list, list.ids[i]);
        REQUIRE(id.length && text_printable_length(id) == id.length);
        for (size_t j = 0; j < i; j++)
            REQUIRE(list.ids[i] != list.ids[j]);
    }
}

static void damaged_files_are_refused_or_well_formed(void **state)
{
    (void)state;
    static const char noise[] = "{}[],:\"\\\t\r\n -0.e7xa\xEF";
    random_source random = {1};
    for (size_t round = 0; round < 30000; round++) {
        char bytes[256];
        const size_t whole =
            (size_t)snprintf(bytes, sizeof bytes, "%s", SAMPLES[round % COUNT_OF(SAMPLES)]);
        for (size_t edits = random_below(&random, 4); edits; edits--)
            bytes[random_below(&random, whole)] = noise[random_below(&random, sizeof noise)];
        result_names names = {0};
        saved_result result;
        const bool ok =
            read_bytes(&result, &names, bytes, round % 2 ? whole : random_below(&random, whole));
        for (size_t camera = 0; ok && camera < names.cameras.list.count; camera++)
            require_distinct_names(result_list(&result, camera), &names);
        result_free(&result);
        result_names_free(&names);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_share_their_numbers),
        cmocka_unit_test(damaged_files_are_refused_or_well_formed),
    };
    return RUN_TESTS(tests);
}
