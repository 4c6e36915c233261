#include "blend.h"

#include "rotation.h"
#include "turn.h"

#define UNKNOWN ((double)NAN)

static int32_t held(int32_t from, int32_t to, double share) { return share < 1 ? from : to; }

/* Returns an angle from minus half a turn up to half a turn. */
static double draw_angle(const struct span *span, const struct blend *b, double share) {
    int32_t turn = span->turn;
    int32_t from = b->from[span->first];
    int32_t to = b->to[span->first];
    if (from == turn || to == turn) {
        from = held(from, to, share);
        if (from == turn) {
            return UNKNOWN;
        }
        to = from;
    }
    int32_t change = turn_difference(turn, to, from);
    if (b->spin_from != NULL) {
        int32_t step = turn_difference(turn, b->spin_to[span->first], b->spin_from[span->first]);
        int32_t miss = turn_difference(turn, change, step * b->ticks);
        if (SPIN_TOLERANCE * abs32(miss) < abs32(step)) {
            change = step * b->ticks + miss;
        }
    }
    double steps = from + exact_mul(change, share);
    return exact_mul(steps - exact_mul(turn, round_half_up(steps / turn)), span->unit);
}

static mlrc_quat draw_rotation(const struct span *span, const struct blend *b, double share) {
    size_t at = span->first;
    if (b->spin_from == NULL || share >= 1) {
        return mlrc_rotation_between(b->from + at, b->to + at, share);
    }
    return mlrc_rotation_spinning(b->from + at, b->to + at, share, b->spin_from + at,
                                  b->spin_to + at, b->ticks);
}

static void draw_span(const struct span *span, const struct blend *b, double v[MAX_FIELD_WIDTH]) {
    double share = span->member == IN_POS ? b->share : min_real(b->share, 1);
    switch (span->kind) {
    case MLRC_VECTOR:
    case MLRC_SCALAR:
        for (size_t i = span->first; i < span->end; i++) {
            double from = b->from[i];
            v[i - span->first] = exact_mul(from + exact_mul(b->to[i] - from, share), span->unit);
        }
        break;
    case MLRC_ANGLE:
        v[0] = draw_angle(span, b, share);
        break;
    case MLRC_ROTATION: {
        mlrc_quat q = draw_rotation(span, b, share);
        v[0] = q.x;
        v[1] = q.y;
        v[2] = q.z;
        v[3] = q.w;
        break;
    }
    case MLRC_DISCRETE:
        v[0] = held(b->from[span->first], b->to[span->first], share);
        break;
    }
}

static void set_member(mlrc_entity *entity, const struct span *span,
                       const double v[MAX_FIELD_WIDTH]) {
    mlrc_vec vector = {v[0], v[1], v[2]};
    mlrc_quat rotation = {v[0], v[1], v[2], v[3]};
    switch (span->member) {
    case IN_POS:
        entity->pos = vector;
        break;
    case IN_VEL:
        entity->vel = vector;
        break;
    case IN_FACING:
        entity->facing = v[0];
        break;
    case IN_ROTATION:
        entity->rotation = rotation;
        break;
    case IN_VALUES:
        for (size_t i = 0; i < kind_value_count(span->kind); i++) {
            entity->values[span->value + i] = v[i];
        }
        break;
    }
}

static void draw_part(struct part part, const struct blend *b, enum axes axes,
                      mlrc_entity *entity) {
    for (const struct span *span = part.begin; span < part.end; span++) {
        double v[MAX_FIELD_WIDTH] = {0};
        draw_span(span, b, v);
        mlrc_axes_convert(axes, span, v);
        set_member(entity, span, v);
    }
}

static void draw_unknown(struct part part, mlrc_entity *entity) {
    const double unknown[MAX_FIELD_WIDTH] = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    for (const struct span *span = part.begin; span < part.end; span++) {
        if (span->member == IN_VALUES) {
            set_member(entity, span, unknown);
        }
    }
}

/* An engine's axes only swap and negate ours, so this gives the same bits in either. */
static void carry_on(mlrc_entity *entity, double seconds) {
    entity->pos.x += exact_mul(entity->vel.x, seconds);
    entity->pos.y += exact_mul(entity->vel.y, seconds);
    entity->pos.z += exact_mul(entity->vel.z, seconds);
}

void mlrc_blend_draw(const struct blend *b, const struct schema *s, size_t class_index, bool owned,
                     mlrc_entity *entity) {
    const struct layout *layout = schema_layout(s, class_index);
    const mlrc_vec no_vector = {0, 0, 0};
    const mlrc_quat no_rotation = {0, 0, 0, 0};
    entity->class_index = class_index;
    entity->pos = no_vector;
    entity->vel = no_vector;
    entity->facing = UNKNOWN;
    entity->rotation = no_rotation;
    entity->value_count = layout->value_count;
    draw_part(layout->shared, b, s->axes, entity);
    if (b->coast > 0 && layout->coasts) {
        carry_on(entity, b->coast);
    }
    if (owned) {
        draw_part(layout->owner_only, b, s->axes, entity);
    } else {
        draw_unknown(layout->owner_only, entity);
    }
}
