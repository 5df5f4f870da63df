/* The containers and the sort of src/base, against plain arrays. */
#include <stdio.h>
#include <stdlib.h>

#include "base/bitset.h"
#include "base/counting_sort.h"
#include "base/parallel.h"
#include "base/radix_sort.h"
#include "base/string_list.h"
#include "support/testing.h"

static void require_members(bitset *set, const bool *expected)
{
    uint32_t *list = allocate(set->size + BITSET_DRAIN_OVERRUN, sizeof *list);
    const size_t count = bitset_drain(set, list);
    size_t next = 0;
    for (size_t i = 0; i < set->size; i++) {
        if (expected[i])
            REQUIRE(next < count && list[next++] == i);
    }
    assert_int_equal(next, count);
    assert_int_equal(bitset_drain(set, list), 0);
    release(list);
}

static void a_bitset_lists_its_members_in_order(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 63, 64, 65, 4095, 4096, 4097, 20000};
    random_source random = {1};
    for (size_t k = 0; k < 2 * COUNT_OF(sizes); k++) {
        const size_t size = sizes[k / 2], count = (size + 2) / 3;
        bool *expected = allocate_zeroed(size, sizeof *expected);
        uint32_t *members = allocate(count, sizeof *members);
        bitset set;
        REQUIRE(bitset_create(&set, size));
        for (size_t i = 0; i < count; i++) {
            members[i] = (uint32_t)random_below(&random, size);
            expected[members[i]] = true;
        }
        bitset_add_all(&set, members, count, NULL);
        if (count) {
            bitset_remove(&set, members[0]);
            expected[members[0]] = false;
        }
        for (uint32_t i = 0; i < size; i++)
            REQUIRE(bitset_has(&set, i) == expected[i]);
        if (k % 2) {
            bitset_invert(&set);
            for (size_t i = 0; i < size; i++)
                expected[i] = !expected[i];
        }
        require_members(&set, expected);
        bitset_free(&set);
        release(members);
        release(expected);
    }
}

static void a_string_set_numbers_distinct_strings(void **state)
{
    (void)state;
    enum { DISTINCT = 3000 };
    string_set set = {0};
    assert_int_equal(string_set_find(&set, text_of("0")), STRING_ABSENT);
    for (uint32_t i = 0; i < 3 * DISTINCT; i++) {
        char word[16];
        snprintf(word, sizeof word, "%.0u", i % DISTINCT); /* 0 gives the empty string */
        uint32_t number;
        REQUIRE(string_set_intern(&set, text_of(word), &number, NULL));
        assert_int_equal(number, i % DISTINCT);
        assert_int_equal(string_set_find(&set, text_of(word)), number);
        REQUIRE(text_equal(string_at(&set.list, number), text_of(word)));
    }
    assert_int_equal(set.list.count, DISTINCT);
    assert_int_equal(string_set_find(&set, text_of("01")), STRING_ABSENT);
    string_set_free(&set);
}

static void a_borrowed_string_list_is_copied_before_it_grows(void **state)
{
    (void)state;
    char bytes[] = "abc";
    uint32_t offsets[] = {0, 1, 3};
    string_list list = {.bytes = bytes, .offsets = offsets, .count = 2, .borrowed = true};
    REQUIRE(string_list_add(&list, text_of("defg"), NULL));
    REQUIRE(text_equal(string_at(&list, 1), text_of("bc")));
    REQUIRE(text_equal(string_at(&list, 2), text_of("defg")));
    assert_string_equal(bytes, "abc");
    string_list_free(&list);
}

static int by_key_then_value(const void *a, const void *b)
{
    const keyed_value *x = a, *y = b;
    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    return (x->value > y->value) - (x->value < y->value);
}

/* Each item must end up fewer than `unsorted_run` places from where a full sort puts it. */
static void check_sort(size_t count, uint32_t key_mask, unsigned threads, size_t unsorted_run)
{
    keyed_value *items = allocate(3 * count, sizeof *items), *expected = items + count;
    random_source random = {count ^ key_mask};
    for (uint32_t i = 0; i < count; i++)
        items[i] = expected[i] = (keyed_value){i, (uint32_t)random_bits(&random) & key_mask};
    qsort(expected, count, sizeof *expected, by_key_then_value);
    const radix_options options = {threads, unsorted_run,
                                   allocate(radix_counter_count(count, threads), sizeof(uint32_t))};
    radix_sort(items, items + 2 * count, count, &options);
    for (size_t i = 0; i < count; i++) {
        bool found = false;
        const size_t first = i < unsorted_run ? 0 : i - unsorted_run + 1;
        for (size_t k = first; k < min_size(i + unsorted_run, count); k++)
            found |= by_key_then_value(&items[k], &expected[i]) == 0;
        REQUIRE(found);
    }
    release(options.counters);
    release(items);
}

static void the_radix_sort_is_stable_on_any_threads(void **state)
{
    (void)state;
    static const size_t counts[] = {0, 1, 2, 9, 1000, 70000};
    static const uint32_t masks[] = {0, 1, UINT32_MAX, 05555555555, 0x80000FFF, 0x80040020};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        for (size_t m = 0; m < COUNT_OF(masks); m++) {
            check_sort(counts[c], masks[m], 1 + (unsigned)m % 3, 1);
            check_sort(counts[c], masks[m], 3 - (unsigned)m % 3, 16);
        }
    }
}

enum { LOOP_ITEMS = 1000, LOOP_THREADS = 4 };

typedef struct {
    unsigned visits[LOOP_ITEMS];
    size_t by_worker[LOOP_THREADS];
} loop_tally;

static void tally_range(void *context, unsigned worker, size_t begin, size_t end)
{
    loop_tally *tally = context;
    tally->by_worker[worker] += end - begin;
    for (size_t i = begin; i < end; i++)
        tally->visits[i]++;
}

static void a_parallel_loop_covers_its_range_once(void **state)
{
    (void)state;
    loop_tally tally = {0};
    parallel_for_workers(LOOP_THREADS, LOOP_ITEMS, 7, tally_range, &tally);
    for (size_t i = 0; i < LOOP_ITEMS; i++)
        assert_int_equal(tally.visits[i], 1);
    size_t total = 0;
    for (size_t i = 0; i < LOOP_THREADS; i++)
        total += tally.by_worker[i];
    assert_int_equal(total, LOOP_ITEMS);
}

static void the_counting_sort_is_stable(void **state)
{
    (void)state;
    const uint32_t keys[] = {3, 1, 3, 1, 0}, values[] = {50, 40, 30, 20, 10};
    uint32_t sorted[5];
    size_t starts[6];
    counting_sort(keys, values, 5, 5, sorted, starts);
    assert_memory_equal(sorted, ((uint32_t[]){10, 40, 20, 50, 30}), sizeof sorted);
    assert_memory_equal(starts, ((size_t[]){0, 1, 3, 3, 5, 5}), sizeof starts);
    counting_sort(keys, NULL, 5, 5, sorted, starts);
    assert_memory_equal(sorted, ((uint32_t[]){4, 1, 3, 0, 2}), sizeof sorted);
    counting_sort(NULL, NULL, 0, 0, sorted, starts);
    assert_int_equal(starts[0], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bitset_lists_its_members_in_order),
        cmocka_unit_test(a_string_set_numbers_distinct_strings),
        cmocka_unit_test(a_borrowed_string_list_is_copied_before_it_grows),
        cmocka_unit_test(the_radix_sort_is_stable_on_any_threads),
        cmocka_unit_test(a_parallel_loop_covers_its_range_once),
        cmocka_unit_test(the_counting_sort_is_stable),
    };
    return RUN_TESTS(tests);
}
