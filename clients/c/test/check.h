#ifndef MLRC_TEST_CHECK_H
#define MLRC_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>

/* Unlike assert, this is in every build. It aborts, so that a fuzzer keeps the input. */
#define CHECK(condition)                                                                           \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), abort()))

#endif
