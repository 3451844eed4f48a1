#include "bench/report/csv.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/text.h"

// An apostrophe keeps a spreadsheet from reading the text as a formula.
static void write_text(FILE *to, const char *text) {
    char *visible = safe_text(text);
    const char first = visible[strspn(visible, " ")];
    const bool like_formula = first && strchr("=+-@", first);
    const char *quote = like_formula || strpbrk(visible, ",;\"") ? "\"" : "";
    fprintf(to, "%s%s", quote, like_formula ? "'" : "");
    for (const char *at = visible; *at; at++) {
        if (*at == '"') {
            fputc('"', to);
        }
        fputc(*at, to);
    }
    fputs(quote, to);
    free(visible);
}

static void write_field(FILE *to, const char *text) {
    fputc(',', to);
    write_text(to, text);
}

static void write_row(FILE *to, const history_run *run, const result_row *row) {
    const result_context *context = &run->results.context;
    write_text(to, row->case_name);
    fprintf(to, ",%zu", row->size);
    write_field(to, row->backend);
    fprintf(to, ",%d,%d", row->threads_asked, row->threads);
    const double ns = result_ns_per_item(row);
    if (ns > 0) {
        fprintf(to, ",%.6g,%.6g,%.3g", ns, 1e9 / ns, result_noise(row));
    } else {
        fputs(",,,", to);
    }
    fprintf(to, ",%zu", row->sample_count);
    write_field(to, row->digest);
    write_field(to, row->peer ? "true" : "false");
    write_field(to, row->error);
    write_field(to, context->processor);
    write_field(to, context->machine);
    write_field(to, context->compiler);
    write_field(to, context->commit);
    write_field(to, context->date);
    fprintf(to, ",%" PRIu64, context->seed);
    write_field(to, context->emulated ? "true" : "false");
    write_field(to, run->path);
    fputc('\n', to);
}

void write_csv(FILE *to, const history *all) {
    fputs("case,size,backend,threads_asked,threads,ns_per_item,items_per_second,noise,repetitions,"
          "digest,peer,error,processor,machine,compiler,commit,date,seed,emulated,file\n",
          to);
    for (const history_run *run = all->runs; run < all->runs + all->run_count; run++) {
        for (size_t i = 0; i < run->results.row_count; i++) {
            write_row(to, run, &run->results.rows[i]);
        }
    }
}
