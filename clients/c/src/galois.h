/* Arithmetic in GF(256), where addition is XOR. */
#ifndef MLRC_GALOIS_H
#define MLRC_GALOIS_H

#include <stddef.h>
#include <stdint.h>

uint8_t mlrc_galois_product(uint8_t a, uint8_t b);

/* The byte must not be 0. */
uint8_t mlrc_galois_inverse(uint8_t a);

/* Adds each of some terms, times a factor, to a byte
 * of the sum. A step is from one byte to the next. */
void mlrc_galois_add_scaled(uint8_t *sum, size_t sum_step, const uint8_t *terms, size_t term_step,
                            size_t count, uint8_t factor);

#endif
