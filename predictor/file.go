package predictor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

const (
	// FileVersion is the version of the model files that this package writes.
	FileVersion = 1
	// FileExt ends the name of a model file.
	FileExt = ".mlreckon"
	// MaxFileSize is the size of the largest model file, in bytes.
	MaxFileSize = 128 << 20
)

// A model file is this line and then the model as JSON. The line gives the
// format's version, and the JSON's length and CRC-32.
const (
	fileMagic  = "mlreckon model "
	fileHeader = fileMagic + "%d %d %08x\n"
)

// WriteTo writes the model in the format that [Read] and [Load] take.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	if err := m.Validate(); err != nil {
		return 0, fmt.Errorf("model %s: %w", m.Name, err)
	}
	body, err := json.Marshal(m)
	if err != nil {
		return 0, fmt.Errorf("model %s: %w", m.Name, err)
	}
	file := append(fmt.Appendf(nil, fileHeader, FileVersion, len(body), crc32.ChecksumIEEE(body)), body...)
	if len(file) > MaxFileSize {
		return 0, fmt.Errorf("model %s: its %d bytes are over the limit of %d", m.Name, len(file), MaxFileSize)
	}
	n, err := w.Write(file)
	return int64(n), err
}

// Load reads a model file.
func Load(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	m, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Read reads a model. It refuses one that is damaged, truncated or from a newer
// release, and says which.
func Read(r io.Reader) (*Model, error) {
	file, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	body, err := fileBody(file)
	if err != nil {
		return nil, err
	}
	m := new(Model)
	if err = json.Unmarshal(body, m); err == nil {
		err = m.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("model file is damaged: %w", err)
	}
	return m, nil
}

func fileBody(file []byte) ([]byte, error) {
	switch {
	case len(file) == 0:
		return nil, errors.New("model file is empty")
	case !bytes.HasPrefix(file, []byte(fileMagic)):
		return nil, errors.New("not an mlreckon model file")
	case len(file) > MaxFileSize:
		return nil, fmt.Errorf("model file is over the limit of %d bytes", MaxFileSize)
	}
	line, body, _ := bytes.Cut(file, []byte("\n"))
	var version, size int
	var sum uint32
	_, err := fmt.Sscanf(string(line[:min(len(line), 80)])+"\n", fileHeader, &version, &size, &sum)
	switch {
	case version > FileVersion:
		return nil, fmt.Errorf("model file has format version %d, newer than the %d that this mlreckon reads: upgrade mlreckon", version, FileVersion)
	case err != nil || version < 1:
		return nil, errors.New("model file is damaged: its first line cannot be read")
	case len(body) < size:
		return nil, fmt.Errorf("model file is truncated: it has %d of %d bytes", len(body), size)
	case len(body) > size || crc32.ChecksumIEEE(body) != sum:
		return nil, errors.New("model file is damaged: its checksum does not match")
	}
	return body, nil
}
