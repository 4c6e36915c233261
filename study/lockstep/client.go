package lockstep

import "fmt"

// A Client is one player's end of a room. It is not safe for concurrent use.
type Client struct {
	algorithm Algorithm
	send      func(frame []byte)
	game      Game
	parser    parser

	seat    uint8
	turn    uint32    // the one awaited, or 0 before the start
	pending []Command // given but not yet sent
}

// A Game is what a Client drives.
type Game interface {
	// Start is called once, when the room is full.
	Start(seat uint8)
	// Play runs a turn, and reports whether the game goes on. Every client in
	// a room is given the same turns in the same order.
	Play(turn uint32, commands []Command) bool
}

// over is the turn awaited once the game has ended.
const over = 1<<32 - 1

// Join asks for a seat in a room. The client writes to the server with send,
// and algorithm must be the server's.
func Join(room uint32, algorithm Algorithm, game Game, send func(frame []byte)) *Client {
	send(frame{kind: joinFrame, number: room}.encode())
	return &Client{algorithm: algorithm, send: send, game: game, parser: parser{maxCommands: MaxPlayers * MaxCommands}}
}

// Give submits an order. It takes effect when it comes back in a turn.
func (c *Client) Give(order Order) {
	c.pending = append(c.pending, Command{c.seat, order})
	if c.turn > 0 && !c.algorithm.Polls() {
		c.flush()
	}
}

// Receive takes the next bytes from the server, and plays the turns that they complete.
func (c *Client) Receive(data []byte) error {
	return c.parser.feed(data, func(f frame) error {
		switch {
		case c.turn == over:
			return nil
		case f.kind == startFrame && c.turn == 0:
			c.seat = f.seat
			c.turn = 1
			c.game.Start(f.seat)
		case f.kind != turnFrame || f.number != c.turn || c.turn == 0:
			return fmt.Errorf("awaiting turn %d, but got frame %d of kind %d", c.turn, f.number, f.kind)
		case c.game.Play(c.turn, f.commands):
			c.turn++
		default:
			c.turn = over
		}
		c.flush()
		return nil
	})
}

func (c *Client) flush() {
	n := min(len(c.pending), MaxCommands)
	if c.turn != over && (n > 0 || c.algorithm.Polls()) {
		c.send(frame{kind: inputFrame, seat: c.seat, number: c.turn, commands: c.pending[:n]}.encode())
		c.pending = c.pending[n:]
	}
}
