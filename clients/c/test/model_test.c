#include "../src/bytes.h"
#include "check.h"
#include "counting.h"
#include "tests.h"
#include "transcript.h"

static void opens_version1_despite_failed_allocations(struct bytes file) {
    CHECK(file.data[0] == 1);
    struct counting c = {0, 0, 0, 0};
    mlrc_options options = {0, 0, 0, counting_allocator(&c)};
    mlrc_receiver *r = mlrc_new(&options);
    uint32_t id = 0;
    mlrc_status status = MLRC_ERR_MEMORY;
    for (size_t call = 1; status == MLRC_ERR_MEMORY; call++) {
        c.failing_call = c.calls + call;
        status = mlrc_add_model(r, file.data, file.size, &id);
    }
    CHECK(status == MLRC_OK && id == mlrc_crc32(file));

    size_t with_one = c.held;
    c.failing_call = 0;
    CHECK(mlrc_add_model(r, file.data, file.size, NULL) == MLRC_OK && c.held == with_one);
    mlrc_free(r);
    CHECK(c.held == 0);
}

/* The file has a 0 after its end. */
static void refuses_a_wrong_length(struct bytes file) {
    mlrc_receiver *r = mlrc_new(NULL);
    for (size_t size = 0; size < file.size; size += 1 + size / 16) {
        CHECK(mlrc_add_model(r, file.data, size, NULL) == MLRC_ERR_BAD_MODEL);
    }
    CHECK(mlrc_add_model(r, file.data, file.size + 1, NULL) == MLRC_ERR_BAD_MODEL);
    mlrc_free(r);
}

/* Each is of version 1, with one class that has one scalar, no constants and one table. */
static void checks_programs(void) {
#define START "\x01\x01\x01\x04\x01\x00\x01"
#define TABLE "\x02\x00\x10"
#define CASE(file, status)                                                                         \
    { file, sizeof(file) - 1, status }
    static const struct {
        const char *file;
        size_t size;
        mlrc_status status;
    } cases[] = {
        CASE(START TABLE "\x01\x0b\x00\x00\x00\x00\x00\x00\x00", MLRC_OK),
        /* The number is never coded. */
        CASE(START TABLE "\x00", MLRC_ERR_BAD_MODEL),
        /* The op codes a cell that is not there. */
        CASE(START TABLE "\x01\x0b\x01\x00\x00\x00\x00\x00\x00", MLRC_ERR_BAD_MODEL),
        /* It reads its own result. */
        CASE(START TABLE "\x01\x0b\x00\x00\x04\x00\x00\x00\x00", MLRC_ERR_BAD_MODEL),
        /* Its leaf names a table that is missing. */
        CASE(START TABLE "\x01\x0b\x00\x00\x00\x00\x00\x00\x02", MLRC_ERR_BAD_MODEL),
        /* The table has no symbol for the rest of the range. */
        CASE(START "\x02\x10\x10\x01\x0b\x00\x00\x00\x00\x00\x00\x00", MLRC_ERR_BAD_MODEL),
        CASE("\x03\x00", MLRC_ERR_MODEL_VERSION),
    };
    mlrc_receiver *r = mlrc_new(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK(mlrc_add_model(r, cases[i].file, cases[i].size, NULL) == cases[i].status);
    }
    mlrc_free(r);
}

void test_models(const char *version1_path) {
    size_t size = 0;
    char *file = read_file(version1_path, &size);
    opens_version1_despite_failed_allocations(bytes_of(file, size));
    refuses_a_wrong_length(bytes_of(file, size));
    free(file);
    checks_programs();
}
