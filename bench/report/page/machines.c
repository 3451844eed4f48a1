#include <stdlib.h>
#include <string.h>

#include "bench/report/page/sections.h"
#include "scenes/base/allocate.h"

// Charts have room for this many; the list has them all.
enum { MAX_CHARTED_MACHINES = 8 };

// The machine's fastest backend at the case, size and thread count of `like`.
static const timing *best_at(const survey *machine, const setting *like) {
    const survey_case *subject = survey_find(machine, like->case_name);
    return setting_fastest(case_setting(subject, like->size, like->threads), false);
}

static void write_agreement_cell(section *part, const survey *first, const survey *other) {
    size_t compared = 0, differing = 0;
    const bool comparable = first != other && first->context->seed == other->context->seed &&
                            strcmp(first->context->commit, other->context->commit) == 0;
    for (size_t i = 0; comparable && i < first->setting_count; i++) {
        const timing *a = setting_fastest(&first->settings[i], false);
        const timing *b = best_at(other, &first->settings[i]);
        if (a && b && a->row->digest[0] && b->row->digest[0]) {
            compared++;
            differing += strcmp(a->row->digest, b->row->digest) != 0;
        }
    }
    if (compared == 0) {
        figure_text_cell(part, first == other ? "–" : "not comparable");
    } else {
        figure_text_cell(part, differing > 0 ? "DIFFERENT" : "identical");
    }
}

static void write_label(section *part, void (*write)(section *, const char *), const char *name,
                        size_t index) {
    char *label = format_text("%zu. %s", index + 1, name);
    write(part, label);
    free(label);
}

static void figure_plain_row(section *part, const char *label) { figure_row(part, label, NULL); }

static void write_list(section *part, const survey *machines, size_t count) {
    figure_open(part, (figure){"table", "Machines", NULL, "Machine"});
    figure_column(part, "Compiler");
    figure_column(part, "Commit");
    figure_column(part, "Fastest backend");
    figure_column(part, "Results, against the first's");
    for (size_t i = 0; i < count; i++) {
        const survey *machine = &machines[i];
        write_label(part, figure_plain_row, machine_name(machine->context), i);
        figure_text_cell(part, machine->context->compiler);
        figure_text_cell(part, short_commit(machine->context).text);
        figure_text_cell(part, machine->ranked_count ? machine->backends[machine->fastest] : "–");
        write_agreement_cell(part, machines, machine);
    }
    figure_close(part, NULL, 0);
}

static void write_family(section *part, const survey_family *family, const survey *machines,
                         size_t count) {
    figure_open(part, (figure){"bars", family->name, NULL, "Case"});
    for (size_t i = 0; i < count; i++) {
        write_label(part, figure_column, processor_name(machines[i].context), i);
    }
    for (size_t i = 0; i < family->count; i++) {
        const setting *at = family->cases[i].headline;
        const timing *first = best_at(machines, at);
        figure_row(part, case_short_name(&family->cases[i]),
                   setting_text(at->size, at->threads).text);
        for (size_t j = 0; j < count; j++) {
            const timing *best = best_at(&machines[j], at);
            if (!first || !best) {
                figure_empty_cell(part);
                continue;
            }
            char *note = format_text("%s %s", best->row->backend, ns_text(best->ns).text);
            figure_cell(part, first->ns / best->ns, times_text(first->ns / best->ns).text, note);
            free(note);
        }
    }
    figure_close(part, NULL, 0);
}

void write_machines(FILE *to, const survey *machines, size_t count) {
    if (count < 2) {
        return;
    }
    section part = {
        to, "machines", "Machines side by side",
        "Each machine's best backend for the case, relative to the first machine's. These "
        "are separate runs, so small differences mean nothing.",
        0};
    write_list(&part, machines, count);
    for (size_t i = 0; i < machines->family_count; i++) {
        write_family(&part, &machines->families[i], machines,
                     count < MAX_CHARTED_MACHINES ? count : MAX_CHARTED_MACHINES);
    }
    section_close(&part);
}
