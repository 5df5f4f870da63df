/* Every way that fcull prints a number, one for each purpose. */
#ifndef FCULL_TEXT_NUMBERS_H
#define FCULL_TEXT_NUMBERS_H

#include "base/text.h"
#include "geometry/vector.h"

/* From 1 up to the largest that 64 bits hold. Each is exact. */
enum { POWER_OF_TEN_COUNT = 20 };
extern const double POWERS_OF_TEN[POWER_OF_TEN_COUNT];

/* Text returned by value, to be used within one expression: count_text(n).text. */
typedef struct {
    char text[NUMBER_TEXT_SIZE];
} short_text;

typedef struct {
    char text[4 * NUMBER_TEXT_SIZE];
} long_text;

/* For programs. The value must be finite. */

/* A short spelling that reads back as the same double. Returns `out`. */
const char *number_text(char out[NUMBER_TEXT_SIZE], double value);

/* A timing or a ratio of timings: six digits, or the nearest whole number from 100000 up. */
short_text statistic_text(double value);

/* For people. */

/* A length, coordinate or angle: six digits, or more if millimetres need them. "endless" if it is
 * not finite. */
short_text measure_text(double value);
long_text point_text(vec3 point);         /* (1, 2.5, -3) */
long_text direction_text(vec3 direction); /* the same, to six decimals */

short_text count_text(size_t count); /* 1,234,567 */
short_text total_text(double total); /* a sum of weights: a count if whole, else 13 digits */

/* A ratio, percentage or average, to three digits or the nearest whole: 0.0123, 12.3, 1,234. */
short_text rounded_text(double value);
short_text duration_text(double ns); /* 12.3 µs */
short_text size_text(double bytes);  /* 1.5 MB */

/* The end of a list that --limit has cut: "... and 1,200 more added (--limit 0 lists all)". `what`
 * may be NULL. */
long_text omitted_text(size_t count, const char *what);

/* The "s" of a plural. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
