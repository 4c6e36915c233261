/* An engine's convention for positions, rotations and
 * yaw. Snapshots are always right-handed with z up. */
#ifndef MLRC_AXES_H
#define MLRC_AXES_H

#include "layout.h"

enum axes { AXES_Z_UP, AXES_UNITY, AXES_GODOT, AXES_UNREAL };

/* Turns the values of one field into an engine's. */
void mlrc_axes_convert(enum axes axes, const struct span *span, double values[MAX_FIELD_WIDTH]);

#endif
