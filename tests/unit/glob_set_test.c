/* Sets of globs give what fnmatch gives for each pattern. */
#include <fnmatch.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/testing.h"
#include "tool/analysis/glob_set.h"

enum { WORD_SIZE = 7 };

static void random_word(random_source *random, const char *letters, char word[WORD_SIZE])
{
    const size_t length = random_bits(random) % WORD_SIZE;
    for (size_t i = 0; i < length; i++)
        word[i] = letters[random_bits(random) % strlen(letters)];
    word[length] = '\0';
}

static void matches_are_those_of_fnmatch(void **state)
{
    (void)state;
    random_source random = {1};
    for (int round = 0; round < 3000; round++) {
        char patterns[3][WORD_SIZE], name[WORD_SIZE];
        bool used[COUNT_OF(patterns)] = {false};
        glob_set set = {0};
        for (size_t i = 0; i < COUNT_OF(patterns); i++) {
            random_word(&random, "aabb***?[]!\\", patterns[i]);
            assert_true(glob_set_add(&set, patterns[i], NULL));
        }
        for (int k = 0; k < 40; k++) {
            random_word(&random, "aaabbb[]*", name);
            bool any = false;
            for (size_t i = 0; i < COUNT_OF(patterns); i++) {
                if (fnmatch(patterns[i], name, 0) == 0)
                    any = used[i] = true;
            }
            assert_int_equal(glob_set_match(&set, text_of(name)), any);
        }
        const bool *unused = memchr(used, false, sizeof used);
        assert_ptr_equal(glob_set_unmatched(&set), unused ? patterns[unused - used] : NULL);
        glob_set_free(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(matches_are_those_of_fnmatch)};
    return RUN_TESTS(tests);
}
