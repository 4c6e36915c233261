package main

import (
	"errors"
	"runtime"

	"github.com/mlreckon/mlreckon/predictor"
)

// A recorder hands its text to the caller, who owns the file. Its goroutine waits
// until the caller has written each text, so a slow or failed disk acts on it as it would in Go.
type recorder struct {
	*predictor.Recorder
	texts   chan []byte
	written chan bool // whether the caller could write the last text
	closing bool
}

func (r *recorder) Write(text []byte) (int, error) {
	r.texts <- text
	if !<-r.written {
		return 0, errors.New("the caller could not write the file")
	}
	return len(text), nil
}

// Record starts a recorder.
//
//go:wasmexport record
func Record(sender, handle int32) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error {
		r := &recorder{texts: make(chan []byte), written: make(chan bool)}
		r.Recorder = s.Record(r)
		recorders[handle] = r
		return nil
	})
}

// Recorded returns the next text for the file, or nothing if all has been taken.
// Each text must be answered with [Wrote].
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

// Wrote says whether the last text reached the file. If not, the recording ends there.
//
//go:wasmexport wrote
func Wrote(handle int32, ok bool) int32 {
	return recorders.tell(handle, func(r *recorder) error {
		r.written <- ok
		return nil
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
			_ = r.Close() // the caller has the error of any failed write
			close(r.texts)
		}()
		return nil
	})
}
