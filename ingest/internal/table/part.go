package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
)

// A Heading is what the start of a file says.
type Heading struct {
	Format   string
	Header   []string
	Line     int  // of the header or first row; 0 if the format has no such line
	Numbered bool // the file names no columns, so Header counts them from 1
	Warcraft bool // the units are known: seconds, radians and yards, with z up
	IDsClash bool // an id names one avatar only together with [ListColumn]
}

// A part is one open file. Each format fills in its Heading and read.
type part struct {
	Heading
	// read emits the file's blocks in order, and keeps lastLine and done up to date.
	read func(used []bool, emit func(Block) error) error

	lastLine   int   // that has been read
	done, size int64 // in bytes, or whatever read counts; a size of 0 is unknown
	closer     io.Closer
	skipped    *Skipped
}

// maxWhole bounds, in bytes, a file that cannot be streamed and is held whole.
const maxWhole = 1 << 30

var (
	errEmpty    = errors.New("the file is empty")
	errTooLarge = errors.New("larger than the limit of 1 GiB for a file that is held whole: split it")
)

// open recognises the format of a file by its first bytes.
func (p *part) open(file File, hints Hints) error {
	r, err := file.Open()
	if err != nil {
		return err
	}
	p.closer = r
	p.size = sizeOf(r)
	in := bufio.NewReaderSize(&countingReader{r: r, count: &p.done}, firstPageSize)
	if at, ok := r.(io.ReaderAt); ok && p.size > 0 && startsWith(in, "PAR1") {
		return p.openParquet(io.NewSectionReader(at, 0, p.size))
	}
	if startsWith(in, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return fmt.Errorf("damaged gzip: %w", err)
		}
		in = bufio.NewReader(unzipped)
	}
	if startsWith(in, "PAR1") {
		return p.openParquetStream(in)
	}
	switch text, err := newPager(in, &p.lastLine); {
	case err != nil:
		return err
	case isJSON(text.head.Bytes()):
		return p.openJSON(text, hints)
	case isCombatLog(text.head):
		p.openCombatLog(text)
	default:
		p.openDelimited(text, hints.Known)
	}
	return nil
}

func (p *part) share() float64 {
	if p.size < max(p.done, 1) {
		return 0
	}
	return float64(p.done) / float64(p.size)
}

// startsWith ignores a read error, which the next read returns again.
func startsWith(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic))
	return string(start) == magic
}

func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Size() int64 }:
		return r.Size()
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// Stream returns a file that reads r, and leaves it open.
func Stream(name string, r io.Reader) File {
	return File{Name: name, Open: func() (io.ReadCloser, error) { return stream{r}, nil }}
}

type stream struct{ io.Reader }

func (s stream) Size() int64 { return sizeOf(s.Reader) }
func (stream) Close() error  { return nil }

type countingReader struct {
	r     io.Reader
	count *int64
	err   error
}

// Read repeats its first error, so that one met while peeking is not lost.
func (c *countingReader) Read(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.r.Read(p)
		*c.count += int64(n)
	}
	return n, c.err
}
