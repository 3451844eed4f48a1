// The parts of the page, in order. Each writes nothing where the data has nothing for it.
#pragma once

#include "bench/report/page/html.h"
#include "bench/report/page/survey.h"

// The fastest backend, whether all gave the same results, and what may spoil the figures.
void write_answer(FILE *to, const survey *here, const history *all);

void write_speed_ups(FILE *to, const survey *here);
void write_sizes(FILE *to, const survey *here);
void write_scaling(FILE *to, const survey *here);
void write_peers(FILE *to, const survey *here);

// The first machine is the one that the others are set against.
void write_machines(FILE *to, const survey *machines, size_t count);

void write_history(FILE *to, const history *all);

// What several of them share.
number_text ns_text(double ns);
number_text timing_text(const timing *self); // with its noise, if that is large
number_text setting_text(size_t size, int threads);
number_text short_commit(const result_context *context);
const char *processor_name(const result_context *context);
const char *machine_name(const result_context *context); // tells like processors apart
