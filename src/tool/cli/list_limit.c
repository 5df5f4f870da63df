#include "tool/cli/list_limit.h"

const option_spec OPTION_LIST_LIMIT = {"limit", "N",
                                       "cut each list after N entries (10); 0 for all", NULL, 0};

bool read_list_limit(const invocation *call, size_t *limit)
{
    size_t given = 10;
    const bool ok = option_count(call, &OPTION_LIST_LIMIT, 0, SIZE_MAX, &given);
    *limit = given ? given : SIZE_MAX;
    return ok;
}
