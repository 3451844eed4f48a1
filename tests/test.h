// cmocka, after the headers that it expects.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// cmocka's macro would hide scenes/failure.h's function. Tests use fail_msg.
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define assert_ok(call) assert_int_equal((call), HIT_OK)
