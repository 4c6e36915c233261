#include "exports.h"

#ifdef _WIN32

char *mlreckon_message(void) {
    static _Thread_local char message[MESSAGE_SIZE];
    return message;
}

#else

/* Not _Thread_local: Go puts the library's thread-local storage in the static
 * block, where dlopen has little room to spare for all of a host's plugins. */

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t key;
static int have_key;

static void make_key(void) { have_key = pthread_key_create(&key, free) == 0; }

char *mlreckon_message(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static char fallback[MESSAGE_SIZE]; /* shared by threads that could get no buffer */
    pthread_once(&once, make_key);
    if (!have_key)
        return fallback;
    char *message = pthread_getspecific(key);
    if (message != NULL)
        return message;
    message = calloc(1, MESSAGE_SIZE);
    if (message != NULL && pthread_setspecific(key, message) == 0)
        return message;
    free(message);
    return fallback;
}

#endif
