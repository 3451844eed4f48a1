#include "bench/report/page/sections.h"

#define NOISE_WORTH_SHOWING 0.05

number_text ns_text(double ns) { return duration_text(ns * 1e-9); }

number_text timing_text(const timing *self) {
    number_text written = ns_text(self->ns);
    const double noise = result_noise(self->row);
    if (noise > NOISE_WORTH_SHOWING) {
        snprintf(written.text, sizeof written.text, "%.20s ±%.0f%%", ns_text(self->ns).text,
                 100 * noise);
    }
    return written;
}

number_text setting_text(size_t size, int threads) {
    number_text written = with_commas(size);
    if (threads > 1) {
        snprintf(written.text, sizeof written.text, "%.11s, %d threads", with_commas(size).text,
                 threads);
    }
    return written;
}

number_text short_commit(const result_context *context) {
    number_text written;
    snprintf(written.text, sizeof written.text, "%.8s",
             context->commit[0] ? context->commit : "unknown");
    return written;
}

const char *processor_name(const result_context *context) {
    return context->processor[0] ? context->processor : "Unknown processor";
}

const char *machine_name(const result_context *context) {
    return context->machine[0] ? context->machine : processor_name(context);
}
