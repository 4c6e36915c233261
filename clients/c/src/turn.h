/* A turn is the number of steps in which an angle goes once round,
 * or 0 for a number that is no angle. A known angle is from 0 to one
 * under the turn. One that was never known is the turn itself. */
#ifndef MLRC_TURN_H
#define MLRC_TURN_H

#include "arithmetic.h"

static inline int32_t turn_reduce(int32_t turn, int32_t v) {
    int32_t rest = v % turn;
    return rest < 0 ? rest + turn : rest;
}

/* Returns a difference the short way round, from minus
 * half a turn up to but not including half a turn. */
static inline int32_t turn_difference(int32_t turn, int32_t to, int32_t from) {
    int32_t difference = sub32(to, from);
    int32_t half = turn >> 1;
    if (turn != 0 && (uint32_t)add32(difference, half) >= (uint32_t)turn) {
        return turn_reduce(turn, add32(difference, half)) - half;
    }
    return difference;
}

/* Returns the value after a change. An unknown angle stays so until it changes. */
static inline int32_t turn_add(int32_t turn, int32_t from, int32_t change) {
    int32_t to = add32(from, change);
    if (turn != 0 && (uint32_t)to >= (uint32_t)turn && change != 0) {
        return turn_reduce(turn, to);
    }
    return to;
}

#endif
