/* The containers and sorts of base/, each against the plainest way to do its job. */
#include "support/testing.h"

#include <stdio.h>

#include "base/bitset.h"
#include "base/counting_sort.h"
#include "base/radix_sort.h"
#include "base/string_list.h"

static void a_bitset_lists_its_members_in_order(void **state)
{
    (void)state;
    enum { LARGEST = 9000 };
    static const size_t sizes[] = {1,    63,   64,     65,
                                   4096, 4097, LARGEST}; /* around each level's edge */
    static uint32_t members[LARGEST + BITSET_DRAIN_OVERRUN];
    random_source random = {1};
    for (size_t round = 0; round < 4 * COUNT_OF(sizes); round++) {
        const size_t size = sizes[round / 4];
        const bool inverts = round % 2, is_sparse = round % 4 < 2;
        bool expected[LARGEST] = {false};
        bitset set;
        REQUIRE(bitset_create(&set, size));
        for (size_t i = 0; i < (is_sparse ? 3 : size); i++) {
            const uint32_t member = (uint32_t)random_below(&random, size);
            expected[member] = i % 3 != 2;
            if (expected[member])
                bitset_add(&set, member);
            else
                bitset_remove(&set, member);
        }
        if (inverts)
            bitset_invert(&set);
        const size_t count = bitset_drain(&set, members);
        size_t listed = 0;
        for (uint32_t member = 0; member < size; member++) {
            if (expected[member] != inverts)
                assert_int_equal(members[listed++], member);
        }
        assert_int_equal(count, listed);
        assert_int_equal(bitset_drain(&set, members), 0);
        bitset_free(&set);
    }
}

static void a_string_set_numbers_in_order_of_first_appearance(void **state)
{
    (void)state;
    enum { DISTINCT = 5000 };
    string_set set = {0};
    assert_int_equal(string_set_find(&set, text_of("")), STRING_ABSENT);
    for (uint32_t i = 0; i < 2 * DISTINCT; i++) {
        char name[16];
        snprintf(name, sizeof name, "%.0u", i % DISTINCT); /* the first is empty */
        assert_int_equal(string_set_find(&set, text_of(name)),
                         i < DISTINCT ? STRING_ABSENT : i - DISTINCT);
        uint32_t number;
        REQUIRE(string_set_intern(&set, text_of(name), &number, NULL));
        assert_int_equal(number, i % DISTINCT);
        REQUIRE(text_equal(string_at(&set.list, number), text_of(name)));
    }
    assert_int_equal(set.list.count, DISTINCT);
    string_set_free(&set);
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

/* Only the bits of `mask` differ between the keys. */
static void require_radix_sorts(size_t count, uint32_t mask, unsigned threads)
{
    keyed_value *items = allocate(count, sizeof *items), *spare = allocate(count, sizeof *spare);
    uint32_t *keys = allocate(count, sizeof *keys);
    const radix_options options = {
        .threads = threads,
        .unsorted_run = 1,
        .counters = allocate(radix_counter_count(count, threads), sizeof(uint32_t))};
    REQUIRE(items && spare && keys && options.counters);
    random_source random = {count};
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint32_t)random_bits(&random) | ~mask;
        items[i] = (keyed_value){.value = i, .key = keys[i]};
    }
    radix_sort(items, spare, count, &options);
    /* Pairs that strictly ascend are distinct, so none was lost. */
    for (size_t i = 0; i < count; i++) {
        REQUIRE(items[i].value < count && items[i].key == keys[items[i].value]);
        if (i > 0 && items[i - 1].key == items[i].key)
            REQUIRE(items[i - 1].value < items[i].value);
        else if (i > 0)
            REQUIRE(items[i - 1].key < items[i].key);
    }
    release(items);
    release(spare);
    release(keys);
    release(options.counters);
}

static void the_radix_sort_is_stable_on_any_number_of_threads(void **state)
{
    (void)state;
    static const size_t counts[] = {0, 1, 2, 300, 150000};
    static const uint32_t masks[] = {UINT32_MAX, 0, 0x80000001, 0x00FFF000};
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(masks); i++) {
        for (unsigned threads = 1; threads <= 3; threads += 2)
            require_radix_sorts(counts[i / COUNT_OF(masks)], masks[i % COUNT_OF(masks)], threads);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bitset_lists_its_members_in_order),
        cmocka_unit_test(a_string_set_numbers_in_order_of_first_appearance),
        cmocka_unit_test(the_counting_sort_is_stable),
        cmocka_unit_test(the_radix_sort_is_stable_on_any_number_of_threads),
    };
    return RUN_TESTS(tests);
}
