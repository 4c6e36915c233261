/* A blend is a moment between two rows of one entity. */
#ifndef MLRC_BLEND_H
#define MLRC_BLEND_H

#include "schema.h"

struct blend {
    const int32_t *from, *to;
    /* How far the moment is from one to the other. Above 1 the position carries on,
     * and all else is as in the second: it could leave its range or turn back. */
    double share;
    /* The seconds for which the position carries on at the velocity, if the class has both. */
    double coast;
    /* If ticks are missing between the two rows, a fast spin may have gone the long way round. Then
     * these are two earlier rows that are one tick apart, and the ticks between `from` and `to`. */
    const int32_t *spin_from, *spin_to;
    int ticks;
};

/* Sets all of an entity but its ID, with the same bits on every platform. */
void mlrc_blend_draw(const struct blend *b, const struct schema *s, size_t class_index, bool owned,
                     mlrc_entity *entity);

#endif
