// What a run says about the peers: our ratio to the fastest, and how their answers differ.
#pragma once

#include <stdio.h>

#include "bench/report/results.h"

// Prints nothing if no peer was timed.
void print_peer_table(const results *run, FILE *to);
