package ingest

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages asks for a large slice's memory in huge pages. Faulting it in 4 KiB
// at a time takes a third as long as parsing the rows that fill it.
func useHugePages[E any](s []E) {
	const large = 8 << 20
	start := unsafe.Pointer(unsafe.SliceData(s))
	if size := cap(s) * int(unsafe.Sizeof(s[0])); size >= large && uintptr(start)%uintptr(os.Getpagesize()) == 0 {
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size), unix.MADV_HUGEPAGE) // only advice
	}
}
