// Turning a grid of particles into a weave.
#include "character/crowd.h"
#include "character/space.h"
#include "lanes/float_mode.h"

#define NO_TETHER 1e30F
#define LEAST_REST_SQUARED 1e-12F

hit_sheet_def hit_sheet_defaults(void) {
    return (hit_sheet_def){.radius = 0.01F,
                           .stretch = 1,
                           .bend = 0.2F,
                           .damping = 0.9F,
                           .gravity = {0, -9.8F, 0},
                           .iterations = 4};
}

static hit_status check_sheet(const hit_sheet_def *def) {
    if (def->columns - 1 >= HIT_MAX_SHEET_SIDE || def->rows - 1 >= HIT_MAX_SHEET_SIDE ||
        def->iterations < 1 || def->iterations > HIT_MAX_CLOTH_ITERATIONS) {
        return HIT_ERROR_OUT_OF_RANGE;
    }
    RETURN_ON_ERROR(def->positions ? check_size(def->radius) : HIT_ERROR_NULL);
    RETURN_ON_ERROR(first_error(check_share(def->stretch), check_share(def->bend)));
    RETURN_ON_ERROR(first_error(check_share(def->damping), hit_vec3_check(def->gravity)));
    for (size_t i = 0; i < def->columns * def->rows; i++) {
        RETURN_ON_ERROR(hit_vec3_check(def->positions[i]));
    }
    return HIT_OK;
}

static bool is_pinned(const hit_sheet_def *def, size_t particle) {
    return def->pinned ? def->pinned[particle] : particle < def->columns;
}

static size_t slot_of(const weave *grid, size_t particle) {
    return weave_slot(grid, particle % grid->columns, particle / grid->columns);
}

// Slots that hold no particle stay pinned at the joint.
static void fill_particles(weave *grid, const hit_sheet_def *def) {
    for (size_t slot = 0; slot < grid->slots; slot++) {
        grid->radius[slot] = NAN;
    }
    for (size_t i = 0; i < def->columns * def->rows; i++) {
        const size_t slot = slot_of(grid, i);
        put_vec3(grid->rest + slot, grid->slots, def->positions[i]);
        put_vec3(grid->anchor + slot, grid->slots, def->positions[i]);
        if (!is_pinned(def, i)) {
            grid->radius[slot] = def->radius;
            grid->tether[slot] = NO_TETHER;
        }
    }
}

// A cloth that does not stretch is no farther from a pin than the thread to it is long. A few
// iterations could not carry that news down a long sheet, so each particle is told directly.
static void fill_tethers(weave *grid, const hit_sheet_def *def, uint32_t *queue) {
    const size_t columns = def->columns, count = columns * def->rows;
    size_t queued = 0;
    for (size_t i = 0; i < count; i++) {
        queue[queued] = (uint32_t)i;
        queued += is_pinned(def, i);
    }
    for (size_t done = 0; done < queued; done++) {
        const size_t from = queue[done], from_slot = slot_of(grid, from), column = from % columns;
        const size_t beside[] = {from + columns, from - columns, column ? from - 1 : count,
                                 column + 1 < columns ? from + 1 : count};
        for (size_t i = 0; i < 4; i++) {
            if (beside[i] >= count || grid->tether[slot_of(grid, beside[i])] != NO_TETHER) {
                continue;
            }
            const size_t slot = slot_of(grid, beside[i]);
            grid->tether[slot] = grid->tether[from_slot] +
                                 distance_between(def->positions[from], def->positions[beside[i]]);
            for (size_t axis = 0; axis < 3 * grid->slots; axis += grid->slots) {
                grid->anchor[axis + slot] = grid->anchor[axis + from_slot];
            }
            queue[queued++] = (uint32_t)beside[i];
        }
    }
}

// The constraints from each particle to the one `across` columns and `down` rows on.
typedef struct thread_kind {
    size_t across, down;
    float stiffness;
} thread_kind;

// The seam that starts in the class of this column and row, if it has any constraint.
static void add_seam(weave *grid, const hit_sheet_def *def, thread_kind kind, size_t first_column,
                     size_t first_row) {
    if (first_column + kind.across >= def->columns || first_row + kind.down >= def->rows ||
        kind.stiffness == 0) {
        return;
    }
    const size_t stride = grid->class_stride;
    const seam made = {weave_slot(grid, first_column, first_row),
                       weave_slot(grid, first_column + kind.across, first_row + kind.down)};
    float *numbers = grid->seam_numbers + grid->seam_count * SEAM_ARRAYS * stride;
    grid->seams[grid->seam_count++] = made;
    for (size_t i = 0; i < stride; i++) {
        numbers[SEAM_REST_SQUARED * stride + i] = 1;
    }
    for (size_t row = first_row; row + kind.down < def->rows; row += WEAVE_PERIOD) {
        for (size_t column = first_column; column + kind.across < def->columns;
             column += WEAVE_PERIOD) {
            const size_t a = row * def->columns + column;
            const size_t b = a + kind.down * def->columns + kind.across;
            const float rest = distance_between(def->positions[a], def->positions[b]);
            const bool a_moves = !is_pinned(def, a), b_moves = !is_pinned(def, b);
            const float share = a_moves && b_moves ? kind.stiffness / 2 : kind.stiffness;
            float *own = numbers + (weave_slot(grid, column, row) - made.a);
            own[SEAM_REST_SQUARED * stride] = fmaxf(rest * rest, LEAST_REST_SQUARED);
            own[SEAM_SHARE_A * stride] = a_moves ? share : 0;
            own[SEAM_SHARE_B * stride] = b_moves ? share : 0;
        }
    }
}

// Stretch comes last, as it matters most. Eight seams in a row share no particle, so that a
// processor can overlap them.
static void fill_seams(weave *grid, const hit_sheet_def *def) {
    const thread_kind kinds[] = {
        {2, 0, def->bend}, {0, 2, def->bend}, {1, 0, def->stretch}, {0, 1, def->stretch}};
    static const size_t starts[2][WEAVE_PERIOD] = {{0, 2, 1, 3}, {0, 1, 2, 3}};
    for (const thread_kind *kind = kinds; kind < kinds + 4; kind++) {
        for (size_t i = 0; i < WEAVE_CLASSES; i++) {
            const size_t along = starts[kind->across + kind->down - 1][i / WEAVE_PERIOD];
            const size_t beside = i % WEAVE_PERIOD;
            add_seam(grid, def, *kind, kind->across ? along : beside,
                     kind->across ? beside : along);
        }
    }
}

static weave *lay_out(carver *block, const hit_sheet_def *def) {
    weave *head = carve(block, 1, sizeof *head);
    weave grid = {def->columns,
                  def->rows,
                  class_side(def->columns) * class_side(def->rows),
                  .iterations = def->iterations,
                  .gravity = def->gravity,
                  .speed_kept = 1};
    grid.class_stride = round_up(grid.class_size, ROW);
    grid.slots = WEAVE_CLASSES * grid.class_stride;
    grid.rest = carve(block, 3 * grid.slots, sizeof(float));
    grid.anchor = carve(block, 3 * grid.slots, sizeof(float));
    grid.tether = carve(block, grid.slots, sizeof(float));
    grid.radius = carve(block, grid.slots, sizeof(float));
    grid.seam_numbers = carve(block, grid.class_stride * MAX_SEAMS * SEAM_ARRAYS, sizeof(float));
    if (head) {
        *head = grid;
    }
    return head;
}

hit_status hit_sheet_create(hit_crowd *crowd, const hit_sheet_def *def, hit_sheet *sheet) {
    RETURN_ON_ERROR(crowd && def && sheet ? check_sheet(def) : HIT_ERROR_NULL);
    uint32_t *queue = scratch_for(crowd, SCRATCH_WORDS, def->columns * def->rows, sizeof *queue);
    carver block = {0};
    lay_out(&block, def);
    uint32_t index = 0;
    const hit_status status = queue && hit_carver_allocate(&crowd->allocator, &block)
                                  ? hit_pool_take(&crowd->allocator, &crowd->sheets, &index)
                                  : HIT_ERROR_OUT_OF_MEMORY;
    if (status != HIT_OK) {
        hit_release(&crowd->allocator, block.memory);
        return status;
    }
    weave *grid = lay_out(&block, def);
    const float_mode host = enter_float_mode();
    fill_particles(grid, def);
    if (def->stretch == 1) {
        fill_tethers(grid, def, queue);
    }
    fill_seams(grid, def);
    leave_float_mode(host);
    *sheet_at(crowd, index) = (sheet_record){.grid = grid, .damping = def->damping};
    *sheet = HANDLE(hit_sheet, crowd->sheets, index);
    return HIT_OK;
}

hit_status hit_sheet_destroy(hit_crowd *crowd, hit_sheet sheet) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, sheets, sheet));
    sheet_record *record = sheet_at(crowd, sheet.index);
    if (record->users) {
        return HIT_ERROR_IN_USE;
    }
    hit_release(&crowd->allocator, record->grid);
    record->grid = NULL;
    hit_pool_give_back(&crowd->sheets, sheet.index);
    return HIT_OK;
}

// A power from 0 to 1, by a square root for each binary place, as libm's differs by platform.
static float fractional_power(double base, double exponent) {
    double result = 1;
    for (int place = 0; place < 24; place++) {
        if (exponent >= 1) {
            result *= base;
            exponent -= 1;
        }
        exponent *= 2;
        base = sqrt(base);
    }
    return (float)result;
}

void hit_sheets_set_step(hit_crowd *crowd, float dt) {
    for (uint32_t i = 1; i < crowd->sheets.slots; i++) {
        sheet_record *sheet = sheet_at(crowd, i);
        if (sheet->grid && sheet->kept_for_dt != dt) {
            sheet->grid->speed_kept = fractional_power(1.0 - sheet->damping, dt);
            sheet->kept_for_dt = dt;
        }
    }
}
