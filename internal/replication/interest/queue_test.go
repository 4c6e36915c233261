package interest_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/interest"
)

func TestTheQueueSendsByDeadline(t *testing.T) {
	var q interest.Queue
	q.Push(0, 0, interest.Heartbeat)
	q.Push(1, 0, interest.PastThreshold)
	q.Push(2, 0, interest.Heartbeat)
	q.Push(2, 0, interest.Urgent) // the earlier deadline holds
	q.Push(1, 0, interest.Heartbeat)
	q.Push(4, 0, interest.FarOff)
	q.Push(3, 2*time.Second, interest.Urgent) // the others have waited longer than their patience
	q.Remove(4)
	var order []int32
	for q.Len() > 0 {
		order = append(order, q.First())
		q.Remove(q.First())
	}
	if want := []int32{2, 1, 0, 3}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}

func TestTheQueueAgreesWithAListOfDeadlines(t *testing.T) {
	patience := [...]time.Duration{0, 50 * time.Millisecond, 150 * time.Millisecond, time.Second}
	rng := rand.New(rand.NewPCG(1, 0))
	var q interest.Queue
	due := map[int32]time.Duration{}
	for now := time.Second; now < 20*time.Second; now += 30 * time.Millisecond {
		for range rng.IntN(40) {
			slot, level := rng.Int32N(200), interest.Urgency(rng.IntN(len(patience)))
			if rng.IntN(10) == 0 {
				q.Remove(slot)
				delete(due, slot)
				continue
			}
			q.Push(slot, now, level)
			due[slot] = min(now+patience[level], cmp.Or(due[slot], time.Hour))
		}
		for range min(rng.IntN(50), len(due)) {
			first := q.First()
			if earliest := slices.Min(slices.Collect(maps.Values(due))); due[first] != earliest || q.Len() != len(due) {
				t.Fatalf("at %v the first of %d is due at %v; want %d and %v", now, q.Len(), due[first], len(due), earliest)
			}
			q.Remove(first)
			delete(due, first)
		}
	}
}
