package main

// #include "exports.h"
import "C"

import (
	"cmp"
	"os"

	"github.com/mlreckon/mlreckon/predictor"
)

// A recorder's methods may run at any time, so it needs no lock.
var recorders = newTable[recorder](recorderKind)

type recorder struct {
	*predictor.Recorder
	file *os.File
}

//export mlr_sender_record
func mlr_sender_record(h C.mlr_sender, path *C.const_char, started *C.mlr_recorder) C.mlr_status {
	var args arguments
	name := args.text("path", path)
	output(&args, "recorder", started)
	return with(senders, h, args, func(s *sender) error {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			*started = recorders.add(recorder{s.Record(file), file})
		}
		return coded(C.MLR_ERR_FILE, err)
	})
}

//export mlr_recorder_dropped
func mlr_recorder_dropped(h C.mlr_recorder, dropped *C.int64_t) C.mlr_status {
	var args arguments
	output(&args, "dropped", dropped)
	return lookUp(recorders, h, args, func(r recorder) error {
		*dropped = C.int64_t(r.Dropped())
		return nil
	})
}

func freeRecorder(h C.mlr_recorder) error {
	r, err := recorders.remove(h)
	if err != nil {
		return err
	}
	return coded(C.MLR_ERR_FILE, cmp.Or(r.Close(), r.file.Close()))
}
