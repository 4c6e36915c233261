package connection_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

const ms = time.Millisecond

// A pair is both ends of a connection. Each packet's one record is its place.
type pair struct {
	host             connection.Host
	out              connection.Outbound[connection.Seq]
	in               connection.Inbound
	arrived, overdue []connection.Seq
	resends          int
}

func newPair() *pair {
	p := &pair{host: connection.Host{Tick: 10 * ms}}
	p.out = connection.Open[connection.Seq](&p.host, p)
	return p
}

func (p *pair) Arrived(_ connection.Seq, r []connection.Seq) { p.arrived = append(p.arrived, r...) }
func (p *pair) Overdue(_ connection.Seq, r []connection.Seq) { p.overdue = append(p.overdue, r...) }
func (p *pair) Resend()                                      { p.resends++ }

func (p *pair) send(t *testing.T, now time.Duration) connection.Header {
	t.Helper()
	if err := p.host.Advance(now); err != nil {
		t.Fatal(err)
	}
	p.out.Poll()
	seq, h := p.out.Next(now)
	p.out.Record(seq)
	p.out.Sent(&h, 1, 1, 9)
	return h
}

func (p *pair) receive(t *testing.T, now time.Duration, h connection.Header) connection.Standing {
	t.Helper()
	seq, standing, err := p.in.Place(now, &h)
	if err != nil {
		t.Fatal(err)
	}
	if standing != connection.Stale {
		p.in.Accept(now, &h, seq, standing)
	}
	return standing
}

func (p *pair) ack(t *testing.T, written, arrives time.Duration) {
	t.Helper()
	if err := p.out.Ack(arrives, p.in.AppendAck(nil, written)); err != nil {
		t.Fatal(err)
	}
}

func TestAnAckNamesExactlyThePacketsThatArrived(t *testing.T) {
	for seed := range uint64(20) {
		p, rng := newPair(), rand.New(rand.NewPCG(seed, 0))
		var arrived, lost []connection.Seq
		for seq := connection.Seq(1); seq <= 200; seq++ {
			if h := p.send(t, time.Duration(seq)*ms); rng.IntN(3) > 0 {
				p.receive(t, h.Time, h)
				arrived = append(arrived, seq)
			} else {
				lost = append(lost, seq)
			}
			if seq == 100 {
				p.in.AppendAck(nil, 100*ms) // lost, so the next must cover for it
			}
		}
		p.ack(t, 200*ms, 200*ms)
		if p.send(t, time.Second); !slices.Equal(p.arrived, arrived) || !slices.Equal(p.overdue, lost) {
			t.Errorf("seed %d: %v arrived and %v are overdue, want %v and %v", seed, p.arrived, p.overdue, arrived, lost)
		}
	}
}

func TestTheDelayLeavesOutTheTimeThatAnAckWasHeld(t *testing.T) {
	p := newPair()
	p.receive(t, 30*ms, p.send(t, 0))
	p.ack(t, 130*ms, 160*ms)
	h := p.send(t, 200*ms)
	if p.receive(t, 230*ms, h); h.Delay != 30*ms || h.Hello || p.in.SenderTime(230*ms) != 230*ms {
		t.Errorf("got header %+v, and the sender's time %v", h, p.in.SenderTime(230*ms))
	}
}

func TestStandings(t *testing.T) {
	p := newPair()
	var sent []connection.Header
	for i := range time.Duration(connection.Window + 5) {
		sent = append(sent, p.send(t, i*time.Microsecond))
	}
	for _, step := range []struct {
		packet int
		want   connection.Standing
	}{
		{1, connection.First},
		{3, connection.Newest},
		{2, connection.Late},
		{2, connection.Repeated},
		{connection.Window + 4, connection.Newest},
		{4, connection.Stale},
		{5, connection.Late},
	} {
		if got := p.receive(t, 0, sent[step.packet]); got != step.want {
			t.Errorf("packet %d has standing %d, want %d", step.packet, got, step.want)
		}
	}
}

func TestSilenceStartsTheConnectionAgainOnce(t *testing.T) {
	p := newPair()
	p.receive(t, 0, p.send(t, 0))
	p.ack(t, 0, 0)
	for now := 100 * ms; now < 5*time.Second; now += 100 * ms {
		if h := p.send(t, now); h.Hello != (now >= 1200*ms) || h.Hello != (p.resends == 1) || h.Hello != (p.out.Floor() > 1) {
			t.Fatalf("at %v: header %+v, %d resends and floor %d", now, h, p.resends, p.out.Floor())
		}
	}
}

func TestTheClockAveragesJitterAndIgnoresASpike(t *testing.T) {
	p, rng := newPair(), rand.New(rand.NewPCG(1, 1))
	for now := time.Duration(0); now < 20*time.Second; now += 50 * ms {
		delay := time.Duration(60+rng.IntN(81)) * ms
		if now == 15*time.Second {
			delay = 380 * ms
		}
		p.receive(t, now+delay, p.send(t, now))
		if miss := p.in.SenderTime(now+100*ms) - now; now > 5*time.Second && miss.Abs() > 15*ms {
			t.Fatalf("at %v the clock is %v off", now, miss)
		}
	}
}
