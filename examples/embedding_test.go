package examples_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	_ "github.com/mlreckon/mlreckon/predictor" // so that the test cache sees it change
)

// The page's program and commands are run as a reader would, but offline.
func TestEmbeddingPageWorksInAnotherModule(t *testing.T) {
	clone, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(clone, "docs", "embedding.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```go\n(package main.*?)```.*?```console\n(.*?)```").FindSubmatch(page)
	if blocks == nil {
		t.Fatal("the page has no program followed by commands")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), blocks[1], 0o600); err != nil {
		t.Fatal(err)
	}

	var got, want, stderr bytes.Buffer
	for line := range strings.Lines(string(blocks[2])) {
		command, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			want.WriteString(line)
			continue
		}
		args := strings.Fields(command)
		for i := range args {
			args[i] = strings.Replace(args[i], "../mlreckon", clone, 1)
		}
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir = dir
		cmd.Stdout, cmd.Stderr = &got, &stderr
		cmd.Env = append(cmd.Environ(), "GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "GOFLAGS="+os.Getenv("GOFLAGS")+" -mod=readonly")
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
	}
	if got.String() != want.String() || got.Len() == 0 {
		t.Errorf("the commands printed %q, and the page shows %q", &got, &want)
	}
}
