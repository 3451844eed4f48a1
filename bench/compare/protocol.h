// What `compare` and `hitbench serve` say to each other: a JSON object a line, described in
// docs/regressions.md. BASE is an older release, so a version's messages may only gain keys.
#pragma once

enum { OLDEST_PROTOCOL = 1, NEWEST_PROTOCOL = 1 };

// The greeting's key for [oldest, newest], and each request's for the version that it is in.
#define PROTOCOL_KEY "hitbench_protocol"

// Callgrind is told to count inside the function of this name.
#define COUNTED_FUNCTION "hitbench_counted_run"
