#include "payload.h"

#include "history.h"

/* The orders of the payload's numbers. */
#define COUNT_ORDER 1
#define SKIP_ORDER 1
#define TAKE_ORDER 0
#define GAP_ORDER 3
#define ID_ORDER 6
#define START_AGE_ORDER 0
#define BASE_AGE_ORDER 5

#define MAX_BASE_AGE (1 << 20)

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

static void read_whole(struct change *c, struct bit_reader *r, const struct schema *s) {
    c->id = mlrc_bits_number(r, ID_ORDER, UINT64_MAX);
    c->class_index = (uint8_t)bits_read(r, s->class_bits);
    if (c->class_index >= s->class_count) {
        r->malformed = true;
        return;
    }
    c->owned = layout_has_owner_only(schema_layout(s, c->class_index)) && bits_flag(r);
    c->age = (uint32_t)mlrc_bits_number(r, START_AGE_ORDER, TICK_WINDOW);
}

struct change mlrc_change_read(struct bit_reader *r, const struct schema *s, uint32_t next) {
    struct change c = {next + read_slots(r, GAP_ORDER), CHANGE_WHOLE, 0, 0, false, 0};
    c.kind = (enum change_kind)mlrc_bits_form(r, CHANGE_OLD_BASE);
    if (c.kind == CHANGE_WHOLE) {
        read_whole(&c, r, s);
    } else if (c.kind == CHANGE_OLD_BASE) {
        c.age = (uint32_t)mlrc_bits_number(r, BASE_AGE_ORDER, MAX_BASE_AGE);
    }
    if (c.slot >= MAX_SLOTS) {
        r->malformed = true;
    }
    return c;
}
