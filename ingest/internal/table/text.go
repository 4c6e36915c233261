package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	firstPageSize = 16 << 10      // so that a small file stays cheap
	fullPageSize  = 256 << 10     // with its rows, fits a core's cache
	maxLine       = 1 << 20       // bytes
	maxLines      = 2_000_000_000 // keeps a line's number within an int32
)

// A page is whole lines of a text file.
type page struct {
	*bytes.Buffer
	first int // the number of the first line
}

var pageBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// lines yields each line that is not blank, without its ending, and its number.
func (p page) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for number, text := p.first, p.Bytes(); len(text) > 0; number++ {
			var line []byte
			line, text, _ = bytes.Cut(text, []byte{'\n'})
			for len(line) > 0 && (line[len(line)-1] == '\r' || line[len(line)-1] == ' ') {
				line = line[:len(line)-1]
			}
			if len(line) > 0 && !yield(number, line) {
				return
			}
		}
	}
}

// A pager cuts UTF-8 or UTF-16 text into pages, which cores can parse apart.
type pager struct {
	r      *bufio.Reader
	head   page // the first that is not blank
	line   int  // the number of the next line
	ending byte // of a line: a carriage return alone, as spreadsheets on a Mac can save it, or a line feed
}

func newPager(r io.Reader) (_ *pager, err error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	p := &pager{r: bufio.NewReaderSize(decoded, firstPageSize), line: 1, ending: '\n'}
	if start, _ := p.r.Peek(firstPageSize); bytes.IndexByte(start, '\n') < 0 && bytes.Count(start, []byte{'\r'}) > 1 {
		p.ending = '\r'
	}
	for {
		switch p.head, err = p.next(firstPageSize); {
		case err != nil:
			return nil, err
		case p.head.Len() == 0:
			return nil, errors.New("the file is empty")
		case bytes.IndexByte(p.head.Bytes(), 0) >= 0:
			return nil, errors.New("a NUL byte shows that this is not text, or is UTF-16 without a byte-order mark")
		case len(bytes.TrimSpace(p.head.Bytes())) > 0:
			return p, nil
		}
	}
}

// next returns size bytes and the rest of their last line. At the end, the page is empty.
func (p *pager) next(size int64) (page, error) {
	next := page{pageBuffers.Get().(*bytes.Buffer), p.line}
	next.Reset()
	_, err := io.CopyN(next, p.r, size)
	lastLine := bytes.LastIndexByte(next.Bytes(), p.ending) + 1
	p.line += bytes.Count(next.Bytes(), []byte{p.ending})
	for more := err == nil; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var rest []byte
		rest, err = p.r.ReadSlice(p.ending)
		if next.Write(rest); next.Len()-lastLine > maxLine+1 {
			return next, Errorf(p.line, "the line is longer than the limit of %d MiB", maxLine>>20)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return next, fmt.Errorf("cannot read it to the end: %w", err)
	}
	if p.line++; p.line > maxLines {
		return next, fmt.Errorf("more lines than the limit of %d: split the file", maxLines)
	}
	if p.ending != '\n' {
		copy(next.Bytes(), bytes.ReplaceAll(next.Bytes(), []byte{p.ending}, []byte{'\n'}))
	}
	return next, nil
}

// blocks returns a [Table.Blocks] of pages, whose rows split finds.
func (p *pager) blocks(split func(page, RowFunc) error) func([]bool) iter.Seq[Block] {
	return func([]bool) iter.Seq[Block] {
		return func(yield func(Block) bool) {
			var err error
			for next := p.head; err == nil && next.Len() > 0; next, err = p.next(fullPageSize) {
				this := next
				if !yield(func(use RowFunc) error { defer pageBuffers.Put(this.Buffer); return split(this, use) }) {
					return
				}
			}
			if err != nil {
				yield(failed(err))
			}
		}
	}
}
