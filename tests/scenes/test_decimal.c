#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/decimal.h"
#include "scenes/base/random.h"
#include "tests/test.h"

enum { TRIALS = 20000 };

static float random_finite_float(random_stream *stream) {
    float value;
    do {
        const uint32_t bits = random_bits(stream);
        memcpy(&value, &bits, sizeof value);
    } while (!isfinite(value));
    return value;
}

static void assert_same_float(float found, float expected, const char *text) {
    if (found != expected || !signbit(found) != !signbit(expected)) {
        fail_msg("%s gives %a, not %a", text, (double)found, (double)expected);
    }
}

static void assert_scans_as_strtod(const char *text) {
    float value = 0;
    const float expected = (float)strtod(text, NULL);
    const char *end = scan_float(text, &value);
    assert_ptr_equal(end, isfinite(expected) ? text + strlen(text) : NULL);
    assert_same_float(value, expected, text);
}

static void assert_round_trip(float value) {
    const float_text number = text_of_float(value);
    assert_same_float(strtof(number.text, NULL), value, number.text);
    assert_same_float((float)strtod(number.text, NULL), value, number.text);
    assert_scans_as_strtod(number.text);
}

static void floats_are_written_briefly(void **state) {
    (void)state;
    static const struct {
        float value;
        const char *text;
    } known[] = {{0, "0"},
                 {-0.0F, "-0.0"},
                 {1, "1"},
                 {0.1F, "0.1"},
                 {-2.5F, "-2.5"},
                 {1e6F, "1000000"},
                 {1.0F / 60, "0.016666668"},
                 {0.0001F, "0.0001"},
                 {1.5e-5F, "1.5e-05"},
                 {1e12F, "1e+12"},
                 {FLT_MAX, "3.4028235e+38"},
                 {FLT_TRUE_MIN, "1e-45"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        assert_string_equal(text_of_float(known[i].value).text, known[i].text);
    }
}

static void every_float_reads_back(void **state) {
    (void)state;
    random_stream stream = random_start(1, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        assert_round_trip(random_finite_float(&stream));
    }
    // The gap below a power of two is half the gap above it.
    for (int exponent = FLT_MIN_EXP - FLT_MANT_DIG; exponent < FLT_MAX_EXP; exponent++) {
        assert_round_trip(ldexpf(1, exponent));
        assert_round_trip(nextafterf(ldexpf(1, exponent), 0));
    }
}

static void numbers_beside_a_tie_round_as_strtod_does(void **state) {
    (void)state;
    random_stream stream = random_start(2, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        const float value = i % 2 ? random_finite_float(&stream) : random_unit(&stream);
        const double tie = ((double)value + nextafterf(value, 0)) / 2;
        char text[64];
        snprintf(text, sizeof text, "%.*g", 14 + i % 11, tie);
        assert_scans_as_strtod(text);
    }
}

static void only_json_numbers_are_scanned(void **state) {
    (void)state;
    static const char *const valid[] = {"-0",
                                        "0e0",
                                        "1E+2",
                                        "1e-3",
                                        "1e-999",
                                        "1e999",
                                        "3.5e38",
                                        "1e0000000000000000000001",
                                        "18446744073709551617",
                                        "0.00000000000000000000000000000000000000000001"};
    for (size_t i = 0; i < sizeof valid / sizeof *valid; i++) {
        assert_scans_as_strtod(valid[i]);
    }
    static const char *const invalid[] = {"",   "-",   "+1",  ".5",  "1.",  "1.e3",
                                          "1e", "1e+", "nan", "inf", "007", "0x10"};
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++) {
        float value = 0;
        const char *end = scan_float(invalid[i], &value);
        assert_true(!end || *end);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_written_briefly),
        cmocka_unit_test(every_float_reads_back),
        cmocka_unit_test(numbers_beside_a_tie_round_as_strtod_does),
        cmocka_unit_test(only_json_numbers_are_scanned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
