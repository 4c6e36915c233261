/* The fuzzer's input is a list of steps. Each is a byte for its kind, two for the
 * time since the step before, two for the size of its bytes, and then those. */
#ifndef MLRC_TEST_FUZZ_H
#define MLRC_TEST_FUZZ_H

#define STEP_HEAD 5
#define STEP_TIME_UNIT 250 /* microseconds */

enum step_kind {
    STEP_PACKET, /* its checksum is made valid */
    STEP_SCHEMA, /* it is put in a hello */
    STEP_MODEL,  /* its length is made valid, and its programs are run */
    STEP_FRAME,  /* all is drawn; its bytes say how many events are left unread */
    STEP_KINDS
};

#endif
