#include "decoder.h"

#include <string.h>

#include "delta.h"
#include "digest.h"

/* Returns one more entry, which like its row is zeroed, or NULL if there is no memory. */
static struct entry *add_entry(struct decoder *d) {
    size_t index = d->entries.count;
    size_t stride = d->schema->stride;
    if (!LIST_RESERVE(d->heap, d->entries, index + 1) ||
        !LIST_RESERVE(d->heap, d->numbers, (index + 1) * stride)) {
        return NULL;
    }
    d->entries.count++;
    memset(decoder_row(d, index), 0, stride * sizeof *d->numbers.items);
    return (struct entry *)memset(&d->entries.items[index], 0, sizeof *d->entries.items);
}

static int32_t *last_row(const struct decoder *d) { return decoder_row(d, d->entries.count - 1); }

/* Returns a mask with its ages counted from the body's tick. */
static uint64_t from_body(const struct decoder *d, uint64_t mask) {
    return d->ahead < 0 ? shift_down(mask, -d->ahead) : shift_up(mask, d->ahead);
}

/* Returns a slot's history: the ticks at which a base carried
 * its entity, by their age from the body's, back to a start. */
static uint64_t base_ticks(const struct decoder *d, const struct track *t) {
    uint64_t present = from_body(d, t->present);
    uint64_t known = present & d->listed_whole;
    for (uint64_t rest = present & d->listed & ~known; rest != 0; rest = without_lowest_bit(rest)) {
        uint32_t low_seq =
            track_label(t, d->header.stamp.tick - (uint32_t)newest_age(rest))->low_seq;
        const struct logged *carrier = log_place(d->log, low_seq);
        if ((uint32_t)carrier->seq == low_seq && carrier->listed_by == d->seq) {
            known |= lowest_bit(rest);
        }
    }
    int base = newest_age(known);
    int start = newest_age(from_body(d, t->starts) & ~newer_than(base));
    return known & newer_than(start + 1);
}

static struct history history_of(const struct decoder *d, const struct track *t, uint64_t known) {
    struct history history = {t->numbers, t->stride, known >> 1, d->header.stamp.tick};
    return history;
}

static void read_near(struct decoder *d, uint32_t origin, const struct layout *layout) {
    const struct track *t =
        origin < d->world->slots.count ? &d->world->slots.items[origin].track : NULL;
    uint64_t known = t == NULL ? 0 : base_ticks(d, t);
    if (known == 0) {
        d->bits.malformed = true;
        return;
    }
    struct history history = history_of(d, t, known);
    mlrc_delta_read_near(&d->bits, layout->shared, &history, last_row(d));
}

static mlrc_status read_whole(struct decoder *d, const struct change *change) {
    struct entry *entry = add_entry(d);
    if (entry == NULL) {
        return MLRC_ERR_MEMORY;
    }
    entry->id = change->id;
    entry->slot = change->slot;
    entry->start_age = change->age;
    entry->class_index = change->class_index;
    entry->owned = change->owned;
    entry->whole = true;
    d->header.stamp.last_id = change->id;
    const struct layout *layout = schema_layout(d->schema, change->class_index);
    if (change->has_origin) {
        read_near(d, change->origin, layout);
    } else {
        mlrc_delta_read_whole(&d->bits, layout->shared, last_row(d));
    }
    if (change->owned) {
        mlrc_delta_read_whole(&d->bits, layout->owner_only, last_row(d));
    }
    return MLRC_OK;
}

/* Reads the changes, with the numbers of the entities that come whole. */
static mlrc_status read_changes(struct decoder *d) {
    uint32_t next = 0;
    for (bool more = d->outline.has_changes; more; more = bits_flag(&d->bits)) {
        struct change *change = LIST_ADD(d->heap, d->changes);
        if (change == NULL) {
            return MLRC_ERR_MEMORY;
        }
        *change = mlrc_change_read(&d->bits, d->schema, next, d->header.stamp.last_id);
        if (bits_broken(&d->bits)) {
            break;
        }
        next = change->slot + 1;
        mlrc_status status = change->kind == CHANGE_WHOLE ? read_whole(d, change) : MLRC_OK;
        if (status != MLRC_OK) {
            return status;
        }
    }
    return bits_broken(&d->bits) ? MLRC_ERR_MALFORMED : MLRC_OK;
}

/* Adds the entry of a record, and reads the numbers that are in delta's codes. */
static mlrc_status read_plain(struct decoder *d, uint32_t slot, const struct row_label *base,
                              struct history history) {
    struct entry *entry = add_entry(d);
    if (entry == NULL) {
        return MLRC_ERR_MEMORY;
    }
    entry->id = d->world->slots.items[slot].id;
    entry->history = history;
    entry->slot = slot;
    entry->class_index = base->class_index;
    entry->owned = base->owned;
    entry->modelled = (d->modelled_classes >> base->class_index & 1) != 0;
    const struct layout *layout = schema_layout(d->schema, base->class_index);
    if (!entry->modelled) {
        mlrc_delta_read(&d->bits, layout->shared, &entry->history, last_row(d));
    }
    if (entry->owned) {
        mlrc_delta_read(&d->bits, layout->owner_only, &entry->history, last_row(d));
    }
    return MLRC_OK;
}

static mlrc_status read_record(struct decoder *d, uint32_t slot) {
    if (slot >= d->world->slots.count) {
        return MLRC_OK;
    }
    const struct track *t = &d->world->slots.items[slot].track;
    uint64_t known = base_ticks(d, t);
    int base = newest_age(known);
    uint64_t emptied = from_body(d, t->held & ~t->present) & ~age_bit(0);
    if (known == 0 || newest_age(emptied) < base) {
        return MLRC_OK;
    }
    const struct row_label *label = track_label(t, d->header.stamp.tick - (uint32_t)base);
    return read_plain(d, slot, label, history_of(d, t, known));
}

static mlrc_status read_old_record(struct decoder *d, const struct change *change) {
    if (change->slot >= d->world->slots.count) {
        return MLRC_ERR_NO_BASE;
    }
    const struct track *t = &d->world->slots.items[change->slot].track;
    uint32_t tick = d->header.stamp.tick - change->age;
    if (t->labels == NULL || track_label(t, tick)->tick != tick) {
        return MLRC_ERR_NO_BASE;
    }
    return read_plain(d, change->slot, track_label(t, tick),
                      history_of_old_row(track_row(t, tick % TICK_WINDOW)));
}

/* Gives an outline that covers every slot its one run. */
static bool cover_all(struct decoder *d) {
    struct slot_run *run = LIST_ADD(d->heap, d->outline.runs);
    if (run == NULL) {
        return false;
    }
    size_t changed = d->changes.count == 0 ? 0 : d->changes.items[d->changes.count - 1].slot + 1;
    run->from = 0;
    run->to = (uint32_t)max_size(d->world->slots.count, changed);
    return true;
}

/* Finds which slots have a record, and reads all of them that the model does not code. */
static mlrc_status read_plain_records(struct decoder *d) {
    if (d->outline.all && !cover_all(d)) {
        return MLRC_ERR_MEMORY;
    }
    size_t next_change = 0;
    for (size_t i = 0; i < d->outline.runs.count; i++) {
        struct slot_run run = d->outline.runs.items[i];
        for (uint32_t slot = run.from; slot < run.to; slot++) {
            mlrc_status status = MLRC_OK;
            if (next_change == d->changes.count || d->changes.items[next_change].slot != slot) {
                status = read_record(d, slot);
            } else {
                const struct change *change = &d->changes.items[next_change++];
                status = change->kind == CHANGE_OLD_BASE ? read_old_record(d, change) : MLRC_OK;
            }
            if (status != MLRC_OK) {
                return status;
            }
        }
    }
    bool all_changes_covered = next_change == d->changes.count;
    return all_changes_covered && !bits_broken(&d->bits) ? MLRC_OK : MLRC_ERR_MALFORMED;
}

/* Reads the range-coded end of the body. */
static bool read_modelled_records(struct decoder *d) {
    struct bytes rest = d->bits.bytes;
    cut_bytes(&rest, d->bits.at / 8);
    struct range_decoder ranges = range_start(rest, d->bits.at % 8);
    for (size_t i = 0; i < d->entries.count; i++) {
        const struct entry *e = &d->entries.items[i];
        if (e->modelled) {
            mlrc_program_run(&d->model->programs[e->class_index], &ranges,
                             schema_layout(d->schema, e->class_index), &e->history,
                             decoder_row(d, i));
        }
    }
    return !ranges.broken;
}

static bool matches_digest(const struct decoder *d) {
    uint32_t sum = 0;
    for (size_t i = 0; i < d->entries.count; i++) {
        const struct entry *e = &d->entries.items[i];
        sum += digest_entity(e->id, decoder_row(d, i), decoder_sent_width(d, e));
    }
    return digest_byte(sum, &d->header.stamp) == d->header.digest;
}

mlrc_status mlrc_decoder_finish(struct decoder *d) {
    d->changes.count = 0;
    d->entries.count = 0;
    d->modelled_classes = 0;
    if (!mlrc_outline_read(&d->outline, d->heap, &d->bits, d->header.stamp.model != 0)) {
        return MLRC_ERR_MEMORY;
    }
    if (d->outline.modelled) {
        d->model = mlrc_shelf_find(d->shelf, d->header.stamp.model);
        if (d->model == NULL) {
            return MLRC_ERR_NO_MODEL;
        }
        d->modelled_classes = mlrc_model_match(d->model, d->schema);
    }
    mlrc_status status = read_changes(d);
    if (status == MLRC_OK) {
        status = read_plain_records(d);
    }
    if (status != MLRC_OK) {
        return status;
    }
    if (d->outline.modelled && !read_modelled_records(d)) {
        return MLRC_ERR_MALFORMED;
    }
    return !d->header.has_digest || matches_digest(d) ? MLRC_OK : MLRC_ERR_NO_BASE;
}

void mlrc_decoder_release(struct decoder *d) {
    LIST_RELEASE(d->heap, d->outline.runs);
    LIST_RELEASE(d->heap, d->changes);
    LIST_RELEASE(d->heap, d->entries);
    LIST_RELEASE(d->heap, d->numbers);
}
