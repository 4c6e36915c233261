package main

// #include <stdint.h>
// void mlreckon_hold_signals(uintptr_t *context);
import "C"

import "runtime"

// A traceback's context function is the one hook that runs in C at both ends of every call.
func init() { runtime.SetCgoTraceback(0, nil, C.mlreckon_hold_signals, nil) }
