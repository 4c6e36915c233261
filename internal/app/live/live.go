// Package live serves the demo's page, on which the synthetic city reaches the
// TypeScript receiver over a WebSocket, sent by delta and by a sender that learns as it runs.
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
)

// maxSessions is the most pages that may be open at once.
const maxSessions = 32

//go:embed page
var files embed.FS

type server struct {
	city     *city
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
	group.Go(func() error {
		<-running.Done()
		return web.Close()
	})
	ready(fmt.Sprintf("http://%s/", listener.Addr()))
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// routes names its hosts, which keeps out a web page that points its own name at this address.
func (s *server) routes(page fs.FS) http.Handler {
	mux := http.NewServeMux()
	static := http.FileServerFS(page)
	for _, host := range []string{"127.0.0.1", "localhost"} {
		mux.HandleFunc("GET "+host+"/socket", s.serveSocket)
		mux.HandleFunc("GET "+host+"/", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
			static.ServeHTTP(w, r)
		})
	}
	return mux
}

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	defer s.sessions.Add(-1)
	if s.sessions.Add(1) > maxSessions {
		http.Error(w, fmt.Sprintf("the demo serves at most %d pages at once", maxSessions), http.StatusServiceUnavailable)
		return
	}
	conn, err := websocket.Accept(w, r, nil) // which refuses pages of other origins
	if err != nil {
		return
	}
	page := &session{city: s.city, conn: conn, start: time.Now()}
	_ = page.run(r.Context()) // it ends only with an error, after which the page reconnects
	_ = conn.CloseNow()
}
