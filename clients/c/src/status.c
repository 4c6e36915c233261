#include "mlrc.h"

const char *mlrc_explain(mlrc_status status) {
    switch (status) {
    case MLRC_OK:
        return "no error";
    case MLRC_ERR_MALFORMED:
        return "malformed or truncated packet";
    case MLRC_ERR_VERSION:
        return "the packet is not of snapshot format 3: have the server send snapshots, and build "
               "it and its clients from one release";
    case MLRC_ERR_NO_FORMAT:
        return "the packets that carry the format never reached this receiver";
    case MLRC_ERR_OTHER_CONNECTION:
        return "the packet is from another connection; each needs a new receiver";
    case MLRC_ERR_NO_BASE:
        return "the packet builds on a snapshot that this receiver lacks or has wrong";
    case MLRC_ERR_NO_MODEL:
        return "the packet needs a model that this receiver was never given";
    case MLRC_ERR_BAD_SCHEMA:
        return "the sender's schema cannot be read";
    case MLRC_ERR_BAD_MODEL:
        return "the entropy model is damaged or cut short";
    case MLRC_ERR_MODEL_VERSION:
        return "the file is not an entropy model's client file of version 1 or 2";
    case MLRC_ERR_UNREAD:
        return "16 MiB of messages have not been read: call mlrc_next_event";
    case MLRC_ERR_VIEW_DELAY:
        return "the view delay is over the limit of 60 snapshots";
    case MLRC_ERR_MEMORY:
        return "the allocator failed, or the receiver would pass its max_memory";
    }
    return "unknown status";
}
