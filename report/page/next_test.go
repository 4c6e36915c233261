package page

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func nextSteps(t *testing.T, p *Page) steps {
	t.Helper()
	s, err := p.next()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCommandsRepeatTheRun(t *testing.T) {
	const link = " --predictor=delta,entropy --latency=50ms --jitter=5ms --loss=2%"
	for _, tc := range []struct {
		command    Command
		train, sim string
	}{
		{Command{Models: "m"}, "mlreckon train", "mlreckon sim --models=m" + link},
		{Command{Traces: []string{"logs"}, Models: "my models", Saved: true}, "", "mlreckon sim '--models=my models'" + link},
		{
			Command{Traces: []string{"logs/a.csv", "it's $(me).csv"}, Flags: []Flag{{"planar", "true"}, {"fields", "pos=1"}}, Models: "m"},
			`mlreckon train logs/a.csv 'it'\''s $(me).csv' --planar=true --fields=pos=1`,
			"mlreckon sim --models=m" + strings.Replace(link, " --latency", " --fields=pos=1 --latency", 1),
		},
		{
			Command{Traces: []string{"logs", "../secret"}, Flags: []Flag{{"npcs", "/home/secret.csv"}}, Models: "m"},
			"mlreckon train YOUR-TRACES --npcs=YOUR-NPCS", "mlreckon sim --models=m" + link,
		},
		{Command{Traces: slices.Repeat([]string{"a.csv"}, 100), Models: "/home/m"}, "mlreckon train YOUR-TRACES", "mlreckon sim --models=YOUR-MODELS" + link},
	} {
		p := page(t)
		p.Command = tc.command
		p.outcome.Recommended = "entropy"
		s := nextSteps(t, p)
		train, sim := strings.Join(s.Train, " "), strings.Join(s.Sim, " ")
		if train != tc.train || sim != tc.sim || s.Placeholders != strings.Contains(train, "YOUR") {
			t.Errorf("got %q and %q, with placeholders %t; want %q and %q", train, sim, s.Placeholders, tc.train, tc.sim)
		}
	}
}

func TestCallsCompile(t *testing.T) {
	var program bytes.Buffer
	program.WriteString(`package calls
import ("time"; "github.com/mlreckon/mlreckon/predictor"; "github.com/mlreckon/mlreckon/predictor/wire")
var (now time.Duration; observations []predictor.Observation; packet, ack, clientFile []byte; draw func(uint64, wire.Vec))
`)
	for _, name := range []string{"delta", "chain", "online", "entropy", "dr", "reptree"} {
		p := page(t)
		o := p.outcome
		o.Recommended, o.Training = name, new(*o.Training)
		o.Training.Rate, o.Training.Lookahead, o.Training.Planar, o.Training.Tick = 10, 0.1, true, 1.0/60
		s := nextSteps(t, p)
		fmt.Fprintf(&program, "func _() error {\n%s\n%s\nreturn err\n}\n", s.Server, s.Client)
	}

	// An overlay puts the program in this module, and leaves no file there.
	dir := t.TempDir()
	source, overlay := filepath.Join(dir, "calls.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join("calls", "calls.go"): source}})
	for _, err := range []error{err, os.WriteFile(source, program.Bytes(), 0o600), os.WriteFile(overlay, replace, 0o600)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "./calls").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s\n%s", err, out, &program)
	}
}
