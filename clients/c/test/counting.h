/* An allocator that counts what it gives, checks what
 * it gets back, and fails when it is told to. */
#ifndef MLRC_TEST_COUNTING_H
#define MLRC_TEST_COUNTING_H

#include "mlrc.h"

struct counting {
    size_t calls;
    size_t failing_call; /* counted from 1; 0 for none */
    size_t held, peak;   /* bytes */
};

mlrc_allocator counting_allocator(struct counting *c);

#endif
