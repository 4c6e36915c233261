// Package whole writes a file whole or not at all.
package whole

import (
	"errors"
	"fmt"
	"io"

	"github.com/natefinch/atomic"
)

var errNotSaved = errors.New("the file is not being saved")

// Write streams what fill writes to path. If either fails, path is left as it was.
func Write(path string, fill func(io.Writer) error) error {
	r, w := io.Pipe()
	saved := make(chan error)
	go func() {
		err := atomic.WriteFile(path, r)
		r.CloseWithError(errNotSaved)
		saved <- err
	}()
	err := fill(w)
	w.CloseWithError(err)
	if saveErr := <-saved; saveErr != nil && (err == nil || errors.Is(err, errNotSaved)) {
		return fmt.Errorf("%s: %w", path, saveErr)
	}
	return err
}
