/* Each of these runs some tests, and ends the program if one fails. */
#ifndef MLRC_TEST_TESTS_H
#define MLRC_TEST_TESTS_H

void test_golden(const char *transcript_path);
void test_models(const char *version1_path);
void test_connections(void);
void test_parts(void);

#endif
