package predictor_test

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim/link"
)

// goroutinesIn counts the goroutines that have a function in their stacks.
func goroutinesIn(function string) (count int) {
	stacks := make([]byte, 1<<20)
	for stack := range bytes.SplitSeq(stacks[:runtime.Stack(stacks, true)], []byte("\n\n")) {
		if bytes.Contains(stack, []byte(function)) {
			count++
		}
	}
	return count
}

const fitting = "snapshot/fit.Program("

// collectJobs waits until dropped senders' jobs have ended. If one stays, the test runs out of time.
func collectJobs() {
	for goroutinesIn("internal/pace.Start") > 0 {
		runtime.GC()
	}
}

// A server is many matches of the same few actors, which tick in turn.
type server struct {
	tb      testing.TB
	senders []*predictor.Sender
	tick    int
}

func newServer(tb testing.TB, senders int) *server {
	cfg := learningArena(tb)
	cfg.Classes = []predictor.Class{{Fields: cfg.Classes[player].Fields[:1]}}
	s := &server{tb: tb}
	for range senders {
		sender, err := predictor.NewSender(cfg)
		if err != nil {
			tb.Fatal(err)
		}
		s.senders = append(s.senders, sender)
	}
	return s
}

func (s *server) step() {
	var all []predictor.Observation
	for id := range uint64(3) {
		all = append(all, predictor.Observation{ID: id, Pos: actor(id, s.tick).Pos})
	}
	for _, sender := range s.senders {
		if err := sender.Tick(time.Duration(s.tick)*fastTick, all); err != nil {
			s.tb.Fatal(err)
		}
	}
	s.tick++
}

func (s *server) allHaveModels() bool {
	return !slices.ContainsFunc(s.senders, func(sender *predictor.Sender) bool { return sender.Model() == nil })
}

func TestTwoHundredSendersFitAFewAtATime(t *testing.T) {
	collectJobs()
	s := newServer(t, 200)
	most := 0
	for s.tick < 60*second && !s.allHaveModels() {
		s.step()
		if s.tick%4 == 0 {
			most = max(most, goroutinesIn(fitting))
		}
	}
	if most < 1 || most > pace.AtOnce {
		t.Errorf("%d senders fitted at once", most)
	}
	if !s.allHaveModels() {
		t.Error("after a minute, some have no model")
	}
	collectJobs()
}

func TestSendersThatStopInMidFitHoldUpNoOther(t *testing.T) {
	collectJobs()
	stopped := newServer(t, pace.AtOnce)
	for goroutinesIn(fitting) < pace.AtOnce {
		stopped.step()
	}
	s := newServer(t, 1)
	for s.tick < 15*second {
		s.step()
	}
	if !s.allHaveModels() {
		t.Error("after 15 seconds, the other has no model")
	}
	runtime.KeepAlive(stopped)
}

func TestTwoSendersOfTheSamePlayLearnAndSendTheSame(t *testing.T) {
	collectJobs()
	var sent [2][]byte
	var matches [2]*match
	for i := range matches {
		matches[i] = newMatch(t, learningArena(t), link.Config{}, 0)
		matches[i].sent = func(packet []byte) { sent[i] = append(sent[i], packet...) }
	}
	for range 20 * second {
		for _, m := range matches {
			m.play(1, 12)
		}
	}
	if stats := matches[1].peer.Stats(); stats.OverDelta == 1 || !bytes.Equal(sent[0], sent[1]) {
		t.Errorf("they sent %d and %d bytes, at %.2f of delta's", len(sent[0]), len(sent[1]), stats.OverDelta)
	}
}
