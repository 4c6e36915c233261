// Package packed stores arrays of numbers in JSON as base64 of their
// little-endian bytes, which is exact and under half the size of decimals.
package packed

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
)

// Array is a slice that marshals as base64 text.
type Array[T float32 | uint32] []T

// MarshalText implements [encoding.TextMarshaler].
func (a Array[T]) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []T(a))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText implements [encoding.TextUnmarshaler]. It refuses NaN and
// infinities.
func (a *Array[T]) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	if len(raw)%4 != 0 {
		return fmt.Errorf("an array of 32-bit numbers has %d bytes", len(raw))
	}
	values := make([]T, len(raw)/4)
	if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
		return err
	}
	for i, v := range values {
		if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) {
			return fmt.Errorf("element %d of an array is %v", i, v)
		}
	}
	*a = values
	return nil
}
