// Ticktime runs the native sender on a crowd, so that a package's benchmark can
// show its own time beside Go's. It reads a crowd as JSON, and prints each tick's best
// nanoseconds as JSON. Every peer is reliable, and follows the entity whose id is its place.
package main

import (
	"encoding/json"
	"hash/crc32"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
)

type crowd struct {
	Model          string // the path of a model, which gives the fields and the tick
	Delta          bool   // leave the model's coder out
	InterestRadius float64
	Peers, Passes  int
	Ticks          [][]predictor.Observation
}

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(in io.Reader, out io.Writer) error {
	var c crowd
	if err := json.NewDecoder(in).Decode(&c); err != nil {
		return err
	}
	model, err := predictor.Load(c.Model)
	if err != nil {
		return err
	}
	cfg := model.Config()
	cfg.InterestRadius = c.InterestRadius
	cfg.NoLearning = true
	if c.Delta {
		cfg.Model = nil
	}
	best := slices.Repeat([]time.Duration{math.MaxInt64}, len(c.Ticks))
	for range c.Passes {
		if err := c.play(cfg, crc32.ChecksumIEEE(model.ClientFile()), best); err != nil {
			return err
		}
	}
	return json.NewEncoder(out).Encode(best)
}

func (c *crowd) play(cfg predictor.Config, modelID uint32, best []time.Duration) error {
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		return err
	}
	peers := make([]*predictor.Peer, c.Peers)
	for i := range peers {
		peers[i] = sender.JoinReliable()
		peers[i].SetClientModel(modelID)
		if err := peers[i].Follow(uint64(i)); err != nil {
			return err
		}
	}
	buf := make([]byte, 0, predictor.DefaultMTU)
	for tick, observations := range c.Ticks {
		start := time.Now()
		if err := sender.Tick(time.Duration(tick)*cfg.Tick, observations); err != nil {
			return err
		}
		for _, peer := range peers {
			for more := true; more; {
				more = len(peer.AppendPacket(buf, predictor.DefaultMTU)) > 0
			}
		}
		best[tick] = min(best[tick], time.Since(start))
	}
	return nil
}
