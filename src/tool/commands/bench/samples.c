#include "tool/commands/bench/samples.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/vector.h"

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double *values, size_t count, double share)
{
    if (!count)
        return 0;
    double sorted[MOST_SAMPLES];
    memcpy(sorted, values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    const double place = share * (double)(count - 1);
    const double below = sorted[(size_t)floor(place)], above = sorted[(size_t)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

double samples_median(const samples *taken)
{
    return quantile(taken->values, taken->count, 0.5);
}

double samples_least(const samples *taken)
{
    return quantile(taken->values, taken->count, 0);
}

double samples_spread(const samples *taken)
{
    const double median = samples_median(taken);
    const double between =
        quantile(taken->values, taken->count, 0.75) - quantile(taken->values, taken->count, 0.25);
    return median > 0 ? between / 2 / median : 0;
}

interval samples_drift(const samples *taken)
{
    interval drift = {1, 1};
    const double whole = samples_median(taken);
    for (size_t third = 0; third < 3 && taken->count >= 3 && whole > 0; third++) {
        const size_t begin = taken->count * third / 3, end = taken->count * (third + 1) / 3;
        const double share = quantile(taken->values + begin, end - begin, 0.5) / whole;
        drift = (interval){lesser(drift.low, share), greater(drift.high, share)};
    }
    return drift;
}
