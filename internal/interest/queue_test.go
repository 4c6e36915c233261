package interest_test

import (
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/interest"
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
