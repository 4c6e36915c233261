#include "payload.h"

#include "history.h"

/* The orders of the payload's numbers. */
#define COUNT_ORDER 1
#define SKIP_ORDER 1
#define TAKE_ORDER 0
#define FIRST_GAP_ORDER 5
#define GAP_ORDER 4
#define ID_ORDER 6
#define ID_STEP_ORDER 1
#define START_AGE_ORDER 0
#define ORIGIN_ORDER 6
#define BASE_AGE_ORDER 5

#define MAX_BASE_AGE (1 << 20)
#define MAX_ID_STEP (1 << 20) /* zigzagged */

static uint32_t read_slots(struct bit_reader *r, int order) {
    return (uint32_t)mlrc_bits_number(r, order, MAX_SLOTS);
}

static bool read_runs(struct outline *o, struct heap *heap, struct bit_reader *r) {
    uint32_t next = 0;
    for (uint32_t left = read_slots(r, COUNT_ORDER); left > 0; left--) {
        uint32_t from = next + read_slots(r, SKIP_ORDER);
        uint32_t to = from + 1 + read_slots(r, TAKE_ORDER);
        if (to > MAX_SLOTS || bits_broken(r)) {
            r->malformed = true;
            break;
        }
        struct slot_run *run = LIST_ADD(heap, o->runs);
        if (run == NULL) {
            return false;
        }
        run->from = from;
        run->to = to;
        next = to + 1;
    }
    return true;
}

bool mlrc_outline_read(struct outline *o, struct heap *heap, struct bit_reader *r, bool has_model) {
    bool usual = bits_flag(r);
    o->runs.count = 0;
    o->all = usual || bits_flag(r);
    o->has_changes = !usual && bits_flag(r);
    o->modelled = has_model && (usual || bits_flag(r));
    return o->all || read_runs(o, heap, r);
}

static uint64_t read_id(struct bit_reader *r, uint64_t last_id) {
    bool is_step = bits_flag(r);
    if (!is_step) {
        return mlrc_bits_number(r, ID_ORDER, UINT64_MAX);
    }
    int64_t step = unzigzag(mlrc_bits_number(r, ID_STEP_ORDER, MAX_ID_STEP));
    return last_id + 1 + (uint64_t)step;
}

static void read_whole(struct change *c, struct bit_reader *r, const struct schema *s,
                       uint64_t last_id) {
    c->id = read_id(r, last_id);
    c->class_index = (uint8_t)bits_read(r, s->class_bits);
    if (c->class_index >= s->class_count) {
        r->malformed = true;
        return;
    }
    const struct layout *layout = schema_layout(s, c->class_index);
    c->owned = layout_has_owner_only(layout) && bits_flag(r);
    c->age = (uint32_t)mlrc_bits_number(r, START_AGE_ORDER, TICK_WINDOW);
    c->has_origin = bits_flag(r);
    if (c->has_origin) {
        c->origin = read_slots(r, ORIGIN_ORDER);
    }
    if (c->has_origin && layout->shared.begin->kind != MLRC_VECTOR) {
        r->malformed = true;
    }
}

struct change mlrc_change_read(struct bit_reader *r, const struct schema *s, uint32_t next,
                               uint64_t last_id) {
    uint32_t gap = read_slots(r, next == 0 ? FIRST_GAP_ORDER : GAP_ORDER);
    struct change c = {next + gap, CHANGE_WHOLE, 0, 0, false, false, 0, 0};
    c.kind = (enum change_kind)mlrc_bits_form(r, CHANGE_OLD_BASE);
    if (c.kind == CHANGE_WHOLE) {
        read_whole(&c, r, s, last_id);
    } else if (c.kind == CHANGE_OLD_BASE) {
        c.age = (uint32_t)mlrc_bits_number(r, BASE_AGE_ORDER, MAX_BASE_AGE);
    }
    if (c.slot >= MAX_SLOTS) {
        r->malformed = true;
    }
    return c;
}
