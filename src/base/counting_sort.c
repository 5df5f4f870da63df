#include "base/counting_sort.h"

#include <string.h>

void counting_sort(const uint32_t *keys, const uint32_t *values, size_t count, size_t key_count,
                   uint32_t *sorted, size_t *starts)
{
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[keys[i]]++;
    for (size_t key = 0; key < key_count; key++)
        starts[key + 1] += starts[key];
    /* Each entry is now the end of its group. Filling the group backwards moves it to the start. */
    for (size_t i = count; i-- > 0;)
        sorted[--starts[keys[i]]] = values ? values[i] : (uint32_t)i;
}
