#include "envelope.h"

#include <string.h>

/* The version as a hello gives it. Other packets have a number from 4 to 7 in its place. */
#define FORMAT_VERSION 3

/* The bits of a packet's third byte. */
#define FLAGS_AT 2
#define VERSION_MASK 7
#define NOT_HELLO (1 << 2)
#define HELLO_LANES (1 << 3)
#define HELLO_UNCHECKED (1 << 4)
#define PROTECTED (1 << 0)
#define BARE_LANES (1 << 1) /* of a packet that is not protected */
#define BARE_BITS 3 /* where the body starts, if the packet is neither protected nor has lanes */
#define CODE_SHIFT 5

/* How a protected packet gives the size of its parity. Lower forms give
 * it as a difference from the size that the packet's own suggests. */
#define SIZE_FOLLOWS 6
#define SIZE_AND_LANES_FOLLOW 7
#define SIZE_BELOW_SUGGESTION 2 /* at most */

/* A segment starts with three bytes: its stream, whether it is the last, and its offset. */
#define SEGMENT_HEAD 3
#define STREAM_MASK 3
#define LAST_SEGMENT (1 << 2)
#define OFFSET_SHIFT 3

static const struct parity_code parity_codes[8] = {
    {0, 0}, {2, 2}, {2, 5}, {3, 3}, {3, 7}, {3, PARITY_MAX_SPAN}, {4, 4}, {4, 9}};

/* What the flags say of the rest of a packet. */
struct contents {
    bool has_lanes, is_protected;
    int size_form;
};

bool mlrc_cut_segment(struct bytes *lanes, struct segment *segment) {
    if (lanes->size <= SEGMENT_HEAD) {
        return false;
    }
    uint32_t head = (uint32_t)little_endian(cut_bytes(lanes, SEGMENT_HEAD));
    segment->stream = head & STREAM_MASK;
    segment->last = (head & LAST_SEGMENT) != 0;
    segment->low_offset = head >> OFFSET_SHIFT;
    segment->transfer = segment->stream == MODEL_STREAM ? cut_bytes(lanes, 1).data[0] : (uint8_t)0;
    uint64_t size = 0;
    if (!mlrc_cut_varint(lanes, SIZE_VARINT, MLRC_MAX_PACKET, &size) || size > lanes->size) {
        return false;
    }
    segment->data = cut_bytes(lanes, (size_t)size);
    return segment->stream <= MESSAGE_STREAM;
}

static bool cut_lanes(struct envelope *e, struct bytes *rest) {
    struct segment segment;
    e->lanes = *rest;
    do {
        if (!mlrc_cut_segment(rest, &segment)) {
            return false;
        }
    } while (!segment.last);
    e->lanes.size -= rest->size;
    return true;
}

/* Reads the flags, and the ID of a hello. */
static bool cut_flags(struct envelope *e, struct bytes *rest, struct contents *contents) {
    uint8_t flags = rest->data[0];
    if (!e->hello && (flags & (PROTECTED | BARE_LANES)) == 0) {
        e->lead = BARE_BITS;
        return true;
    }
    cut_bytes(rest, 1);
    if (e->hello) {
        if (rest->size < sizeof e->id) {
            return false;
        }
        e->id = (uint16_t)little_endian(cut_bytes(rest, sizeof e->id));
        e->unchecked = (flags & HELLO_UNCHECKED) != 0;
        contents->has_lanes = (flags & HELLO_LANES) != 0;
    } else if ((flags & PROTECTED) != 0) {
        e->protection.code = parity_codes[flags >> CODE_SHIFT];
        contents->is_protected = true;
        /* The form's three bits lie on either side of NOT_HELLO. */
        contents->size_form = (flags >> 1 & 1) | (flags >> 3 & 3) << 1;
        contents->has_lanes = contents->size_form == SIZE_AND_LANES_FOLLOW;
    } else {
        contents->has_lanes = true;
    }
    return true;
}

/* It is larger where damage that went unseen would last. */
static size_t checksum_size(const struct envelope *e, const struct contents *contents) {
    if (e->hello) {
        return 4;
    }
    if (e->unchecked) {
        return 0;
    }
    return contents->has_lanes ? 4 : 2;
}

static bool verify(struct bytes packet, size_t size, uint16_t id) {
    if (size == 0) {
        return true;
    }
    uint32_t sum = mlrc_crc32(cut_bytes(&packet, packet.size - size)) ^ id;
    return little_endian(packet) == (sum & low_mask(8 * (int)size));
}

/* Divides what lies between the flags and the checksum. */
static bool split(struct envelope *e, struct bytes rest, const struct contents *contents) {
    int64_t parity_size = 0;
    if (contents->size_form >= SIZE_FOLLOWS) {
        uint64_t given = 0;
        if (!mlrc_cut_varint(&rest, SIZE_VARINT, MLRC_MAX_PACKET, &given)) {
            return false;
        }
        parity_size = (int64_t)given;
    } else if (e->protection.code.parts > 0) {
        int64_t suggested = (int64_t)rest.size / (e->protection.code.parts + 1);
        parity_size = suggested - SIZE_BELOW_SUGGESTION + contents->size_form;
    }
    if (contents->has_lanes && !cut_lanes(e, &rest)) {
        return false;
    }
    if (parity_size < 0 || parity_size >= (int64_t)rest.size) {
        return false;
    }
    e->protection.parity = cut_bytes(&rest, (size_t)parity_size);
    e->body = rest;
    if (contents->is_protected) {
        e->protection.body = rest;
    }
    return true;
}

mlrc_status mlrc_envelope_open(struct envelope *e, struct bytes packet,
                               const struct greeting *greeting) {
    if (packet.size <= FLAGS_AT || packet.size > MLRC_MAX_PACKET) {
        return MLRC_ERR_MALFORMED;
    }
    if ((packet.data[FLAGS_AT] & VERSION_MASK) < FORMAT_VERSION) {
        return MLRC_ERR_VERSION;
    }
    memset(e, 0, sizeof *e);
    e->hello = (packet.data[FLAGS_AT] & NOT_HELLO) == 0;
    if (greeting != NULL) {
        e->id = greeting->id;
        e->unchecked = greeting->unchecked;
    } else if (!e->hello) {
        return MLRC_ERR_NO_FORMAT;
    }
    struct bytes rest = packet;
    struct contents contents = {false, false, 0};
    e->number = (uint16_t)little_endian(cut_bytes(&rest, sizeof e->number));
    if (!cut_flags(e, &rest, &contents)) {
        return MLRC_ERR_MALFORMED;
    }
    size_t checksum = checksum_size(e, &contents);
    if (rest.size <= checksum || !verify(packet, checksum, e->id)) {
        return MLRC_ERR_MALFORMED;
    }
    rest.size -= checksum;
    return split(e, rest, &contents) ? MLRC_OK : MLRC_ERR_MALFORMED;
}
