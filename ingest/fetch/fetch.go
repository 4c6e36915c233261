// Package fetch downloads published traces, and checks that they are the pinned ones.
package fetch

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/internal/whole"
)

// MaxSize is the largest file that GitHub stores, in bytes.
const MaxSize = 100 << 20

// A File is a published trace, pinned to its content.
type File struct {
	URL  string
	Blob string // its git blob hash
	Cite string
	// Patience is how long the server may send nothing. Zero means 20 seconds.
	Patience time.Duration
}

// Named returns the published trace with the given name, in any letter case.
func Named(name string) (File, error) {
	if !strings.EqualFold(name, "ironforge-1d") {
		return File{}, fmt.Errorf("unknown trace %q: the only one is ironforge-1d", name)
	}
	return File{
		URL: "https://raw.githubusercontent.com/PamNawi/DeadReckoning/" +
			"9053627a0b1b457ad62f7b4afb5866948f91f06a/resources/DataBases/Ironforge-1d.txt",
		Blob: "341b14f061393de7eba6a5f4c47b8064f7cf15fc",
		Cite: "Shen, Brouwers, Iosup and Epema (2014), who recorded the WoWPosition traces. " +
			"This copy is from the repository PamNawi/DeadReckoning, which states no licence.",
	}, nil
}

// Save puts f at path, whole or not at all. If path already holds f, nothing
// is downloaded; if it holds anything else, that is kept and Save fails.
func (f File) Save(ctx context.Context, client *http.Client, path string) error {
	switch old, err := readRegular(path); {
	case err == nil && blobHash(old) == f.Blob:
		return nil
	case err == nil:
		return fmt.Errorf("%s exists and is not this trace: move it, or give --out", path)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := whole.Check(path); err != nil {
		return err
	}
	content, err := f.download(ctx, client)
	if err != nil {
		return err
	}
	if hash := blobHash(content); hash != f.Blob {
		return fmt.Errorf("%s has git blob hash %s, not the pinned %s: nothing was saved", f.URL, hash, f.Blob)
	}
	return whole.Bytes(path, content)
}

// readRegular takes a pipe or device for a file that is not there, since it is only written to.
func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.ReadFile(path)
}

func (f File) download(ctx context.Context, client *http.Client) (_ []byte, err error) {
	patience := cmp.Or(f.Patience, 20*time.Second)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := fmt.Errorf("%s: the server has sent nothing for %v", f.URL, patience)
	timer := time.AfterFunc(patience, func() { cancel(stalled) })
	defer func() {
		timer.Stop()
		if err != nil && errors.Is(context.Cause(ctx), stalled) {
			err = stalled
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // only read
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: the server answered %s", f.URL, response.Status)
	}
	content, err := io.ReadAll(io.TeeReader(http.MaxBytesReader(nil, response.Body, MaxSize), resetter{timer, patience}))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", f.URL, MaxSize>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.URL, err)
	}
	return content, nil
}

// A resetter restarts a timer whenever bytes arrive.
type resetter struct {
	timer *time.Timer
	to    time.Duration
}

func (r resetter) Write(p []byte) (int, error) {
	r.timer.Reset(r.to)
	return len(p), nil
}

func blobHash(content []byte) string {
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", len(content))
	h.Write(content)
	return fmt.Sprintf("%x", h.Sum(nil))
}
