// Package modelfile wraps a model's JSON in a line that gives the format's
// version, and the JSON's length and CRC-32.
package modelfile

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

const (
	// Version is the version of the files that are written.
	Version = 1
	// Ext ends the name of a model file.
	Ext = ".mlreckon"
	// MaxSize is the size of the largest file, in bytes.
	MaxSize = 128 << 20

	magic  = "mlreckon model "
	header = magic + "%d %d %08x\n"
)

// Wrap returns the file that holds body.
func Wrap(body []byte) ([]byte, error) {
	file := append(fmt.Appendf(nil, header, Version, len(body), crc32.ChecksumIEEE(body)), body...)
	if len(file) > MaxSize {
		return nil, fmt.Errorf("its %d bytes are over the limit of %d", len(file), MaxSize)
	}
	return file, nil
}

// Read returns the body of a file. It refuses one that is damaged, truncated or
// from a newer release, and says which.
func Read(r io.Reader) ([]byte, error) {
	file, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(file) == 0:
		return nil, errors.New("model file is empty")
	case !bytes.HasPrefix(file, []byte(magic)):
		return nil, errors.New("not an mlreckon model file")
	case len(file) > MaxSize:
		return nil, fmt.Errorf("model file is over the limit of %d bytes", MaxSize)
	}
	line, body, _ := bytes.Cut(file, []byte("\n"))
	var version, size int
	var sum uint32
	_, err = fmt.Sscanf(string(line[:min(len(line), 80)])+"\n", header, &version, &size, &sum)
	switch {
	case version > Version:
		return nil, fmt.Errorf("model file has format version %d, newer than the %d that this mlreckon reads: upgrade mlreckon", version, Version)
	case err != nil || version < 1:
		return nil, errors.New("model file is damaged: its first line cannot be read")
	case len(body) < size:
		return nil, fmt.Errorf("model file is truncated: it has %d of %d bytes", len(body), size)
	case len(body) > size || crc32.ChecksumIEEE(body) != sum:
		return nil, errors.New("model file is damaged: its checksum does not match")
	}
	return body, nil
}
