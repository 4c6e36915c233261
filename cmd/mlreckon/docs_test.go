package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	ourCommand = regexp.MustCompile(`(?m)^(?:go run \./cmd/)?(mlreckon [^#\n]*)`)
	localLink  = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

// TestManual runs each page's commands in order, in an empty folder, and checks its links.
func TestManual(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found pages %v and error %v", pages, err)
	}
	scripts := t.TempDir()
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range localLink.FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
		var script strings.Builder
		for _, block := range shellBlock.FindAllSubmatch(text, -1) {
			for _, command := range ourCommand.FindAllSubmatch(block[1], -1) {
				script.WriteString("exec " + string(command[1]) + "\n")
			}
		}
		if script.Len() > 0 {
			if err := os.WriteFile(filepath.Join(scripts, filepath.Base(page)+".txtar"), []byte(script.String()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	testscript.Run(t, testscript.Params{Dir: scripts})
}
