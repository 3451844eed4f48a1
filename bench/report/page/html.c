#include "bench/report/page/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/text.h"

static void write_text(FILE *to, const char *text) {
    char *visible = safe_text(text);
    for (const char *at = visible; *at; at++) {
        if (strchr("&<>\"'", *at)) {
            fprintf(to, "&#%d;", *at);
        } else {
            fputc(*at, to);
        }
    }
    free(visible);
}

void html_fill(FILE *to, const char *markup, const char *const *texts) {
    for (const char *gap = NULL; *texts && (gap = strstr(markup, "{}")); markup = gap + 2) {
        fwrite(markup, 1, (size_t)(gap - markup), to);
        write_text(to, *texts++);
    }
    fputs(markup, to);
}

number_text times_text(double ratio) {
    number_text written;
    snprintf(written.text, sizeof written.text, "%.28s×", three_digits(ratio).text);
    return written;
}

number_text count_text(size_t count, const char *noun) {
    number_text written;
    snprintf(written.text, sizeof written.text, "%.14s %.14s%s", with_commas(count).text, noun,
             count == 1 ? "" : "s");
    return written;
}

void section_close(section *self) {
    if (self->figure_count > 0) {
        fputs("</div></section>\n", self->to);
    }
}

static void write_note(FILE *to, const char *note) {
    if (note && *note) {
        html(to, " <small>{}</small>", note);
    }
}

void figure_open(section *self, figure description) {
    FILE *to = self->to;
    if (self->figure_count++ == 0) {
        html(to, "<section id=\"{}\"><h2>{}</h2>\n<p>{}</p>\n<div class=\"figures\">\n", self->id,
             self->title, self->introduction);
    }
    html(to, "<figure class=\"{}\"><figcaption>{}", description.kind, description.title);
    write_note(to, description.detail);
    html(to,
         "</figcaption>\n<details open><summary>Table</summary><div class=\"scroll\"><table>\n"
         "<tr><th scope=\"col\">{}</th>",
         description.row_title);
}

void figure_column(section *self, const char *name) {
    html(self->to, "<th scope=\"col\">{}</th>", name);
}

static void end_cell(FILE *to, const char *text, const char *note, const char *tag) {
    html(to, "<span>{}</span>", text);
    write_note(to, note);
    fprintf(to, "</%s>", tag);
}

void figure_row(section *self, const char *label, const char *note) {
    fputs("</tr>\n<tr><th scope=\"row\">", self->to);
    end_cell(self->to, label, note, "th");
}

void figure_row_at(section *self, const char *label, const char *note, double x) {
    fprintf(self->to, "</tr>\n<tr data-x=\"%.15g\"><th scope=\"row\">", x);
    end_cell(self->to, label, note, "th");
}

void figure_cell(section *self, double value, const char *text, const char *note) {
    if (value > 0 && isfinite(value)) {
        fprintf(self->to, "<td data-y=\"%.5g\">", value);
        end_cell(self->to, text, note, "td");
    } else {
        figure_empty_cell(self);
    }
}

void figure_text_cell(section *self, const char *text) { html(self->to, "<td>{}</td>", text); }

void figure_empty_cell(section *self) { figure_text_cell(self, "–"); }

void figure_close(section *self, const figure_mark *marks, size_t mark_count) {
    fputs("</tr>\n</table></div>", self->to);
    for (size_t i = 0; i < mark_count; i++) {
        fprintf(self->to, "<data hidden value=\"%.15g\">", marks[i].x);
        html(self->to, "{}</data>", marks[i].label.text);
    }
    fputs("</details></figure>\n", self->to);
}
