package report

import (
	"fmt"

	"github.com/mlreckon/mlreckon/study/lockstep"
)

// Lockstep returns the lockstep study's tables: the paper's measures, and the
// downlink beside that of dead reckoning.
func Lockstep(r lockstep.Result) []Table { return []Table{lockstepMeasures(r), lockstepDownlink(r)} }

func lockstepMeasures(r lockstep.Result) Table {
	clock := "on a virtual clock"
	if r.TCP {
		clock = "over TCP"
	}
	t := Table{
		Title:  fmt.Sprintf("One of %d synthetic clients %s, over %d turns of %g ms", r.Clients, clock, r.Turns, r.TurnMS),
		Header: []string{"algorithm", "bytes down", "bytes up", "ms locked", "times locked", "response ms"},
		Notes: []string{
			fmt.Sprintf("Stalls of each uplink and downlink: %d, of %g ms. Latency: %g ms each way.", r.Stalls, r.StallMS, r.LatencyMS),
			fmt.Sprintf("In each room, every client played the same commands in the same order (%d and %d).", r.FrameLock.Commands, r.GameTurn.Commands),
		},
	}
	add := func(name string, m *lockstep.Measures) {
		if m == nil {
			return
		}
		response := "-"
		if m.ResponseMS > 0 {
			response = fmt.Sprintf("%.1f", m.ResponseMS)
		}
		t.Add(name, fmt.Sprintf("%.0f", m.BytesDown), fmt.Sprintf("%.0f", m.BytesUp),
			fmt.Sprintf("%.0f", m.LockedMS), fmt.Sprintf("%.1f", m.Locks), response)
	}
	add("frame lock", &r.FrameLock.Measures)
	add("  the paper's", r.FrameLock.Paper)
	add("game turn", &r.GameTurn.Measures)
	add("  the paper's", r.GameTurn.Paper)
	if r.GameTurn.Paper != nil {
		t.Notes = append(t.Notes, "The paper is Kang, Kim and Oh's; docs/lockstep.md explains each difference.")
	}
	return t
}

func lockstepDownlink(r lockstep.Result) Table {
	t := Table{
		Title:  "Bytes a second to one client: commands by lockstep, or synthetic units by dead reckoning",
		Header: []string{"method", "units", "payload", "over game turn", "with headers", "over game turn"},
	}
	add := func(method, units string, d lockstep.Downlink) {
		t.Add(method, units, fmt.Sprintf("%.0f", d.Payload), fmt.Sprintf("%.2fx", d.Payload/r.GameTurn.Payload),
			fmt.Sprintf("%.0f", d.Wire), fmt.Sprintf("%.2fx", d.Wire/r.GameTurn.Wire))
	}
	add("frame lock", "any", r.FrameLock.Downlink)
	add("game turn", "any", r.GameTurn.Downlink)
	for _, dr := range r.DeadReckoning {
		add("dr", fmt.Sprint(dr.Units), dr.Downlink)
		t.Notes = []string{fmt.Sprintf("dr's units obey %g s of such commands, and are shown to within %g tiles.", dr.Seconds, dr.Threshold)}
	}
	return t
}
