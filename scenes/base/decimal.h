// Floats to and from JSON's decimal notation, several times faster than printf and strtod.
#pragma once

// The fewest digits that safely read back as the same finite float, directly or through a double.
typedef struct float_text {
    char text[24];
} float_text;
float_text text_of_float(float value);

// The same without a NUL, into room for a float_text. Returns where it ends.
char *write_float(char *to, float value);

// Reads a JSON number as `(float)strtod` would, and returns where it ends; NULL if there is no
// number or no finite float. The text must go on to a byte that cannot be part of a number.
const char *scan_float(const char *text, float *value);
