/* Linked into fcull-faulty around the BVH's queries.
 *   FCULL_PLANT=wrong   lists its first object again in place of its last
 *   FCULL_PLANT=slow    takes 30% longer, by doing three queries in ten twice */
#include <stdlib.h>

#include "base/text.h"
#include "cull/query.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names */
fcull_visible __real_fcull_query(const fcull_index *, const fcull_frustum *, fcull_scratch *);
fcull_visible __wrap_fcull_query(const fcull_index *, const fcull_frustum *, fcull_scratch *);

static bool wrong, slow;

__attribute__((constructor)) static void start(void)
{
    const fcull_text planted = text_of(getenv("FCULL_PLANT"));
    wrong = text_equal(planted, text_of("wrong"));
    slow = text_equal(planted, text_of("slow"));
}

static bool is_bvh(const fcull_index *index)
{
    return strcmp(fcull_index_describe(index).strategy, "bvh") == 0;
}

fcull_visible __wrap_fcull_query(const fcull_index *index, const fcull_frustum *frustum,
                                 fcull_scratch *scratch)
{
    static _Thread_local fcull_frustum earlier[16]; /* repeating the latest would find it cached */
    static _Thread_local size_t calls;
    if (slow && is_bvh(index)) {
        fcull_frustum *slot = &earlier[calls % COUNT_OF(earlier)];
        if (++calls % 10 < 3)
            __real_fcull_query(index, slot, scratch);
        *slot = *frustum;
    }
    const fcull_visible found = __real_fcull_query(index, frustum, scratch);
    if (wrong && is_bvh(index) && found.count > 1)
        scratch->visible[found.count - 1] = found.objects[0];
    return found;
}
/* NOLINTEND(bugprone-reserved-identifier) */
