// One machine's newest timings, sorted for look-up.
#pragma once

#include "bench/history/history.h"

// Further backends are left out of the page.
enum { MAX_SURVEY_BACKENDS = 16 };

typedef struct timing {
    const result_row *row;
    double ns;         // an item
    size_t case_order; // in the catalogue
    size_t age;        // how many runs are newer than its own
} timing;

// The timings of one case, size and thread count.
typedef struct setting {
    const char *case_name;
    size_t size;
    int threads;
    const timing *timings;
    size_t count;
} setting;

typedef struct survey_case {
    const char *name;
    const setting *settings; // by size, then by threads
    size_t count;
    const setting *headline; // on the fewest threads, at the size nearest the headline size
} survey_case;

// Neighbouring cases whose names are the same up to the slash, or have none.
typedef struct survey_family {
    char name[64];
    const survey_case *cases;
    size_t count;
} survey_family;

typedef struct survey {
    const history_run *runs; // those of the newest commit, oldest first
    size_t run_count;
    const result_context *context; // of the newest

    const char *backends[MAX_SURVEY_BACKENDS]; // ours; the first is the baseline
    double speed_ups[MAX_SURVEY_BACKENDS];     // geometric means over `ranked_count` headlines
    size_t backend_count, fastest;
    size_t ranked_count; // the cases that every backend ran

    timing *timings;
    setting *settings;
    survey_case *cases;
    survey_family *families;
    size_t timing_count, setting_count, case_count, family_count;
} survey;

// `runs` are one machine's, oldest first. Where runs of the newest commit overlap, the last counts.
survey survey_create(const history_run *runs, size_t count);
void survey_free(survey *self);

// These give NULL, or a time of 0, where there is none.
const timing *setting_timing(const setting *self, const char *backend);
double setting_ns(const setting *self, const char *backend);
const timing *setting_fastest(const setting *self, bool peer);
const setting *case_setting(const survey_case *self, size_t size, int threads);
const survey_case *survey_find(const survey *self, const char *case_name);

// The headline among the settings that a peer ran too.
const setting *case_peer_headline(const survey_case *self);

// The name without its family.
const char *case_short_name(const survey_case *self);
