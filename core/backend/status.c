#include <hitbench/base.h>

const char *hit_status_message(hit_status status) {
    switch (status) {
    case HIT_OK:
        return "no error";
    case HIT_ERROR_NULL:
        return "a pointer that the call needs is NULL";
    case HIT_ERROR_SHAPE_KIND:
        return "the call does not take this kind of shape";
    case HIT_ERROR_NOT_FINITE:
        return "a number is NaN or infinite";
    case HIT_ERROR_OUT_OF_RANGE:
        return "a number is out of range; coordinates, sizes and motions go up to 1e6";
    case HIT_ERROR_NEGATIVE_SIZE:
        return "a size is negative; it must be 0 or more";
    case HIT_ERROR_ROTATION:
        return "a rotation's length must be from 1e-6 to 1e6; the identity is [0, 0, 0, 1]";
    case HIT_ERROR_UNKNOWN_BACKEND:
        return "no backend has this name";
    case HIT_ERROR_UNSUPPORTED_BACKEND:
        return "this processor cannot run that backend";
    case HIT_ERROR_TUNING:
        return "a tuning's threads must be from 0 to 1024, and its cell scale 0 or from 1/8 to 8";
    case HIT_ERROR_OUT_OF_MEMORY:
        return "out of memory";
    case HIT_ERROR_STALE_HANDLE:
        return "the handle names nothing that exists";
    case HIT_ERROR_MASS:
        return "a mass must be above 0";
    case HIT_ERROR_TIME_STEP:
        return "the time step is out of range";
    case HIT_ERROR_TOO_MANY:
        return "there are more items than the library's limit";
    case HIT_ERROR_TOO_CROWDED:
        return "too many bodies are in one place";
    case HIT_ERROR_INDEX:
        return "an index names no item";
    case HIT_ERROR_NO_TAG:
        return "a collision shape has no tag";
    case HIT_ERROR_CYCLE:
        return "an object cannot be its own ancestor";
    case HIT_ERROR_IN_USE:
        return "something else still uses this";
    }
    return "unknown status";
}

const char *hit_version(void) { return HIT_VERSION; }
