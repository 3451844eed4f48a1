// cmocka, after the headers that it expects.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// cmocka's macro would hide scenes/base/failure.h's function. Tests use fail_msg.
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define assert_ok(call) assert_int_equal((call), HIT_OK)

#define assert_near(found, expected, within)                                                       \
    check_near((found), (expected), (within), #found, __FILE__, __LINE__)

static inline void check_near(double found, double expected, double within, const char *what,
                              const char *file, int line) {
    if (!(found - expected <= within && expected - found <= within)) {
        print_error("%s is %.9g, not within %g of %.9g\n", what, found, within, expected);
        _fail(file, line);
    }
}
