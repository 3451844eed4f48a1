#include "bench/report/page/page.h"

#include <hitbench/base.h>

#include <stdlib.h>
#include <string.h>

#include "bench/report/page/sections.h"
#include "scenes/base/allocate.h"

#include "page_assets.inc"

static int newest_first(const void *left, const void *right) {
    const survey *a = left, *b = right;
    const int by_date = strcmp(b->context->date, a->context->date);
    return by_date ? by_date : strcmp(a->context->machine, b->context->machine);
}

static void write_head(FILE *to, const survey *here) {
    html(
        to,
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>hitbench: {}</title>\n",
        processor_name(here->context));
    fprintf(to, "<style>\n%s</style>\n</head>\n<body>\n", (const char *)page_css);
}

static void write_foot(FILE *to, const history *all) {
    html(to,
         "<footer>Written by hitbench {} from {}. A time is the median of its repetitions; "
         "± marks those that varied by more than 5%. Charts by Chart.js.</footer>\n",
         hit_version(), count_text(all->run_count, "run").text);
    fprintf(to, "<script>\n%s</script>\n<script>\n%s</script>\n</body>\n</html>\n",
            (const char *)chart_js, (const char *)page_js);
}

void write_page(FILE *to, const history *all) {
    // With nothing but emulated runs, the page still says whether their results were identical.
    const size_t count = all->machine_count > 0 ? all->machine_count : 1;
    survey *machines = allocate(count, sizeof *machines);
    for (size_t i = 0; i < count; i++) {
        machines[i] = all->machine_count > 0
                          ? survey_create(all->machines[i].runs, all->machines[i].run_count)
                          : survey_create(&all->runs[all->run_count - 1], 1);
    }
    qsort(machines, count, sizeof *machines, newest_first);
    const survey *here = &machines[0];

    write_head(to, here);
    write_answer(to, here, all);
    fputs("<main>\n", to);
    if (!here->context->emulated) {
        write_speed_ups(to, here);
        write_sizes(to, here);
        write_scaling(to, here);
        write_peers(to, here);
        write_machines(to, machines, count);
        write_history(to, all);
    }
    fputs("</main>\n", to);
    write_foot(to, all);

    for (size_t i = 0; i < count; i++) {
        survey_free(&machines[i]);
    }
    free(machines);
}
