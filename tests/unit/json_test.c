/* The text layer: the JSON cursor, accessors and writer, escapes and number formats. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "support/testing.h"
#include "text/escape.h"
#include "text/json_tree.h"
#include "text/json_values.h"
#include "text/json_writer.h"
#include "text/numbers.h"

static fcull_error error;

static json_cursor cursor_on(const char *text)
{
    return json_open("t", text_of(text), &error);
}

static cJSON *parsed(const char *text)
{
    json_cursor cursor = cursor_on(text);
    cJSON *value = json_check_and_parse(&cursor);
    assert_non_null(value);
    return value;
}

static void skipping_checks_the_syntax(void **state)
{
    (void)state;
    const char *const bad[] = {"[1 2]",    "[,]",   "[1,]",      "[1}",  "{\"a\"}",
                               "{\"a\":}", "{1:2}", "[nope]",    "[1e]", "[-]",
                               "[1.2.3]",  "[.5]",  "[\"\\x\"]", "[1:2]"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        json_cursor cursor = cursor_on(bad[i]);
        assert_false(json_skip(&cursor));
    }
    const char *good = "[{}, {\"a\" : [[], -1.5e+3, 012, 1., true, null, \"\\u0000é\"]}, 1]";
    for (size_t length = 0; length <= strlen(good); length++) {
        char *exact = memcpy(allocate_bytes(length), good, length);
        json_cursor cursor = json_open("t", (fcull_text){exact, length}, &error);
        const bool whole = length == strlen(good);
        assert_int_equal(json_skip(&cursor), whole);
        release(exact);
    }
}

static void only_what_is_used_is_refused(void **state)
{
    (void)state;
    cJSON *object = parsed("{\"nul\":\"a\\u0000\",\"half\":\"\\ud800\",\"pair\":\"\\ud83c\\udf32\","
                           "\"same\":[1],\"same\":[1.0],\"two\":1,\"two\":2}");
    const char *string = NULL;
    double number = 0;
    assert_true(json_get_string(object, "pair", &string, &error));
    assert_string_equal(string, "🌲");
    assert_false(json_get_string(object, "nul", &string, &error));
    assert_non_null(strstr(error.message, "NUL"));
    assert_false(json_get_string(object, "half", &string, &error));
    assert_non_null(strstr(error.message, "surrogate"));
    assert_true(json_get_numbers(object, "same", FINITE, 1, &number, &error) && number == 1);
    assert_false(json_get_number(object, "two", FINITE, &number, &error));
    assert_non_null(strstr(error.message, "twice"));
    cJSON_Delete(object);
}

static void *read_nested(void *text)
{
    json_cursor cursor = cursor_on(text);
    cJSON *value = json_check_and_parse(&cursor);
    const bool ok = value && json_check_repeat(value, value, "", &error);
    cJSON_Delete(value);
    return ok ? text : NULL;
}

static void the_deepest_value_fits_a_small_stack(void **state)
{
    (void)state;
    static char text[2 * MAX_JSON_DEPTH + 1];
    memset(text, '[', MAX_JSON_DEPTH);
    memset(text + MAX_JSON_DEPTH, ']', MAX_JSON_DEPTH);
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 10);
    assert_int_equal(pthread_create(&thread, &attributes, read_nested, text), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    assert_non_null(result);
}

static void load_escaped_scene(void *loaded, size_t begin, size_t end)
{
    static const char text[] = "{\"id\":\"\\u00e9\",\"center\":[0,0,0.5],\"radius\":1}";
    for (size_t i = begin; i < end; i++) {
        fcull_scene *scene = fcull_scene_parse(text, strlen(text), "t", NULL, NULL);
        ((bool *)loaded)[i] = scene && text_equal(fcull_object_id(scene, 0), text_of("é"));
        fcull_scene_free(scene);
    }
}

static void threads_may_load_scenes_at_once(void **state)
{
    (void)state;
    bool loaded[2000] = {false};
    parallel_for(4, COUNT_OF(loaded), 10, load_escaped_scene, loaded);
    assert_null(memchr(loaded, false, sizeof loaded));
}

static void small_trees_equal_cjsons(void **state)
{
    (void)state;
    json_tree *tree = json_tree_create();
    random_source random = {1};
    for (int i = 0; i < 20000; i++) {
        char text[200];
        const double value = ldexp((double)(int64_t)random_bits(&random), -(i % 90));
        snprintf(text, sizeof text,
                 "{\"a\": [%.*g, %.*f, -0, {}], \"é\":\"\",\"c\":true,\"d\":null}", 1 + i % 19,
                 value, i % 21, value);
        json_cursor cursor = cursor_on(text);
        const cJSON *small = json_tree_parse(tree, &cursor);
        cJSON *expected = parsed(text);
        assert_ptr_equal(cursor.at, cursor.end);
        assert_true(json_check_repeat(small, expected, "", &error));
        assert_true(signbit(cJSON_GetArrayItem(small->child, 2)->valuedouble) != 0);
        cJSON_Delete(expected);
    }
    json_cursor escaped = cursor_on("{\"a\":\"\\n\"}");
    assert_string_equal(json_tree_parse(tree, &escaped)->child->valuestring, "\n");
    /* Each lies halfway between two doubles. */
    json_cursor ties = cursor_on("{\"a\":9007199254740993,\"b\":4503599627370497.5}");
    const cJSON *first = json_tree_parse(tree, &ties)->child;
    assert_true(first->valuedouble == 0x1p53 && first->next->valuedouble == 0x1p52 + 2);
    json_tree_free(tree);
}

static void the_writer_places_commas_and_lines(void **state)
{
    (void)state;
    char text[200] = "";
    json_writer json = {.out = fmemopen(text, sizeof text, "w")};
    json_begin_object(&json, NULL);
    json_write_id(&json, "a", text_of("07"), true);
    json_begin_list(&json, "b");
    json_write_number(&json, NULL, -0.0);
    json_break_line(&json);
    json_write_number(&json, NULL, HUGE_VAL);
    json_write_string(&json, NULL, "\"\n");
    json_end_list(&json);
    json_end_document(&json);
    fclose(json.out);
    assert_string_equal(text, "{\"a\":\"07\",\"b\":[0,\nnull,\"\\\"\\u000a\"]}\n");
}

static void assert_escapes(escaper *escape, const char *text, const char *expected)
{
    char out[100] = "";
    escape(out, text_of(text));
    assert_string_equal(out, expected);
}

static void escapes_and_numbers(void **state)
{
    (void)state;
    assert_escapes(escape_csv, "=a,\"", "\"'=a,\"\"\"");
    assert_escapes(escape_xml, "<&", "&#60;&#38;");
    assert_escapes(escape_markdown, "a|b", "a\\|b");
    assert_int_equal(text_cut(text_of("aé"), 2).length, 1);
    assert_string_equal(count_text(1234567).text, "1,234,567");
    assert_string_equal(measure_text(6400000.0126).text, "6400000.013");
    assert_string_equal(duration_text(999.6).text, "1.00 µs");
    assert_string_equal(statistic_text(1234567.8).text, "1234568");
}

static void numbers_are_spelt_short_or_as_printf_would(void **state)
{
    (void)state;
    random_source random = {2};
    for (int i = 0; i < 100000; i++) {
        /* Few bits give the ties, and powers of ten the carries. */
        const int64_t bits = (int64_t)random_bits(&random) / ((int64_t)1 << i % 60);
        double value = ldexp((double)bits, -(i % 83));
        if (i < 40)
            value = nextafter(pow(10, i % 20 - 4), i < 20 ? 0 : HUGE_VAL);
        char found[NUMBER_TEXT_SIZE], expected[NUMBER_TEXT_SIZE];
        number_text(found, value);
        assert_true(strtod(found, NULL) == value);
        snprintf(expected, sizeof expected, "%.15g", value);
        if (strtod(expected, NULL) != value)
            snprintf(expected, sizeof expected, "%.17g", value);
        if (fabs(value) >= 0.1)
            assert_string_equal(found, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_checks_the_syntax),
        cmocka_unit_test(only_what_is_used_is_refused),
        cmocka_unit_test(the_deepest_value_fits_a_small_stack),
        cmocka_unit_test(threads_may_load_scenes_at_once),
        cmocka_unit_test(small_trees_equal_cjsons),
        cmocka_unit_test(the_writer_places_commas_and_lines),
        cmocka_unit_test(escapes_and_numbers),
        cmocka_unit_test(numbers_are_spelt_short_or_as_printf_would),
    };
    return RUN_TESTS(tests);
}
