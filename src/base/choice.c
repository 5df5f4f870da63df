#include "base/choice.h"

#include <stdio.h>
#include <strings.h>

#include "base/text.h"

int choose(const char *what, const char *typed, const void *rows, size_t count, size_t row_size,
           fcull_error *error)
{
    suggestion nearest = {.typed = typed};
    char all[256] = "";
    for (size_t i = 0; i < count; i++) {
        const char *name;
        memcpy(&name, (const char *)rows + i * row_size, sizeof name);
        if (strcasecmp(name, typed) == 0)
            return (int)i;
        suggestion_offer(&nearest, name);
        const size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", name);
    }
    if (nearest.best)
        (void)fail(error, "unknown %s \"%.60s\"; did you mean \"%s\"?", what, typed, nearest.best);
    else
        (void)fail(error, "unknown %s \"%.60s\"; choose from %s", what, typed, all);
    return -1;
}
