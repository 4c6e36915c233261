#include "rotation.h"

#include "arithmetic.h"

static mlrc_quat quat(double x, double y, double z, double w) {
    mlrc_quat q = {x, y, z, w};
    return q;
}

static mlrc_quat identity(void) { return quat(0, 0, 0, 1); }
static mlrc_quat inverse(mlrc_quat q) { return quat(-q.x, -q.y, -q.z, q.w); }

/* For two rotations, this is the cosine of half the angle between them. */
static double dot(mlrc_quat q, mlrc_quat p) {
    return exact_mul(q.x, p.x) + exact_mul(q.y, p.y) + exact_mul(q.z, p.z) + exact_mul(q.w, p.w);
}

static mlrc_quat mix(double a, mlrc_quat q, double b, mlrc_quat p) {
    return quat(exact_mul(a, q.x) + exact_mul(b, p.x), exact_mul(a, q.y) + exact_mul(b, p.y),
                exact_mul(a, q.z) + exact_mul(b, p.z), exact_mul(a, q.w) + exact_mul(b, p.w));
}

/* Returns q at length 1, or no rotation if it is zero. */
static mlrc_quat unit(mlrc_quat q) {
    double length = sqrt(dot(q, q));
    return length > 0 ? quat(q.x / length, q.y / length, q.z / length, q.w / length) : identity();
}

static mlrc_quat rotation_of(const int32_t *n) { return unit(quat(n[0], n[1], n[2], n[3])); }

/* Returns whichever of q and -q is nearer to p. */
static mlrc_quat nearest(mlrc_quat q, mlrc_quat p) {
    return dot(q, p) < 0 ? quat(-q.x, -q.y, -q.z, -q.w) : q;
}

/* Returns the rotation p followed by q. */
static mlrc_quat times(mlrc_quat q, mlrc_quat p) {
    return quat(dot(q, quat(p.w, p.z, -p.y, p.x)), dot(q, quat(-p.z, p.w, p.x, p.y)),
                dot(q, quat(p.y, -p.x, p.w, p.z)), dot(q, quat(-p.x, -p.y, -p.z, p.w)));
}

/* Sines differ between platforms, so this halves the arc
 * until a straight line is within 0.0001 degrees. */
static mlrc_quat slerp(mlrc_quat a, mlrc_quat b, double share) {
    const double straight = 0.9995; /* the cosine of an arc that is short enough */
    b = nearest(b, a);
    while (dot(a, b) < straight) {
        mlrc_quat middle = unit(mix(1, a, 1, b));
        share += share;
        if (share < 1) {
            b = middle;
        } else {
            a = middle;
            share--;
        }
    }
    return unit(mix(1 - share, a, share, b));
}

mlrc_quat mlrc_rotation_between(const int32_t *from, const int32_t *to, double share) {
    return slerp(rotation_of(from), rotation_of(to), share);
}

mlrc_quat mlrc_rotation_spinning(const int32_t *from, const int32_t *to, double share,
                                 const int32_t *earlier, const int32_t *later, int ticks) {
    const double nearly_half_a_turn = 0.125;
    mlrc_quat start = rotation_of(from);
    mlrc_quat goal = rotation_of(to);
    mlrc_quat step = nearest(times(rotation_of(later), inverse(rotation_of(earlier))), identity());
    double elapsed = exact_mul(share, ticks);
    int passed = (int)elapsed;

    /* Follow the spin tick by tick. */
    mlrc_quat end = start;
    mlrc_quat before = start;
    bool went_far = false;
    for (int tick = 0; tick < ticks; tick++) {
        if (tick == passed) {
            before = end;
        }
        end = times(step, end);
        went_far = went_far || dot(end, start) < nearly_half_a_turn;
    }
    /* One less a cosine grows as the square of the angle. */
    bool steady = exact_mul(SPIN_TOLERANCE * SPIN_TOLERANCE, 1 - fabs(dot(end, goal))) < 1 - step.w;
    if (!went_far || !steady) {
        return slerp(start, goal, share);
    }
    mlrc_quat after = passed == ticks - 1 ? goal : times(step, before);
    return slerp(before, after, elapsed - passed);
}
