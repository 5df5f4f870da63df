#include "tool/commands/bench/samples.h"

#include <math.h>
#include <string.h>

#include "tool/analysis/statistics.h"

double samples_quantile(const samples *taken, double share)
{
    if (!taken->count)
        return 0;
    double sorted[MAX_SAMPLES];
    memcpy(sorted, taken->values, taken->count * sizeof *sorted);
    sort_doubles(sorted, taken->count);
    const double place = share * (double)(taken->count - 1);
    const double below = sorted[(size_t)floor(place)], above = sorted[(size_t)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

double samples_median(const samples *taken)
{
    return samples_quantile(taken, 0.5);
}

double samples_spread(const samples *taken)
{
    const double median = samples_median(taken);
    const double between = samples_quantile(taken, 0.75) - samples_quantile(taken, 0.25);
    return median > 0 ? between / 2 / median : 0;
}
