#include "scenes/base/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Those that a double holds exactly.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { LAST_POWER = 22 };

// It rounds once for every 22 of the exponent.
static double times_ten_to(double value, int exponent) {
    for (; exponent > LAST_POWER; exponent -= LAST_POWER) {
        value *= powers_of_ten[LAST_POWER];
    }
    for (; exponent < -LAST_POWER; exponent += LAST_POWER) {
        value /= powers_of_ten[LAST_POWER];
    }
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

// digits × 10^exponent
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Scaled to nine or ten digits, the numbers that round to a float span several units. A double's
// errors there are below a millionth of a unit, so it can tell which digits may go.
static decimal shortest_decimal(float positive) {
    const double log10_of_2 = 0.30103, margin = 1e-4;
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    const int exponent = (int)floor(ilogbf(positive) * log10_of_2) - 8;
    const double scale = times_ten_to(1, -exponent), exact = positive * scale;
    const double below = (double)(positive - float_of_bits(bits - 1)) * scale / 2;
    const float next = float_of_bits(bits + 1);
    const double above = isinf(next) ? below : (double)(next - positive) * scale / 2;

    // The choices are the whole numbers above `low`, up to `high`.
    uint64_t low = (uint64_t)(exact - below + margin), high = (uint64_t)(exact + above - margin);
    int dropped = 0;
    for (; low / 10 < high / 10; dropped++) {
        low /= 10;
        high /= 10;
    }
    const uint64_t nearest = (uint64_t)llrint(exact / powers_of_ten[dropped]);
    return (decimal){nearest <= low   ? low + 1
                     : nearest > high ? high
                                      : nearest,
                     exponent + dropped};
}

static int digit_count(uint64_t number) {
    int count = 1;
    while ((double)number >= powers_of_ten[count]) {
        count++;
    }
    return count;
}

// Writes the last `count` digits, with a point before the last `decimals` of them if any.
static char *write_digits(char *to, uint64_t number, int count, int decimals) {
    char *const end = to + count + (decimals > 0);
    char *at = end;
    for (int i = 1; i <= count; i++) {
        *--at = (char)('0' + number % 10);
        number /= 10;
        if (i == decimals) {
            *--at = '.';
        }
    }
    return end;
}

char *write_float(char *to, float value) {
    enum { SMALLEST_PLAIN = -4, LARGEST_PLAIN = 8 };
    *to = '-';
    to += signbit(value) != 0;
    if (!isfinite(value)) {
        return mempcpy(to, isnan(value) ? "nan" : "inf", 3);
    }
    if (value == 0) {
        // Many readers take "-0" for an integer and lose its sign.
        return mempcpy(to, "0.0", signbit(value) ? 3 : 1);
    }
    const decimal number = shortest_decimal(fabsf(value));
    const int count = digit_count(number.digits), magnitude = number.exponent + count - 1;
    if (magnitude < SMALLEST_PLAIN || magnitude > LARGEST_PLAIN) {
        to = write_digits(to, number.digits, count, count - 1);
        to = mempcpy(to, magnitude < 0 ? "e-" : "e+", 2);
        return write_digits(to, (uint64_t)abs(magnitude), 2, 0);
    }
    if (number.exponent >= 0) {
        const uint64_t whole = number.digits * (uint64_t)powers_of_ten[number.exponent];
        return write_digits(to, whole, magnitude + 1, 0);
    }
    return write_digits(to, number.digits, magnitude < 0 ? count - magnitude : count,
                        -number.exponent);
}

float_text text_of_float(float value) {
    float_text number;
    *write_float(number.text, value) = '\0';
    return number;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Appends digits to `number`, which may wrap. NULL if there are none.
static const char *scan_digits(const char *text, uint64_t *number) {
    const char *at = text;
    uint64_t sum = *number;
    for (; is_digit(*at); at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    *number = sum;
    return at == text ? NULL : at;
}

// Whether an error in a double's last few bits could change the float that it rounds to.
static bool is_near_tie(double value) {
    const uint64_t dropped_bits = (1U << 29) - 1, tie = 1U << 28, slack = 8;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & dropped_bits) - (tie - slack) <= 2 * slack;
}

const char *scan_float(const char *text, float *value) {
    enum { MOST_DIGITS = 19, MOST_EXPONENT_DIGITS = 3, LARGEST_EXPONENT = 36 };
    const bool negative = *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0, written_exponent = 0;
    const char *at = *first == '0' ? first + 1 : scan_digits(first, &digits);
    const char *point = at;
    if (!at || (*at == '.' && !(at = scan_digits(at + 1, &digits)))) {
        return NULL;
    }
    int64_t exponent = at == point ? 0 : point + 1 - at;
    while (*first == '0' || *first == '.') {
        first++;
    }
    bool quick = at - first <= MOST_DIGITS;
    if (*at == 'e' || *at == 'E') {
        const bool shrinks = at[1] == '-';
        const char *start = at + 1 + (shrinks || at[1] == '+');
        if (!(at = scan_digits(start, &written_exponent))) {
            return NULL;
        }
        quick = quick && at - start <= MOST_EXPONENT_DIGITS;
        exponent += !quick ? 0 : shrinks ? -(int64_t)written_exponent : (int64_t)written_exponent;
    }
    quick = quick && llabs(exponent) <= LARGEST_EXPONENT;
    const double size = quick ? times_ten_to((double)digits, (int)exponent) : 0;
    *value = quick && !is_near_tie(size) ? copysignf((float)size, 0.5F - (float)negative)
                                         : (float)strtod(text, NULL);
    return isfinite(*value) ? at : NULL;
}
