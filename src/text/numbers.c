#include "text/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const double POWERS_OF_TEN[POWER_OF_TEN_COUNT] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                  1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

/* Writes scaled / 10^decimals, with no zero at the end of the fraction. */
static void write_decimal(char out[NUMBER_TEXT_SIZE], bool negative, uint64_t scaled, int decimals)
{
    for (; decimals >= 4 && scaled % 10000 == 0; decimals -= 4)
        scaled /= 10000;
    for (; decimals > 0 && scaled % 10 == 0; decimals--)
        scaled /= 10;
    char digits[NUMBER_TEXT_SIZE];
    char *const end = digits + sizeof digits, *const point = end - decimals;
    char *start = decimal_before(end, scaled);
    while (start >= point)
        *--start = '0';
    if (negative)
        *--start = '-';
    while (start < point)
        *out++ = *start++;
    if (decimals)
        *out++ = '.';
    memcpy(out, point, (size_t)decimals);
    out[decimals] = '\0';
}

/* The most decimals, up to `most`, with which the size has fewer digits than `limit` has. */
static int decimals_below(double size, double limit, int most)
{
    while (most > 0 && size * POWERS_OF_TEN[most] >= limit)
        most--;
    return most;
}

/* Tries 15 digits. Dividing such an integer by a power of ten rounds once, just as strtod does, so
 * the division tells whether the spelling reads back. The size must be below 1e15. */
static bool write_short_decimal(char out[NUMBER_TEXT_SIZE], double value)
{
    const double size = fabs(value);
    const int decimals = decimals_below(size, 1e15, 15);
    const int64_t scaled = (int64_t)(size * POWERS_OF_TEN[decimals] + 0.5);
    if ((double)scaled / POWERS_OF_TEN[decimals] != size)
        return false;
    write_decimal(out, signbit(value), (uint64_t)scaled, decimals);
    return true;
}

/* Writes what "%.17g" would, for a size between 1e-3 and 1e15. The product with a power of ten is
 * then an even whole number, and fma gives exactly what its rounding lost. */
static void write_long_decimal(char out[NUMBER_TEXT_SIZE], double value)
{
    const double size = fabs(value);
    const int decimals = decimals_below(size, 1e17, POWER_OF_TEN_COUNT - 1);
    const double product = size * POWERS_OF_TEN[decimals];
    const double lost = fma(size, POWERS_OF_TEN[decimals], -product);
    write_decimal(out, signbit(value), (uint64_t)((int64_t)product + llrint(lost)), decimals);
}

/* It avoids snprintf, which is ten times slower, for all but tiny and huge numbers. */
const char *number_text(char out[NUMBER_TEXT_SIZE], double value)
{
    const double size = fabs(value);
    if (size < 1e15 && write_short_decimal(out, value))
        return out;
    if (size > 1e-3 && size < 1e15) {
        write_long_decimal(out, value);
        return out;
    }
    snprintf(out, NUMBER_TEXT_SIZE, "%.15g", value);
    if (strtod(out, NULL) != value)
        snprintf(out, NUMBER_TEXT_SIZE, "%.17g", value);
    return out;
}

static short_text formatted(const char *format, int precision, double value)
{
    short_text result;
    snprintf(result.text, sizeof result.text, format, precision, value);
    return result;
}

short_text statistic_text(double value)
{
    return value >= 1e5 && value < 1e30 ? formatted("%.*f", 0, value) : formatted("%.*g", 6, value);
}

short_text measure_text(double value)
{
    if (!isfinite(value))
        return (short_text){"endless"};
    const double size = fabs(value);
    const int digits = size >= 1000 && size < 1e10 ? 4 + (int)log10(size) : 6;
    return formatted("%.*g", digits, value + 0.0); /* adding zero turns -0 into 0 */
}

long_text point_text(vec3 point)
{
    long_text result;
    snprintf(result.text, sizeof result.text, "(%s, %s, %s)", measure_text(point.v[0]).text,
             measure_text(point.v[1]).text, measure_text(point.v[2]).text);
    return result;
}

long_text direction_text(vec3 direction)
{
    for (int axis = 0; axis < 3; axis++)
        direction.v[axis] = rint(direction.v[axis] * 1e6) / 1e6;
    return point_text(direction);
}

short_text count_text(size_t count)
{
    char digits[NUMBER_TEXT_SIZE];
    short_text grouped = {""};
    const int length = snprintf(digits, sizeof digits, "%zu", count);
    for (int i = 0, at = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            grouped.text[at++] = ',';
        grouped.text[at++] = digits[i];
    }
    return grouped;
}

short_text total_text(double total)
{
    if (total >= 0 && total < 0x1p53 && total == floor(total))
        return count_text((size_t)total);
    return formatted("%.*g", 13, total);
}

/* Each threshold is the least value that rounds up to the next power of ten. */
short_text rounded_text(double value)
{
    if (value >= 99.95 && value < 1e18)
        return count_text((size_t)llround(value));
    if (value >= 9.995 && value < 99.95)
        return formatted("%.*f", 1, value);
    if (value >= 0.9995 && value < 9.995)
        return formatted("%.*f", 2, value);
    return formatted("%.*g", 3, value);
}

enum { UNIT_COUNT = 4 };

/* Each unit is a thousand times the one before it. */
static short_text with_unit(double value, const char *const units[UNIT_COUNT])
{
    int unit = 0;
    for (; unit < UNIT_COUNT - 1 && value >= 999.5; unit++)
        value /= 1000;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.24s %s", rounded_text(value).text, units[unit]);
    return result;
}

short_text duration_text(double ns)
{
    return with_unit(ns, (const char *const[]){"ns", "µs", "ms", "s"});
}

short_text size_text(double bytes)
{
    return with_unit(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

long_text omitted_text(size_t count, const char *what)
{
    long_text result;
    snprintf(result.text, sizeof result.text, "... and %s more%s%s (--limit 0 lists all)",
             count_text(count).text, what ? " " : "", what ? what : "");
    return result;
}
