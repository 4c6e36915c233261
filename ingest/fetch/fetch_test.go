package fetch_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/ingest/fetch"
)

// helloBlob is what "git hash-object" gives for hello.
const hello, helloBlob = "hello\n", "ce013625030ba8dba906f756967f9e9ca394464a"

func serve(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/right":
		fmt.Fprint(w, hello)
	case "/wrong":
		fmt.Fprint(w, "goodbye\n")
	case "/short":
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, hello)
	case "/silent":
		<-r.Context().Done()
	case "/stalled":
		fmt.Fprint(w, hello)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	case "/endless":
		chunk := make([]byte, 1<<20)
		for err := error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	default:
		http.NotFound(w, r)
	}
}

func TestSave(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	for _, c := range []struct{ address, before, after, err string }{
		{address: "/right", after: hello},
		{address: "/missing", before: hello, after: hello},
		{address: "/right", before: "mine", after: "mine", err: "exists"},
		{address: "/wrong", err: "not the pinned"},
		{address: "/missing", err: "404"},
		{address: "/short", err: "unexpected EOF"},
		{address: "/endless", err: "limit"},
	} {
		path := filepath.Join(t.TempDir(), "trace.txt")
		if c.before != "" {
			if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		err := fetch.File{URL: server.URL + c.address, Blob: helloBlob}.Save(t.Context(), server.Client(), path)
		if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%+v gives the error %v", c, err)
		}
		if got, err := os.ReadFile(path); string(got) != c.after || c.after == "" && err == nil {
			t.Errorf("%+v leaves %q", c, got)
		}
	}
}

func TestAStalledServerIsGivenUp(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	for _, address := range []string{"/silent", "/stalled"} {
		file := fetch.File{URL: server.URL + address, Blob: helloBlob, Patience: 50 * time.Millisecond}
		if err := file.Save(t.Context(), server.Client(), filepath.Join(t.TempDir(), "trace.txt")); err == nil || !strings.Contains(err.Error(), "sent nothing for 50ms") {
			t.Errorf("%s gives %v", address, err)
		}
	}
}
