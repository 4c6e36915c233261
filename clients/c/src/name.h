/* The rules for a field's name. */
#ifndef MLRC_NAME_H
#define MLRC_NAME_H

#include <stdbool.h>

/* A name is UTF-8, and not empty. It has no comma, equals
 * sign or control character, and no space at either end. */
bool mlrc_name_is_valid(const char *name);

/* Ignores the case of ASCII letters. A sender ignores that of all, which takes Unicode's tables. */
bool mlrc_names_alike(const char *a, const char *b);

#endif
