/* Files that change while they are in use, and saving through the library. */
#include "support/testing.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"

static char folder[] = "/tmp/fcull-test-XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    return rmdir(folder);
}

/* Writes over the file where it lies, as cp does, and gives it the time `seconds`. */
static void fill_file(const char *path, char byte, size_t size, time_t seconds)
{
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    for (size_t i = 0; i < size; i++)
        fputc(byte, file);
    REQUIRE(fclose(file) == 0);
    const struct timespec times[2] = {{.tv_sec = seconds}, {.tv_sec = seconds}};
    REQUIRE(utimensat(AT_FDCWD, path, times, 0) == 0);
}

static void a_change_while_reading_is_an_error(void **state)
{
    (void)state;
    const size_t size = INPUT_CHUNK + 100, new_sizes[] = {0, size, size + 1};
    for (size_t i = 0; i < COUNT_OF(new_sizes); i++) {
        input_file input;
        fcull_error error;
        fill_file("f", 'a', size, 1);
        REQUIRE(input_open_lazily(&input, "f", &error));
        fill_file("f", 'b', new_sizes[i], 2);
        REQUIRE(input_fetch(&input, 0, INPUT_CHUNK, &error) && input.bytes[INPUT_CHUNK - 1] == 'a');
        REQUIRE(!input_fetch_rest(&input, &error) && strstr(error.message, "f: the file changed"));
        input_close(&input);
    }
    unlink("f");
}

static void a_file_that_is_replaced_by_renaming_is_read_as_it_was(void **state)
{
    (void)state;
    input_file input;
    fcull_error error;
    fill_file("f", 'a', INPUT_CHUNK + 1, 1);
    fill_file("g", 'b', 1, 2);
    REQUIRE(input_open_lazily(&input, "f", &error) && rename("g", "f") == 0);
    REQUIRE(input_fetch_rest(&input, &error) && input.bytes[INPUT_CHUNK] == 'a');
    input_close(&input);
    unlink("f");
}

static void a_saved_scene_loads_and_outlives_its_file(void **state)
{
    (void)state;
    fcull_scene *scene = scene_from_json("{'objects':[{'id':'ball','center':[1,2,3],'radius':4}]}");
    const char *const paths[] = {"s.fcs", "s.JSON"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        REQUIRE(fcull_scene_save(scene, paths[i], NULL));
        fcull_scene *loaded = fcull_scene_load(&paths[i], 1, NULL, NULL);
        REQUIRE(loaded);
        fill_file(paths[i], 0, 0, 1);
        fcull_bounds bounds;
        fcull_scene_get_bounds(loaded, 0, &bounds);
        REQUIRE(bounds.radius == 4 && text_equal(fcull_object_id(loaded, 0), text_of("ball")));
        fcull_scene_free(loaded);
        unlink(paths[i]);
    }
    fcull_error error;
    REQUIRE(!fcull_scene_save(scene, "s.txt", &error) && error.status == FCULL_BAD_INPUT);
    REQUIRE(!fcull_scene_save(scene, "absent/s.fcs", &error) && error.status == FCULL_IO);
    FILE *full = fopen("/dev/full", "w");
    REQUIRE(full && !fcull_scene_write(scene, full, FCULL_SCENE_JSON, &error));
    REQUIRE(error.status == FCULL_IO);
    fclose(full);
    fcull_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_while_reading_is_an_error),
        cmocka_unit_test(a_file_that_is_replaced_by_renaming_is_read_as_it_was),
        cmocka_unit_test(a_saved_scene_loads_and_outlives_its_file),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
