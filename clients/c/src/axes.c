#include "axes.h"

#include "arithmetic.h"

/* In the order of enum axes, from AXES_UNITY on. */
static const struct convention {
    double y_sign;   /* of our y */
    double zero_yaw; /* the facing of a yaw of 0 */
    double yaw_unit; /* in radians; negative if yaw turns clockwise, seen from above */
    double yaw_turn; /* a full turn, in that unit */
    double least_yaw;
    bool swaps_y_and_z;
    bool mirrored; /* which reverses every rotation */
} conventions[] = {
    {1, PI / 2, -PI / 180, 360, 0, true, true},
    {-1, PI / 2, 1, 2 * PI, -PI, true, false},
    {-1, 0, -PI / 180, 360, -180, false, true},
};

/* Unlike a product alone, this never gives a negative zero. */
static double with_sign(double v, double sign) { return exact_mul(v, sign) + 0.0; }

static void convert_vector(const struct convention *c, double v[3]) {
    double y = with_sign(v[1], c->y_sign);
    if (c->swaps_y_and_z) {
        v[1] = v[2];
        v[2] = y;
    } else {
        v[1] = y;
    }
}

static double convert_facing(const struct convention *c, double facing) {
    const double slack = 1e-12; /* keeps a yaw of 0 from coming out as a hair under a full turn */
    double yaw = (facing - c->zero_yaw) / c->yaw_unit;
    double turns = floor((yaw - c->least_yaw) / c->yaw_turn + slack);
    yaw -= exact_mul(turns, c->yaw_turn);
    return yaw <= c->least_yaw ? c->least_yaw : yaw; /* NaN stays so */
}

void mlrc_axes_convert(enum axes axes, const struct span *span, double values[MAX_FIELD_WIDTH]) {
    if (axes == AXES_Z_UP) {
        return;
    }
    const struct convention *c = &conventions[axes - AXES_UNITY];
    if (span->member == IN_FACING) {
        values[0] = convert_facing(c, values[0]);
    }
    if (span->kind == MLRC_VECTOR || span->kind == MLRC_ROTATION) {
        convert_vector(c, values);
    }
    if (span->kind == MLRC_ROTATION && c->mirrored) {
        for (int i = 0; i < 3; i++) {
            values[i] = with_sign(values[i], -1);
        }
    }
}
