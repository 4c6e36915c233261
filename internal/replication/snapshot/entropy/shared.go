package entropy

// The range coder can start in the last byte of some plain bits, and so waste none of it.
// The plain bits are that byte's lowest. The coder starts with a range that is as many bits
// smaller, so its first byte has as many zeros at the top, and is moved up over them.

// AppendAfter codes each list of symbols in turn, after the bits in buf. Of its last byte, used bits are taken; 0 if all are.
func AppendAfter(buf []byte, used uint, lists [][]Symbol) []byte {
	var plain byte
	if used > 0 {
		plain = buf[len(buf)-1]
		buf = buf[:len(buf)-1]
	}
	e := NewEncoder(buf)
	e.span >>= used
	for _, symbols := range lists {
		e.Put(symbols)
	}
	out := e.Finish()
	if used > 0 {
		if len(out) == len(buf) {
			out = append(out, 0)
		}
		out[len(buf)] = out[len(buf)]<<used | plain
	}
	return out
}

// NewDecoderAfter returns a decoder of what [AppendAfter] wrote. Of the first byte of buf, used bits are plain.
func NewDecoderAfter(buf []byte, used uint) Decoder {
	const belowFirstByte = rangeBits - 8
	d := NewDecoder(buf)
	first := d.code >> belowFirstByte
	d.code = first>>used<<belowFirstByte | d.code%(1<<belowFirstByte)
	d.span >>= used
	return d
}
