#include "bench/report/progress.h"

#include <omp.h>
#include <unistd.h>

#include "bench/report/table.h"
#include "scenes/base/text.h"

static int shown_width;

void progress_clear(void) {
    if (shown_width > 0) {
        fprintf(stderr, "\r%*s\r", shown_width, "");
    }
    shown_width = 0;
}

void progress_show(const char *activity, const plan *work, size_t job) {
    static double start;
    const plan_job *now = &work->jobs[job];
    start = job == 0 ? omp_get_wtime() : start;
    const bool terminal = isatty(STDERR_FILENO);
    if (!terminal && job > 0 && now[-1].subject == now->subject) {
        return;
    }
    progress_clear();
    const int width =
        fprintf(stderr, "[%zu/%zu, %.0f s] %s %.36s", job + 1, work->job_count,
                omp_get_wtime() - start, activity, excerpt_of(now->subject->name).text);
    if (terminal) {
        shown_width = width + fprintf(stderr, " at %s", with_commas(now->input.size).text);
    } else {
        fputc('\n', stderr);
    }
}
