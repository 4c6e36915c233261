/* Rotations between those that were sent. Each is given as four whole numbers: x, y, z and w. */
#ifndef MLRC_ROTATION_H
#define MLRC_ROTATION_H

#include "mlrc.h"

/* A spin is taken to have been steady if it ends within
 * a step over this of where that would put it. */
#define SPIN_TOLERANCE 4

/* Turns the short way, at a steady rate, by a share from 0 to 1. */
mlrc_quat mlrc_rotation_between(const int32_t *from, const int32_t *to, double share);

/* Likewise for two that are some ticks apart, and a share under 1. It goes the
 * long way if the step from an earlier tick to the next foretells that. */
mlrc_quat mlrc_rotation_spinning(const int32_t *from, const int32_t *to, double share,
                                 const int32_t *earlier, const int32_t *later, int ticks);

#endif
