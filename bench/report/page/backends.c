// The sections that set one machine's backends against each other and against the peers.
#include <stdlib.h>

#include "bench/cases/batch_case.h"
#include "bench/peers/twins.h"
#include "bench/report/page/sections.h"
#include "scenes/base/allocate.h"

static void open_backend_figure(section *part, figure description, const survey *here) {
    figure_open(part, description);
    for (size_t i = 0; i < here->backend_count; i++) {
        figure_column(part, here->backends[i]);
    }
}

// Each backend's speed as a multiple of one that takes `reference_ns`.
static void write_ratio_cells(section *part, const survey *here, const setting *at,
                              double reference_ns) {
    for (size_t i = 0; i < here->backend_count; i++) {
        const timing *ours = setting_timing(at, here->backends[i]);
        if (!ours) {
            figure_empty_cell(part);
        } else if (reference_ns > 0) {
            const double ratio = reference_ns / ours->ns;
            figure_cell(part, ratio, times_text(ratio).text, timing_text(ours).text);
        } else {
            figure_text_cell(part, timing_text(ours).text);
        }
    }
}

void write_speed_ups(FILE *to, const survey *here) {
    section part = {
        to, "backends", "Speed-up by backend",
        "Each backend's speed relative to the first, and its time for one item: a pair, "
        "body or character through one query or step. Under each case is its size.",
        0};
    for (size_t i = 0; i < here->family_count && here->backend_count > 0; i++) {
        const survey_family *family = &here->families[i];
        open_backend_figure(&part, (figure){"bars", family->name, NULL, "Case"}, here);
        for (size_t j = 0; j < family->count; j++) {
            const setting *at = family->cases[j].headline;
            figure_row(&part, case_short_name(&family->cases[j]),
                       setting_text(at->size, at->threads).text);
            write_ratio_cells(&part, here, at, setting_ns(at, here->backends[0]));
        }
        figure_close(&part, NULL, 0);
    }
    section_close(&part);
}

enum { MAX_CACHES = 8 };

// The sizes at which the case's arrays fill each data cache.
static size_t mark_caches(const survey *here, double item_bytes, figure_mark marks[MAX_CACHES]) {
    size_t index = 0, count = 0;
    json_t *cache = NULL;
    json_array_foreach(json_object_get(here->context->json, "caches"), index, cache) {
        const char *type = "";
        double level = 0, bytes = 0;
        json_unpack(cache, "{s:s, s:F, s:F}", "type", &type, "level", &level, "size", &bytes);
        if (bytes > 0 && type[0] != 'I' && count < MAX_CACHES) {
            snprintf(marks[count].label.text, sizeof marks[count].label.text, "L%g", level);
            marks[count++].x = bytes / item_bytes;
        }
    }
    return count;
}

static void write_case_sizes(section *part, const survey *here, const survey_case *subject) {
    const int threads = subject->headline->threads;
    const setting *end = subject->settings + subject->count;
    size_t size_count = 0;
    for (const setting *at = subject->settings; at < end; at++) {
        size_count += at->threads == threads && setting_fastest(at, false);
    }
    const timing *any = setting_fastest(subject->headline, false);
    if (size_count < 2 || !any) {
        return;
    }
    figure_mark marks[MAX_CACHES];
    size_t mark_count = 0;
    const double *item_bytes = result_figure_value(any->row, BYTES_FIGURE);
    char *detail = NULL;
    if (item_bytes && *item_bytes > 0) {
        mark_count = mark_caches(here, *item_bytes, marks);
        detail = format_text("%g bytes an item", *item_bytes);
    }
    open_backend_figure(part, (figure){"sizes", subject->name, detail, "Size"}, here);
    free(detail);
    for (const setting *at = subject->settings; at < end; at++) {
        if (at->threads != threads) {
            continue;
        }
        figure_row_at(part, setting_text(at->size, threads).text, NULL, (double)at->size);
        for (size_t i = 0; i < here->backend_count; i++) {
            const timing *ours = setting_timing(at, here->backends[i]);
            figure_cell(part, ours ? ours->ns : 0, ours ? timing_text(ours).text : "", NULL);
        }
    }
    figure_close(part, marks, mark_count);
}

void write_sizes(FILE *to, const survey *here) {
    section part = {to, "sizes", "Time against size",
                    "Nanoseconds an item; lower is better, and both axes are logarithmic. A dashed "
                    "line marks the size at which a batch's arrays fill that cache.",
                    0};
    for (size_t i = 0; i < here->case_count; i++) {
        write_case_sizes(&part, here, &here->cases[i]);
    }
    section_close(&part);
}

// The largest size that the backend ran on one thread and on more, or 0.
static size_t scaled_size(const survey_case *subject, const char *backend) {
    for (size_t i = subject->count; i-- > 0;) {
        const setting *at = &subject->settings[i];
        if (at->threads > 1 && setting_timing(at, backend) &&
            setting_timing(case_setting(subject, at->size, 1), backend)) {
            return at->size;
        }
    }
    return 0;
}

static void write_scaling_cell(section *part, double one_thread_ns, const timing *team) {
    if (!team) {
        figure_empty_cell(part);
        return;
    }
    const double gain = one_thread_ns / team->ns;
    char *note = team->row->threads == team->row->threads_asked
                     ? format_text("%s", timing_text(team).text)
                     : format_text("%s, %d ran", timing_text(team).text, team->row->threads);
    figure_cell(part, gain, times_text(gain).text, note);
    free(note);
}

static void write_family_scaling(section *part, const survey_family *family, const char *backend) {
    bool timed[HIT_MAX_THREADS + 1] = {false};
    for (size_t i = 0; i < family->count; i++) {
        const survey_case *subject = &family->cases[i];
        const size_t size = scaled_size(subject, backend);
        for (int threads = 1; size > 0 && threads <= HIT_MAX_THREADS; threads++) {
            timed[threads] |= case_setting(subject, size, threads) != NULL;
        }
    }
    if (!timed[1]) {
        return;
    }
    figure_open(part, (figure){"scaling", family->name, backend, "Case"});
    for (size_t threads = 1; threads <= HIT_MAX_THREADS; threads++) {
        if (timed[threads]) {
            figure_column(part, count_text(threads, "thread").text);
        }
    }
    for (size_t i = 0; i < family->count; i++) {
        const survey_case *subject = &family->cases[i];
        const size_t size = scaled_size(subject, backend);
        if (size == 0) {
            continue;
        }
        figure_row(part, case_short_name(subject), with_commas(size).text);
        const double one_thread_ns = setting_ns(case_setting(subject, size, 1), backend);
        for (int threads = 1; threads <= HIT_MAX_THREADS; threads++) {
            if (timed[threads]) {
                write_scaling_cell(part, one_thread_ns,
                                   setting_timing(case_setting(subject, size, threads), backend));
            }
        }
    }
    figure_close(part, NULL, 0);
}

void write_scaling(FILE *to, const survey *here) {
    section part = {
        to, "threads", "Scaling over threads",
        "The fastest backend's speed relative to one thread, at each case's largest size.", 0};
    for (size_t i = 0; i < here->family_count && here->backend_count > 0; i++) {
        write_family_scaling(&part, &here->families[i], here->backends[here->fastest]);
    }
    section_close(&part);
}

static void write_peer_row(section *part, const survey *here, const survey_case *subject,
                           const setting *at) {
    const timing *peer = setting_fastest(at, true);
    const double *extra_work = result_figure_value(peer->row, FIGURE_EXTRA_WORK);
    char *note =
        format_text("%s · %s%s %s", setting_text(at->size, at->threads).text, peer->row->backend,
                    extra_work && *extra_work > 0 ? "*" : "", ns_text(peer->ns).text);
    figure_row(part, case_short_name(subject), note);
    free(note);
    write_ratio_cells(part, here, at, peer->ns);
}

void write_peers(FILE *to, const survey *here) {
    section part = {to, "peers", "Against other engines",
                    "Each backend's speed relative to the fastest peer in the same run, which is "
                    "named under the case. A peer marked * does more work, such as finding a "
                    "contact point or solving impulses.",
                    0};
    for (size_t i = 0; i < here->family_count; i++) {
        const survey_family *family = &here->families[i];
        size_t rows = 0;
        for (size_t j = 0; j < family->count; j++) {
            const setting *at = case_peer_headline(&family->cases[j]);
            if (!at) {
                continue;
            }
            if (rows++ == 0) {
                open_backend_figure(&part, (figure){"bars", family->name, NULL, "Case"}, here);
            }
            write_peer_row(&part, here, &family->cases[j], at);
        }
        if (rows > 0) {
            figure_close(&part, NULL, 0);
        }
    }
    section_close(&part);
}
