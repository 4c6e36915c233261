package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFetchKeepsOnlyThePinnedTrace(t *testing.T) {
	t.Parallel()
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "not the trace") }))
	defer mirror.Close()
	path := filepath.Join(t.TempDir(), "trace.txt")
	for name, want := range map[string]string{"ironforge-1d": "not the pinned 341b14f0", "stormwind": "unknown trace"} {
		err := run(t.Context(), []string{"fetch", name, "--from", mirror.URL, "--out", path}, io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("fetch %s gives %v", name, err)
		}
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a file was saved")
	}
}
