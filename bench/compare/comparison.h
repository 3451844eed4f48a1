// The table that `compare` fills in, by whatever means, and the verdicts on it.
#pragma once

#include "bench/cli/command.h"
#include "bench/cli/row_filter.h"
#include "bench/measure/paired.h"
#include "bench/measure/statistics.h"
#include "bench/report/results.h"

// The chance that any interval in a table misses its true ratio.
#define TABLE_RISK 0.05

typedef enum comparison_method { PAIRED_TIMES, UNPAIRED_TIMES, INSTRUCTIONS } comparison_method;

// Worst first.
typedef enum row_verdict {
    ROW_DIFFERS,
    ROW_SLOWER,
    ROW_FAILED,
    ROW_MISSING,
    ROW_UNDECIDED,
    ROW_NOT_MEASURED, // by this metric
    ROW_DECLARED,     // slower or missing, as the user said it would be
    ROW_NEW,
    ROW_NOT_JUDGED,
    ROW_FASTER,
    ROW_FINE,
    ROW_VERDICTS
} row_verdict;

typedef struct compared_row {
    result_row key;      // its case, size, backend and threads asked
    bool present[SIDES]; // whether the executable or file has it
    char digest[SIDES][33];
    double cost[SIDES]; // ns or instructions an item; 0 if not measured
    estimate change;    // the logarithm of HEAD's cost over BASE's
    size_t launches;

    // Set while measuring if there is a problem, and otherwise ROW_FINE until it is judged.
    row_verdict verdict;
    char *note; // NULL, or the reason
} compared_row;

typedef struct comparison {
    // What was asked for.
    const char *paths[SIDES];
    double threshold; // a fraction
    double budget;    // seconds
    bool side_by_side;
    char **changes_declared, **slowdowns_declared; // lists of case names, as in `selectors`

    // What was found.
    comparison_method method;
    results sides[SIDES]; // an executable's rows have no samples
    compared_row *rows;
    size_t row_count;
    failure obstacle; // empty, or why the comparison as a whole cannot pass
    double seconds;
} comparison;

void comparison_free(comparison *self);

// Makes a row for everything on either side that the selectors choose, with a job's rows together.
bool comparison_match_rows(comparison *self, const selectors *chosen, failure *why);

// A job is one case at one size.
bool same_job(const result_row *a, const result_row *b);

// Gives the index after the last row of the job at `first`.
size_t comparison_job_end(const comparison *self, size_t first);

// Whether both sides have the row and nothing has gone wrong with it.
bool row_is_measurable(const compared_row *row);

// Sets the verdict and its reason.
__attribute__((format(printf, 3, 4))) void row_mark(compared_row *row, row_verdict found,
                                                    const char *format, ...);

// Hides the costs of a row whose times say nothing about the code.
void row_withhold_costs(compared_row *row);

// Whether more samples would not change what is said about a change.
bool change_is_settled(estimate change, double threshold);

// The smallest slowdown that cannot pass, as a fraction.
double comparison_resolution(const comparison *self);
bool change_rules_out_slowdown(const comparison *self, estimate change);

// Gives every row its verdict.
exit_code comparison_judge(comparison *self);

const char *side_name(pair_side side);
