#include "exports.h"

char *mlreckon_message(void) {
    static _Thread_local char message[MESSAGE_SIZE];
    return message;
}
