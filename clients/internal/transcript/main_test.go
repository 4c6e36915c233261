package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "packets.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGivesTheGoldenRows(t *testing.T) {
	golden, err := os.ReadFile("../../../predictor/wire/testdata/snapshots.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(string(golden), "\nconnect ")[1]
	var packets, got strings.Builder
	for _, match := range regexp.MustCompile(`(?m)^(?:apply|refuse) (.*\n)`).FindAllStringSubmatch(want, -1) {
		packets.WriteString(match[1])
	}
	if err := run([]string{write(t, packets.String())}, &got); err != nil {
		t.Fatal(err)
	}
	decoded := regexp.MustCompile(`(?m)^(apply|refuse|row) .*`)
	if !slices.Equal(decoded.FindAllString(got.String(), -1), decoded.FindAllString(want, -1)) || !strings.Contains(got.String(), "\nat ") {
		t.Errorf("got:\n%s", &got)
	}
}

func TestNamesABadInput(t *testing.T) {
	for want, args := range map[string][]string{
		"packets.txt:2: ":    {write(t, "1 00\n2 0g\n")},
		"packets.txt: wire:": {write(t, ""), write(t, "no model")},
		"usage":              nil,
	} {
		if err := run(args, new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
