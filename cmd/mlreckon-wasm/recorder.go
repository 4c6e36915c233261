package main

import (
	"runtime"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
)

// A recorder hands its text to the caller, who owns the file. Its goroutine waits
// until the last text is taken, so a slow disk holds it up as it would in Go.
type recorder struct {
	*predictor.Recorder
	texts   chan []byte
	closing bool
}

func (r *recorder) Write(text []byte) (int, error) {
	r.texts <- slices.Clone(text)
	return len(text), nil
}

// Record starts a recorder.
//
//go:wasmexport record
func Record(sender, handle int32) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error {
		r := &recorder{texts: make(chan []byte)}
		r.Recorder, recorders[handle] = s.Record(r), r
		return nil
	})
}

// Recorded returns the next text for the file, or nothing if all has been taken.
//
//go:wasmexport recorded
func Recorded(handle int32) int32 {
	return recorders.ask(handle, func(r *recorder) ([]byte, error) {
		if r.closing {
			return append(buffer[:0], <-r.texts...), nil
		}
		// Goroutines run only during a call. Now and then the scheduler returns from one yield at once.
		runtime.Gosched()
		runtime.Gosched()
		select {
		case text := <-r.texts:
			return append(buffer[:0], text...), nil
		default:
			return nil, nil
		}
	})
}

// Dropped returns how many observations a recorder has left out.
//
//go:wasmexport dropped
func Dropped(handle int32) int64 { return recorders[handle].Dropped() }

// StopRecording ends a recording, once. [Recorded] then returns the rest of it.
//
//go:wasmexport stopRecording
func StopRecording(handle int32) int32 {
	return recorders.tell(handle, func(r *recorder) error {
		r.closing = true
		go func() {
			_ = r.Close() // Write never fails
			close(r.texts)
		}()
		return nil
	})
}
