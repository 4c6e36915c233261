/** The bytes of the largest packet. */
export const MAX_PACKET = 1 << 16;
/** The bytes of the largest ack. */
export const MAX_ACK = 132;
/** The bytes of the largest message. */
export const MAX_MESSAGE = 16 << 10;
