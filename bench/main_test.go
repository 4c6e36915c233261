package main

import (
	"context"
	"io"
	"strings"
	"testing"
)

func TestMissingPeerIsSkipped(t *testing.T) {
	t.Setenv("WEKA_JAR", t.TempDir()+"/absent.jar")
	register("fixed", "a comparison that measures nothing", func(context.Context, *setup) ([]result, error) {
		return []result{{work: "Fixed", peer: "peer", ours: measurement{Seconds: 0.002}, theirs: measurement{Seconds: 3}}}, nil
	})
	defer delete(comparisons, "fixed")
	var out strings.Builder
	if err := run(t.Context(), []string{"weka", "fixed"}, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"(synthetic)", "Skipped weka", "apt install weka", "2 ms", "1,500x"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestUnknownComparisonIsRefused(t *testing.T) {
	if err := run(t.Context(), []string{"wek"}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "weka") {
		t.Errorf("got error %v, want one that lists the comparisons", err)
	}
}

func TestVerdict(t *testing.T) {
	for want, ours := range map[string]measurement{
		"met":           {Seconds: 1, Accuracy: 0.795},
		"TOO SLOW":      {Seconds: 1.1, Accuracy: 0.9},
		"LESS ACCURATE": {Seconds: 0.1, Accuracy: 0.785},
	} {
		r := result{ours: ours, theirs: measurement{Seconds: 2, Accuracy: 0.8}, target: 2}
		if got := r.verdict(); got != want {
			t.Errorf("%+v: got %q, want %q", ours, got, want)
		}
	}
}
