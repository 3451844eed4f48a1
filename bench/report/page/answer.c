#include <stdlib.h>
#include <string.h>

#include "bench/report/page/sections.h"
#include "scenes/base/allocate.h"

enum { MAX_LISTED = 10 };

typedef struct agreement {
    size_t across_backends; // how many rows matched another backend's
    const result_row *differing[MAX_LISTED];
    size_t differing_count;
} agreement;

static void note_difference(agreement *found, const result_row *row) {
    if (found->differing_count++ < MAX_LISTED) {
        found->differing[found->differing_count - 1] = row;
    }
}

// Within a run, every row of a case and size must have one digest. `run` records none for a row
// that it found to differ.
static void check_digests(const results *run, agreement *found) {
    json_t *firsts = json_object();
    for (size_t i = 0; i < run->row_count; i++) {
        const result_row *row = &run->rows[i];
        if (result_failed_verification(row)) {
            note_difference(found, row);
            continue;
        }
        if (row->peer || !row->digest[0]) {
            continue;
        }
        char *key = format_text("%s/%zu", row->case_name, row->size);
        if (!json_object_get(firsts, key)) {
            json_object_set_new_nocheck(firsts, key, json_integer((json_int_t)i));
        }
        const result_row *first = &run->rows[json_integer_value(json_object_get(firsts, key))];
        free(key);
        if (strcmp(first->digest, row->digest) == 0) {
            found->across_backends += strcmp(first->backend, row->backend) != 0;
        } else {
            note_difference(found, row);
        }
    }
    json_decref(firsts);
}

static void write_headline(FILE *to, const survey *here, const agreement *digests) {
    if (digests->differing_count > 0) {
        fputs("<h1>The results differ, so these timings cannot be trusted</h1>\n", to);
    } else if (here->context->emulated) {
        fputs("<h1>This run was emulated, so its timings are left out</h1>\n", to);
    } else if (here->ranked_count == 0) {
        fputs("<h1>No case was timed on every backend</h1>\n", to);
    } else if (here->backend_count == 1) {
        html(to, "<h1>Only <em>{}</em> was timed</h1>\n", here->backends[0]);
    } else if (here->fastest == 0) {
        html(to, "<h1><em>{}</em> is the fastest backend here</h1>\n", here->backends[0]);
    } else {
        html(to, "<h1><em>{}</em> is the fastest backend here, <em>{}</em> as fast as {}</h1>\n",
             here->backends[here->fastest], times_text(here->speed_ups[here->fastest]).text,
             here->backends[0]);
    }
}

static void write_agreement(FILE *to, const survey *here, const agreement *digests) {
    if (digests->differing_count > 0) {
        html(to, "<div class=\"verdict bad\">Results that differ from the reference, in {}:<ul>",
             count_text(digests->differing_count, "row").text);
        for (size_t i = 0; i < digests->differing_count && i < MAX_LISTED; i++) {
            html(to, "<li>{}</li>", result_row_name(digests->differing[i]).text);
        }
        fputs("</ul></div>\n", to);
    } else if (digests->across_backends > 0) {
        html(to, "<p class=\"verdict good\">All {} gave identical results, bit for bit.</p>\n",
             count_text(here->backend_count, "backend").text);
    }
}

static void write_ranking(FILE *to, const survey *here) {
    fputs("<dl class=\"ranking\">\n", to);
    for (size_t i = 0; i < here->backend_count; i++) {
        html(to, "<div data-series=\"{}\"><dt>{}</dt><dd>{}</dd>", here->backends[i],
             here->backends[i], times_text(here->speed_ups[i]).text);
        fprintf(to, "<dd class=\"bar\" style=\"width:%.1f%%\"></dd></div>\n",
                100 * here->speed_ups[i] / here->speed_ups[here->fastest]);
    }
    html(to,
         "</dl>\n<p class=\"aside\">Speed relative to {}: the geometric mean over {}, each on its "
         "fewest threads and at its size nearest 65,536.</p>\n",
         here->backends[0], count_text(here->ranked_count, "case").text);
}

static void write_warnings(FILE *to, const survey *here, const history *all) {
    static const char warning[] = "<p class=\"verdict warning\">{}</p>\n";
    size_t index = 0, failed = 0;
    const json_t *each = NULL;
    json_array_foreach(json_object_get(here->context->json, "warnings"), index, each) {
        if (json_is_string(each) && index < MAX_LISTED) {
            html(to, warning, json_string_value(each));
        }
    }
    for (size_t i = 0; i < here->run_count; i++) {
        const results *run = &here->runs[i].results;
        if (run->missing_shards > 0) {
            html(to, "<p class=\"verdict warning\">the run in {} lacks {}.</p>\n",
                 here->runs[i].path, count_text((size_t)run->missing_shards, "shard").text);
        }
        for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
            if (row->error[0] && failed++ < MAX_LISTED) {
                html(to, "<p class=\"verdict warning\">{} failed: {}</p>\n",
                     result_row_name(row).text, row->error);
            }
        }
    }
    if (failed > MAX_LISTED) {
        html(to, "<p class=\"verdict warning\">{} failed in all.</p>\n",
             count_text(failed, "row").text);
    }
    if (all->emulated_count > 0 && !here->context->emulated) {
        html(to, "<p class=\"verdict warning\">left out, as emulated: {}.</p>\n",
             count_text(all->emulated_count, "run").text);
    }
}

static void write_fact(FILE *to, const char *label, const char *text) {
    if (text[0]) {
        html(to, "<li>{}{}</li>", label, text);
    }
}

void write_answer(FILE *to, const survey *here, const history *all) {
    agreement digests = {0};
    for (size_t i = 0; i < here->run_count; i++) {
        check_digests(&here->runs[i].results, &digests);
    }
    fputs("<header>\n<ul class=\"facts\"><li><b>hitbench</b></li>", to);
    write_fact(to, "", processor_name(here->context));
    write_fact(to, "", here->context->compiler);
    write_fact(to, "commit ", short_commit(here->context).text);
    write_fact(to, "", here->context->date);
    fputs("</ul>\n", to);
    write_headline(to, here, &digests);
    write_agreement(to, here, &digests);
    if (!here->context->emulated && here->ranked_count > 0 && here->backend_count > 1) {
        write_ranking(to, here);
    }
    write_warnings(to, here, all);
    fputs("</header>\n", to);
}
