// Package wire is what a game client embeds: the [Receiver]. It reads
// snapshots and threshold updates alike, needs only the standard library, opens
// no socket and reads no clock.
//
// A client needs four calls:
//
//   - [NewReceiver], once for each connection;
//   - [Receiver.Apply] for each packet that arrives;
//   - [Receiver.AppendAck] for the bytes to send back;
//   - [Receiver.At] or [Receiver.All] to draw the avatars' poses, or
//     [Receiver.Entities] for all of their fields.
//
// [Receiver.Events] gives messages and what has appeared or gone, and
// [Receiver.Newest] the state from which a client predicts its own player.
//
// Positions are the same, bit for bit, on every platform and build.
package wire
