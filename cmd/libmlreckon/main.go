// Libmlreckon is the sender, the receiver and the advisor as a C shared library.
// Build it with "make lib". mlreckon.h is its reference, and docs/c-library.md
// its guide.
//
// Each export checks its arguments, converts them, and calls package predictor
// or wire, all inside [guard].
package main

// #include "exports.h"
import "C"

import (
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// The build fails if the header's constants differ from Go's.
var (
	_ [C.MLR_DEFAULT_MTU]byte = [predictor.DefaultMTU]byte{}
	_ [C.MLR_MIN_PACKET]byte  = [wire.MinPacket]byte{}
	_ [C.MLR_MAX_ACK]byte     = [wire.MaxAck]byte{}
	_ [C.MLR_MAX_VALUES]byte  = [field.MaxWidth]byte{}
)

func main() {}

//export mlr_abi_version
func mlr_abi_version() C.uint32_t { return C.MLR_ABI_VERSION }
