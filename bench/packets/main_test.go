package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/sim"
)

// writeGame makes a folder of synthetic traces, with a file for each seed.
func writeGame(t *testing.T, seeds map[string][]uint64) string {
	t.Helper()
	game := filepath.Join(t.TempDir(), "walkers")
	for part, seeds := range seeds {
		for _, seed := range seeds {
			var file bytes.Buffer
			err := errors.Join(
				ingest.Write(&file, play.Random(seed, 12, 200)),
				os.MkdirAll(filepath.Join(game, part), 0o777),
				os.WriteFile(filepath.Join(game, part, fmt.Sprint(seed, ".csv")), file.Bytes(), 0o666))
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return game
}

func command(t *testing.T, args ...string) (table, progress string, err error) {
	t.Helper()
	var stdout, stderr strings.Builder
	err = run(t.Context(), args, &stdout, &stderr)
	return stdout.String(), stderr.String(), err
}

// checkRow checks that the table's first row is a game's, and that entropy beats delta in it.
func checkRow(t *testing.T, table, game string) {
	t.Helper()
	cells := strings.Split(strings.Trim(strings.Split(table, "\n")[2], "| "), " | ")
	if len(cells) != len(header) || cells[0] != game {
		t.Fatalf("got\n%s", table)
	}
	perTick := map[string]float64{}
	for i, coder := range coders {
		perTick[coder], _ = strconv.ParseFloat(cells[3+i], 64) // a failure gives 0
		if perTick[coder] <= sim.PacketOverhead {
			t.Errorf("%s sent no more than UDP and IP headers:\n%s", coder, table)
		}
	}
	if perTick["entropy"] >= perTick["delta"] {
		t.Errorf("entropy saved nothing:\n%s", table)
	}
}

func TestAStoredModelIsReusedOnlyIfItSuits(t *testing.T) {
	game := writeGame(t, map[string][]uint64{"train": {1, 2, 3}, "test": {4}})
	models := t.TempDir()
	flags := []string{"-models", models, "-avatars", "10", "-fields", "pos=0.01"}
	table, progress, err := command(t, append(flags, game)...)
	if err != nil || !strings.Contains(progress, "training") {
		t.Fatalf("got the error %v after %q", err, progress)
	}
	checkRow(t, table, "walkers")

	again, progress, err := command(t, append(flags, game)...)
	if err != nil || again != table || strings.Contains(progress, "training") {
		t.Errorf("a second run gave the error %v after %q, and\n%s", err, progress, again)
	}

	swapped := writeGame(t, map[string][]uint64{"train": {4}, "test": {1}})
	for want, args := range map[string][]string{
		"for the fields pos=0.01, and not pos=1": {"-models", models, "-fields", "pos=1", game},
		"which is to be measured":                append(flags, swapped),
		"before the game":                        {game, "-fields", "pos=1"},
	} {
		if _, _, err := command(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q in it", err, want)
		}
	}
}

func TestWithoutTracesTheShooterIsSynthetic(t *testing.T) {
	table, _, err := command(t, "-shooter", "-length", "3s", "-avatars", "10")
	if err != nil {
		t.Fatal(err)
	}
	checkRow(t, table, "shooter (synthetic)")
}
