/* What every Go file of the library includes. cgo compiles its own prototypes of
 * the exports after this, so one that differs from mlreckon.h fails the build. */
#ifndef MLRECKON_EXPORTS_H
#define MLRECKON_EXPORTS_H

#include "mlreckon.h"

/* Go cannot spell const, so the exports use these names. */
typedef const char const_char;
typedef const uint8_t const_byte;
typedef const uint64_t const_id;
typedef const double const_double;
typedef const mlr_class const_class;
typedef const mlr_receiver_options const_receiver_options;
typedef const mlr_entity const_entity;
typedef const mlr_view const_view;
typedef const mlr_config const_config;
typedef const mlr_observation const_observation;
typedef const mlr_ack const_ack;
typedef const mlr_delivery const_delivery;

#define MESSAGE_SIZE 1024

/* Returns the calling thread's buffer for an error's text. */
char *mlreckon_message(void);

#endif
