package main

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A client predicts its own player, and draws the rest a little in the past.
// It opens no socket and reads no clock.
type client struct {
	name     string
	receiver *wire.Receiver
	send     func(datagram []byte)

	id    uint64 // of its player; 0 until it is welcomed
	names map[uint64]string
	scene map[uint64]*wire.Entity // stands for an engine's objects

	predicted body    // where an engine would put the camera
	pending   []input // those that the server is not yet known to have run
}

func newClient(name string, send func([]byte)) *client {
	return &client{
		name:     name,
		receiver: wire.NewReceiver(wire.ReceiverOptions{}),
		send:     send,
		names:    map[uint64]string{},
		scene:    map[uint64]*wire.Entity{},
	}
}

// frame draws and plays one tick. It returns the messages that the view has reached.
func (c *client) frame(now time.Duration) ([]message, error) {
	if c.receiver.Classes() == nil {
		c.send(append([]byte{joinDatagram}, c.name...))
	}
	if ack := c.receiver.AppendAck([]byte{ackDatagram}, now); len(ack) > 1 {
		c.send(ack)
	}
	view := c.receiver.View(now)
	news, err := c.takeEvents(view)
	for id, object := range c.scene {
		c.receiver.Draw(view, id, object)
	}
	if c.reconcile() {
		err = errors.Join(err, c.play(view))
	}
	return news, err
}

func (c *client) takeEvents(view wire.View) ([]message, error) {
	var news []message
	for event := range c.receiver.Events(view) {
		switch event.Kind {
		case wire.Appeared:
			c.scene[event.ID] = &wire.Entity{Class: event.Class}
		case wire.Went:
			delete(c.scene, event.ID)
		case wire.Message:
			var m message
			if err := json.Unmarshal(event.Data, &m); err != nil {
				return news, err
			}
			c.note(m)
			news = append(news, m)
		}
	}
	return news, nil
}

func (c *client) note(m message) {
	switch m.Kind {
	case welcomeMessage:
		c.id = m.Player
	case nameMessage:
		c.names[m.Player] = m.Name
	case shotMessage, hitMessage: // an engine would play an effect
	}
}

// reconcile starts again from the server's newest word on the player, and replays
// the inputs that came after it. It reports false while there is no such word.
func (c *client) reconcile() bool {
	var own wire.Entity
	if _, ok := c.receiver.Newest(c.id, &own); !ok {
		return false
	}
	c.predicted = body{pos: own.Pos, ammo: int(own.Values[ammoValue]), lastInput: uint32(own.Values[lastInputValue])}
	c.pending = slices.DeleteFunc(c.pending, func(in input) bool { return in.Number <= c.predicted.lastInput })
	for _, in := range c.pending {
		c.predicted, _ = c.predicted.run(in)
	}
	return true
}

// play runs a new input at once, and sends it with all those that may have been lost.
func (c *client) play(view wire.View) error {
	if len(c.pending) < maxPending {
		in := steer(c.predicted.lastInput+1, c.predicted.pos, c.enemies(), rifle)
		in.View = view
		c.predicted, _ = c.predicted.run(in)
		c.pending = append(c.pending, in)
	}
	datagram, err := appendInputs([]byte{inputDatagram}, c.pending)
	if err != nil {
		return err
	}
	c.send(datagram)
	return nil
}

// enemies returns where the other players are drawn.
func (c *client) enemies() []vec {
	var places []vec
	for _, id := range slices.Sorted(maps.Keys(c.scene)) {
		if object := c.scene[id]; object.Class == playerClass && id != c.id {
			places = append(places, object.Pos)
		}
	}
	return places
}
