#include "layout.h"

#include <string.h>

#include "arithmetic.h"
#include "name.h"

#define MAX_TURN (1 << 20) /* steps of an angle */

/* The fields that have a member of their own, in the order of enum member. */
static const struct role {
    char name[sizeof "rotation"];
    mlrc_field_kind kind;
} roles[IN_VALUES] = {{"pos", MLRC_VECTOR},
                      {"vel", MLRC_VECTOR},
                      {"facing", MLRC_ANGLE},
                      {"rotation", MLRC_ROTATION}};

static enum member member_of(const mlrc_field *field) {
    int member = 0;
    while (member < IN_VALUES && !mlrc_names_alike(field->name, roles[member].name)) {
        member++;
    }
    return (enum member)member;
}

static bool step_in_range(const mlrc_field *field) {
    double step = field->step;
    switch (field->kind) {
    case MLRC_ANGLE:
        return step >= 360.0 / MAX_TURN && step <= 180;
    case MLRC_ROTATION:
        return step >= 0.0001 && step <= 45;
    case MLRC_VECTOR:
    case MLRC_SCALAR:
        return step >= 1e-30 && step <= 1e30;
    case MLRC_DISCRETE:
        break;
    }
    return true;
}

static bool fits_role(const mlrc_field *field, const struct role *role) {
    return field->kind == role->kind && strcmp(field->name, role->name) == 0;
}

static bool check_field(const mlrc_field *fields, size_t index) {
    const mlrc_field *field = &fields[index];
    enum member member = member_of(field);
    for (size_t i = 0; i < index; i++) {
        if (mlrc_names_alike(fields[i].name, field->name)) {
            return false;
        }
    }
    if (member != IN_VALUES && !fits_role(field, &roles[member])) {
        return false;
    }
    return mlrc_name_is_valid(field->name) && !(member == IN_POS && field->owner_only) &&
           step_in_range(field);
}

static struct span span_of(const mlrc_field *field, size_t first, bool planar) {
    struct span span = {field->step, first,           first + kind_value_count(field->kind), 0, 0,
                        field->kind, member_of(field)};
    if (span.member == IN_VALUES) {
        span.value = (size_t)field->first_value;
    }
    switch (field->kind) {
    case MLRC_VECTOR:
        span.end -= planar ? 1 : 0;
        break;
    case MLRC_ANGLE:
        span.turn = (int32_t)round_half_up(360 / field->step);
        span.unit = (span.member == IN_FACING ? 2 * PI : 360) / span.turn;
        break;
    case MLRC_ROTATION:
        /* Four components, each off by at most half of this, turn by at most twice this. */
        span.unit = field->step * (PI / 360);
        break;
    case MLRC_DISCRETE:
        span.unit = 1;
        break;
    case MLRC_SCALAR:
        break;
    }
    return span;
}

/* Places either the fields for the owner only or the others, after those that are placed. */
static struct part place_part(struct layout *layout, struct span *next, const mlrc_field *fields,
                              size_t count, bool owner_only, bool planar) {
    struct part part = {next, next};
    for (size_t i = 0; i < count; i++) {
        if (fields[i].owner_only != owner_only) {
            continue;
        }
        *next = span_of(&fields[i], layout->owned_width, planar);
        while (layout->owned_width < next->end) {
            layout->turns[layout->owned_width++] = next->turn;
        }
        next++;
    }
    part.end = next;
    return part;
}

static bool has_member(struct part part, enum member member) {
    for (const struct span *span = part.begin; span < part.end; span++) {
        if (span->member == member) {
            return true;
        }
    }
    return false;
}

bool mlrc_layout_build(struct layout *layout, mlrc_field *fields, size_t count, bool planar) {
    memset(layout, 0, sizeof *layout);
    for (size_t i = 0; i < count; i++) {
        if (!check_field(fields, i)) {
            return false;
        }
        fields[i].first_value = -1;
        if (member_of(&fields[i]) == IN_VALUES) {
            fields[i].first_value = (int)layout->value_count;
            layout->value_count += kind_value_count(fields[i].kind);
        }
    }
    layout->shared = place_part(layout, layout->spans, fields, count, false, planar);
    layout->shared_width = layout->owned_width;
    layout->coasts = has_member(layout->shared, IN_POS) && has_member(layout->shared, IN_VEL);
    struct span *after_shared = layout->spans + (layout->shared.end - layout->shared.begin);
    layout->owner_only = place_part(layout, after_shared, fields, count, true, planar);
    return layout->shared_width > 0;
}
