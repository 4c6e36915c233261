/* Plays a transcript's inputs to a receiver, and ends
 * the program at the first outcome that differs. */
#ifndef MLRC_TEST_REPLAY_H
#define MLRC_TEST_REPLAY_H

#include "transcript.h"

/* Plays the connection that starts at a line, with an allocator that may
 * be zeroed. A call for which that fails is made again. Returns false if
 * a failure put the receiver out of step, which ends the replay early. */
bool replay_connection(const struct transcript *t, size_t connect, mlrc_allocator allocator);

#endif
