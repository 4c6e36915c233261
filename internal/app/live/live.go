// Package live serves the demo's page, on which the synthetic city reaches the
// TypeScript receiver over a WebSocket, coded by delta and by entropy side by side.
//
// page/receiver.js is built from clients/typescript by "make demo-receiver".
package live

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/mlreckon/mlreckon/predictor"
)

// maxSessions is the most pages that may be open at once.
const maxSessions = 32

//go:embed page
var files embed.FS

type server struct {
	city     *city
	model    atomic.Pointer[predictor.Model] // nil until it is trained
	sessions atomic.Int32
}

// Serve serves the page on a port of the loopback address, or on any free one
// if that is 0, until ctx ends. It tells ready the page's address.
func Serve(ctx context.Context, port uint16, ready func(url string)) error {
	page, err := fs.Sub(files, "page")
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	s := &server{city: newCity()}
	group, running := errgroup.WithContext(ctx)
	web := &http.Server{
		Handler:           s.routes(page),
		BaseContext:       func(net.Listener) context.Context { return running },
		ReadHeaderTimeout: 10 * time.Second,
	}
	group.Go(func() error { return web.Serve(listener) })
	group.Go(func() error { <-running.Done(); return web.Close() })
	group.Go(func() error {
		model, err := s.city.train(running)
		s.model.Store(model)
		return err
	})
	ready(fmt.Sprintf("http://%s/", listener.Addr()))
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// routes names its hosts, which keeps out a web page that points its own name at this address.
func (s *server) routes(page fs.FS) http.Handler {
	mux, static := http.NewServeMux(), http.FileServerFS(page)
	for _, host := range []string{"127.0.0.1", "localhost"} {
		mux.HandleFunc("GET "+host+"/socket", s.play)
		mux.HandleFunc("GET "+host+"/", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
			static.ServeHTTP(w, r)
		})
	}
	return mux
}

func (s *server) play(w http.ResponseWriter, r *http.Request) {
	defer s.sessions.Add(-1)
	if s.sessions.Add(1) > maxSessions {
		http.Error(w, fmt.Sprintf("the demo serves at most %d pages at once", maxSessions), http.StatusServiceUnavailable)
		return
	}
	conn, err := websocket.Accept(w, r, nil) // which refuses pages of other origins
	if err != nil {
		return
	}
	// A session ends only with an error, and the page shows that it has.
	_ = (&session{server: s, conn: conn, start: time.Now()}).run(r.Context())
	_ = conn.CloseNow()
}
