#include "scenes/base/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(failure *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(failure *why, const char *format, ...) {
    const failure cause = *why;
    failure place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    return fail(why, "%s: %s", place.message, cause.message);
}
