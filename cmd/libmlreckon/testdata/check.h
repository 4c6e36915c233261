/* Assertions for the tests in C. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mlreckon.h"

#define SIZE(type, bytes) _Static_assert(sizeof(type) == bytes, #type)

static void expect(int holds, int line, const char *what) {
    if (!holds) {
        fprintf(stderr, "line %d: not true: %s\nlast error: %s\n", line, what, mlr_last_error());
        exit(EXIT_FAILURE);
    }
}

#define TRUE(condition) expect(condition, __LINE__, #condition)
#define OK(call) TRUE((call) == MLR_OK)
#define FAILS(status, text, call) TRUE((call) == MLR_ERR_##status && strstr(mlr_last_error(), text))
