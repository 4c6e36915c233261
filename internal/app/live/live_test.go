package live

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
)

// serve returns the address of a demo, and a function that stops it and frees its port.
func serve(t *testing.T, port uint16) (url string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	urls := make(chan string, 1)
	ended := make(chan error, 1)
	go func() {
		ended <- Serve(ctx, port, func(url string) { urls <- url })
		close(urls)
	}()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	url, ok := <-urls
	if !ok {
		t.FailNow() // the cleanup reports why
	}
	return url, stop
}

func TestOnlyItsOwnPageIsServed(t *testing.T) {
	url, _ := serve(t, 0)
	host := strings.Trim(strings.TrimPrefix(url, "http:"), "/")
	local := strings.Replace(host, "127.0.0.1", "localhost", 1)
	if local == host {
		t.Fatalf("%s is not on loopback", url)
	}
	for _, tc := range []struct {
		host, origin string
		want         int
	}{
		{host, host, http.StatusSwitchingProtocols},
		{local, local, http.StatusSwitchingProtocols},
		{host, "other.example", http.StatusForbidden},
		{host, "127.0.0.1:1", http.StatusForbidden},
		{"other.example", "other.example", http.StatusNotFound},
	} {
		options := &websocket.DialOptions{Host: tc.host, HTTPHeader: http.Header{"Origin": {"http://" + tc.origin}}}
		conn, response, err := websocket.Dial(t.Context(), url+"socket", options) //nolint:bodyclose // Dial closes it
		if response == nil || response.StatusCode != tc.want {
			t.Errorf("%+v: got error %v", tc, err)
		}
		if err == nil {
			_ = conn.CloseNow()
		}
	}

	for message, kind := range map[string]websocket.MessageType{
		"": websocket.MessageBinary, "\x02": websocket.MessageBinary,
		"{": websocket.MessageText, `{"loss": 2}`: websocket.MessageText, `{"latency": 5000}`: websocket.MessageText,
	} {
		conn, _, err := websocket.Dial(t.Context(), url+"socket", nil) //nolint:bodyclose // Dial closes it
		if err != nil {
			t.Fatal(err)
		}
		err = conn.Write(t.Context(), kind, []byte(message))
		for err == nil {
			_, _, err = conn.Read(t.Context())
		}
		if websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
			t.Errorf("%q ended the connection with %v", message, err)
		}
	}
}
