package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A page is whole lines of a text file.
type page struct {
	text  []byte
	first int // the number of the first line
}

// lines yields each line that is not blank, without its ending, and its number.
func (p page) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		text := p.text
		for number := p.first; len(text) > 0; number++ {
			line := text
			if end := bytes.IndexByte(text, '\n'); end >= 0 {
				line, text = text[:end], text[end+1:]
			} else {
				text = nil
			}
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
	r     io.Reader
	rest  []byte // read, but not yet on a page
	line  int    // the number of rest's first line
	size  int    // of the next page; it grows, so that a small file stays cheap
	ended bool

	returns bool // lines end in a carriage return alone, as spreadsheets on a Mac can save them
}

const (
	firstPageSize = 16 << 10
	fullPageSize  = 256 << 10 // with its rows, fits a core's cache
)

func newPager(r io.Reader) *pager {
	return &pager{r: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), line: 1, size: firstPageSize}
}

// next returns the next page, held in buf if that is large enough, or io.EOF.
func (p *pager) next(buf []byte) (page, error) {
	text, cut := buf[:0], 0
	text = append(text, p.rest...)
	for cut == 0 && !p.ended {
		var err error
		if text, err = p.fill(text); err != nil {
			return page{}, err
		}
		first, _, _ := bytes.Cut(text, []byte{'\n'})
		if len(first) > MaxLine {
			return page{}, errorAt(p.line, "the line is longer than the limit of %d MiB", MaxLine>>20)
		}
		cut = bytes.LastIndexByte(text, '\n') + 1
	}
	if p.ended {
		cut = len(text)
	}
	if cut == 0 {
		return page{}, io.EOF
	}
	next := page{text[:cut], p.line}
	p.rest = append(p.rest[:0], text[cut:]...)
	p.line += bytes.Count(next.text, []byte{'\n'})
	if p.line > maxLines {
		return page{}, fmt.Errorf("more lines than the limit of %d: split the file", maxLines)
	}
	return next, nil
}

// maxLines keeps a line's number within an int32.
const maxLines = 2_000_000_000

// fill appends a page's worth of input to text. It does not use io.ReadFull,
// whose error for a short file is also gzip's for a truncated one.
func (p *pager) fill(text []byte) ([]byte, error) {
	want := len(text) + p.size
	text = slices.Grow(text, p.size)
	p.size = min(4*p.size, fullPageSize)
	for len(text) < want && !p.ended {
		n, err := p.r.Read(text[len(text):want])
		text = text[:len(text)+n]
		if p.ended = errors.Is(err, io.EOF); err != nil && !p.ended {
			return nil, fmt.Errorf("cannot read it to the end: %w", err)
		}
	}
	if p.line == 1 && !p.returns {
		p.returns = bytes.IndexByte(text, '\n') < 0 && bytes.Count(text, []byte{'\r'}) > 1
	}
	if p.returns {
		return bytes.ReplaceAll(text, []byte{'\r'}, []byte{'\n'}), nil
	}
	return text, nil
}

// peek returns the first page that is not blank, and leaves it to be read again.
func (p *pager) peek() (page, error) {
	for {
		head, err := p.next(nil)
		switch {
		case errors.Is(err, io.EOF):
			return page{}, errors.New("the file is empty")
		case err != nil:
			return page{}, err
		case bytes.IndexByte(head.text, 0) >= 0:
			return page{}, errors.New("a NUL byte shows that this is not text, or is UTF-16 without a byte-order mark")
		case len(bytes.TrimSpace(head.text)) > 0:
			p.rest, p.line = slices.Concat(head.text, p.rest), head.first
			return head, nil
		}
	}
}

// blocks returns the rest of the text as blocks, whose rows split finds.
func (p *pager) blocks(split func(page, rowFunc) error) blockFunc {
	return func(buf *[]byte) (block, error) {
		next, err := p.next(*buf)
		*buf = next.text
		return func(use rowFunc) error { return split(next, use) }, err
	}
}
