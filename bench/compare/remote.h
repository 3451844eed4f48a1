// One launch of `hitbench serve` in another executable.
#pragma once

#include <jansson.h>

#include "scenes/base/failure.h"

typedef struct remote remote;

// Starts the words, which end with NULL, and agrees on a protocol. Nothing waits beyond
// `deadline`, on omp_get_wtime's clock.
remote *remote_start(const char *const *words, double deadline, failure *why);

void remote_set_deadline(remote *self, double deadline);

// Ends the process, whatever it is doing. Takes NULL too.
void remote_stop(remote *self);

// Takes over `request`, an object of the question's arguments. The reply lasts until the next call.
// NULL means a refusal, a crash or the deadline.
json_t *remote_ask(remote *self, const char *question, json_t *request, failure *why);
