package app_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// TestTheWholeLoop does what a game does: it ships delta, records play, trains
// with no flag, and swaps the model in while its clients stay connected.
func TestTheWholeLoop(t *testing.T) {
	t.Parallel()
	const tick, recorded, ticks = 100 * time.Millisecond, 900, 1800
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cfg := predictor.Config{Tick: tick, NoLearning: true}
	for _, class := range [][2]string{{"player", "pos=0.02,facing=1,level=discrete,id=1"}, {"crate", "pos=0.1,vel=0.1,rotation=1"}} {
		fields, err := predictor.ParseFields(class[1])
		check(err)
		cfg.Classes = append(cfg.Classes, predictor.Class{Name: class[0], Fields: fields})
	}
	sender, err := predictor.NewSender(cfg)
	check(err)
	type client struct {
		peer     *predictor.Peer
		receiver *wire.Receiver
	}
	clients := []client{{sender.Join(), wire.NewReceiver(wire.ReceiverOptions{})}, {sender.JoinReliable(), wire.NewReceiver(wire.ReceiverOptions{})}}

	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "synthetic-match.csv"))
	check(err)
	recorder := sender.Record(file)
	players := slices.DeleteFunc(play.Random(1, 24, 4*ticks).Tracks, func(track trace.Track) bool { return len(track.Samples) < ticks })
	var withDelta int64
	for i := range ticks {
		if i == recorded {
			check(errors.Join(recorder.Close(), file.Close()))
			training := app.Training{Input: app.Input{Paths: []string{dir}}, Folder: app.Folder(t.TempDir())}
			training.Options.Models = []string{"entropy"}
			_, err := training.Train(t.Context(), nil)
			check(err)
			model, err := predictor.Load(training.Folder.Path("entropy"))
			check(err)
			if got := model.Config(); !reflect.DeepEqual(got.Classes, cfg.Classes) || got.Tick != tick {
				t.Errorf("the model is for %+v", got)
			}
			check(sender.SetModel(model))
			withDelta = clients[0].peer.Stats().Payload
		}
		now := time.Duration(i) * tick
		crate := predictor.Observation{ID: 100, Class: 1, Pos: predictor.Vec{Z: now.Seconds()}, Vel: predictor.Vec{X: -7}} // a field need not follow the movement
		crate.Rotation.X, crate.Rotation.W = math.Sincos(now.Seconds())
		all := []predictor.Observation{crate}
		for id, track := range players {
			s := track.Samples[i]
			all = append(all, predictor.Observation{ID: uint64(id), Pos: s.Pos, Facing: s.Facing, Values: []float64{float64(i / 200), float64(id)}})
		}
		check(sender.Tick(now, all))
		for _, c := range clients {
			for packet := c.peer.AppendPacket(nil, math.MaxInt); len(packet) > 0; packet = c.peer.AppendPacket(nil, math.MaxInt) {
				check(c.receiver.Apply(now, packet))
			}
			var e wire.Entity
			if !c.receiver.Draw(wire.View{Time: now}, 3, &e) || all[4].Pos.Sub(e.Pos).Norm() > 0.02 || !slices.Equal(e.Values, all[4].Values) {
				t.Fatalf("at %v a client has %+v, want %+v", now, e, all[4])
			}
		}
		check(clients[0].peer.Ack(now, clients[0].receiver.AppendAck(nil, now)))
	}
	for _, c := range clients {
		if stats := c.peer.Stats(); stats.Payload-withDelta > withDelta*2/3 || stats.OverDelta > 0.6 {
			t.Errorf("the first half took %d bytes with delta, and then %+v", withDelta, stats)
		}
	}
}
