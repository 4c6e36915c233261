#include <stdio.h>

#include "tests.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: tests GOLDEN-TRANSCRIPT VERSION-1-MODEL\n", stderr);
        return 2;
    }
    test_golden(argv[1]);
    test_models(argv[2]);
    test_connections();
    test_parts();
    puts("ok");
    return 0;
}
