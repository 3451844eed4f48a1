// The series is split into levels by penalised least squares (optimal partitioning), on the
// logarithms of its times. Steps that are too small or too uncertain are then merged away.
#include "bench/measure/change_points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/measure/statistics.h"
#include "scenes/base/allocate.h"

enum { SHORTEST_LEVEL = FEWEST_TIMES / 2 };
static const double RISK = 0.05; // of any false step, over all series
static const double LEAST_NOISE = 1e-4;

// What is known of the first n values.
typedef struct prefix {
    double sum, squares;
    double cost;       // of their best partition
    size_t last_level; // where that partition's last level starts
} prefix;

// The standard deviation within a level, from neighbours' differences, which few steps disturb.
// It is taken above their median, so that a machine that flips between two moods counts as noisy.
static double noise_of(const double *times, size_t count, double *scratch) {
    for (size_t i = 1; i < count; i++) {
        scratch[i - 1] = fabs(log(times[i] / times[i - 1]));
    }
    sort_ascending(scratch, count - 1);
    const double seventh_decile_for_unit_normals = 1.466;
    return fmax(scratch[(count - 2) * 7 / 10] / seventh_decile_for_unit_normals, LEAST_NOISE);
}

static void sum_without_spikes(const double *times, size_t count, double noise, prefix *prefixes) {
    for (size_t i = 0; i < count; i++) {
        const size_t first = i == 0 ? 0 : (i == count - 1 ? i - 2 : i - 1);
        double window[3];
        memcpy(window, times + first, sizeof window);
        const double usual = median_of(window, 3);
        const double time = fabs(log(times[i] / usual)) > 4 * noise ? usual : times[i];
        const double value = log(time / times[0]);
        prefixes[i + 1].sum = prefixes[i].sum + value;
        prefixes[i + 1].squares = prefixes[i].squares + value * value;
    }
}

static double level_of(const prefix *prefixes, size_t begin, size_t end) {
    return (prefixes[end].sum - prefixes[begin].sum) / (double)(end - begin);
}

static double scatter_of(const prefix *prefixes, size_t begin, size_t end) {
    const double level = level_of(prefixes, begin, end);
    return prefixes[end].squares - prefixes[begin].squares - level * level * (double)(end - begin);
}

// Writes the levels' edges, from 0 to `count`, and returns the number of levels.
static size_t partition(prefix *prefixes, size_t count, double penalty, size_t *edges) {
    for (size_t end = 1; end <= count; end++) {
        prefixes[end].cost = INFINITY;
        for (size_t begin = 0; begin + SHORTEST_LEVEL <= end; begin++) {
            const double cost = prefixes[begin].cost + scatter_of(prefixes, begin, end) + penalty;
            if (cost < prefixes[end].cost) {
                prefixes[end].cost = cost;
                prefixes[end].last_level = begin;
            }
        }
    }
    size_t levels = 0;
    for (size_t end = count; end > 0; end = prefixes[end].last_level) {
        levels++;
    }
    edges[levels] = count;
    for (size_t level = levels; level > 0; level--) {
        edges[level - 1] = prefixes[edges[level]].last_level;
    }
    return levels;
}

// The inner edge that falls furthest short of being a step, or 0 if all are steps.
static size_t weakest_edge(const prefix *prefixes, const size_t *edges, size_t levels,
                           double smallest_step, double risk) {
    double scatter = 0;
    for (size_t level = 0; level < levels; level++) {
        scatter += scatter_of(prefixes, edges[level], edges[level + 1]);
    }
    const size_t freedom = edges[levels] - levels;
    const double doubt = sqrt(fmax(scatter, 0) / (double)freedom) * student_limit(risk, freedom);
    size_t weakest = 0;
    double least_strength = 1;
    for (size_t edge = 1; edge < levels; edge++) {
        const size_t begin = edges[edge - 1], middle = edges[edge], end = edges[edge + 1];
        const double step = level_of(prefixes, middle, end) - level_of(prefixes, begin, middle);
        const double margin =
            doubt * sqrt(1 / (double)(middle - begin) + 1 / (double)(end - middle));
        const double strength = fabs(step) / fmax(margin, log1p(smallest_step));
        if (strength < least_strength) {
            least_strength = strength;
            weakest = edge;
        }
    }
    return weakest;
}

size_t find_change_points(const double *times, size_t count, double smallest_step,
                          size_t series_count, change_point *found) {
    if (count < FEWEST_TIMES) {
        return 0;
    }
    double *scratch = allocate(count, sizeof *scratch);
    prefix *prefixes = allocate(count + 1, sizeof *prefixes);
    size_t *edges = allocate(count + 1, sizeof *edges);

    const double noise = noise_of(times, count, scratch);
    sum_without_spikes(times, count, noise, prefixes);
    const double risk = RISK / (double)(count * series_count); // any place could have been picked
    size_t levels = partition(prefixes, count, -2 * log(risk) * noise * noise, edges);
    for (size_t edge = 0; (edge = weakest_edge(prefixes, edges, levels, smallest_step, risk));) {
        memmove(edges + edge, edges + edge + 1, (levels-- - edge) * sizeof *edges);
    }
    for (size_t edge = 1; edge < levels; edge++) {
        found[edge - 1] = (change_point){
            .index = edges[edge],
            .before = times[0] * exp(level_of(prefixes, edges[edge - 1], edges[edge])),
            .after = times[0] * exp(level_of(prefixes, edges[edge], edges[edge + 1]))};
    }
    free(edges);
    free(prefixes);
    free(scratch);
    return levels - 1;
}
