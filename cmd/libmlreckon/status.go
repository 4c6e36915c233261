package main

// #include "exports.h"
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// A statusError has a code of its own. Any other error is a bad argument.
type statusError struct {
	error
	status C.mlr_status
}

func failf(status C.mlr_status, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

// coded gives an error a status, and leaves nil as it is.
func coded(status C.mlr_status, err error) error {
	if err != nil {
		return statusError{err, status}
	}
	return nil
}

// guard turns the error or the panic of a call into a status and a message.
func guard(call func() error) (status C.mlr_status) {
	defer func() {
		if cause := recover(); cause != nil {
			status = report(failf(C.MLR_ERR_INTERNAL, "internal fault: %v", cause))
		}
	}()
	if err := call(); err != nil {
		return report(err)
	}
	return C.MLR_OK
}

// report relies on a call from C staying on its caller's thread.
func report(err error) C.mlr_status {
	message := unsafe.Slice((*byte)(unsafe.Pointer(C.mlreckon_message())), C.MESSAGE_SIZE)
	text := err.Error()
	text = strings.ToValidUTF8(text[:min(len(text), len(message)-1)], "")
	end := copy(message, text)
	message[end] = 0
	if known, ok := errors.AsType[statusError](err); ok {
		return known.status
	}
	return C.MLR_ERR_ARGUMENT
}

//export mlr_last_error
func mlr_last_error() *C.const_char { return C.mlreckon_message() }
