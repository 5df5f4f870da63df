#include "text/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Writes scaled / unit, where unit is a power of ten. */
static void write_decimal(char out[NUMBER_TEXT_SIZE], bool negative, uint64_t scaled, uint64_t unit)
{
    char *at = &out[NUMBER_TEXT_SIZE - 1];
    *at = '\0';
    if (unit > 1) {
        /* Adding the unit puts a 1 before the fraction's leading zeros; the point replaces it. */
        at = decimal_before(at, unit + scaled % unit);
        *at = '.';
    }
    at = decimal_before(at, scaled / unit);
    if (negative)
        *--at = '-';
    memmove(out, at, (size_t)(out + NUMBER_TEXT_SIZE - at));
}

/* Tries 0, 1, 2... decimals, up to 15 digits. Dividing such an integer by a power of ten rounds
 * once, just as strtod does, so the division tells whether the spelling reads back. That is ten
 * times faster than printing the number and parsing it. */
static bool write_short_decimal(char out[NUMBER_TEXT_SIZE], double value)
{
    const double size = fabs(value);
    for (uint64_t unit = 1; size * (double)unit < 1e15 && unit <= 1000000000000000; unit *= 10) {
        const uint64_t scaled = (uint64_t)(size * (double)unit + 0.5);
        if ((double)scaled / (double)unit == size) {
            write_decimal(out, signbit(value), scaled, unit);
            return true;
        }
    }
    return false;
}

const char *number_text(char out[NUMBER_TEXT_SIZE], double value)
{
    if (write_short_decimal(out, value))
        return out;
    /* Outside this range, 15 digits with an exponent may still be enough. */
    if (fabs(value) <= 1e-3 || fabs(value) >= 1e15) {
        snprintf(out, NUMBER_TEXT_SIZE, "%.15g", value);
        if (strtod(out, NULL) == value)
            return out;
    }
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
