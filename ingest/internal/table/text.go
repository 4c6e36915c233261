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

// A page is whole lines of a text file. Only the file's last line may lack its line feed.
type page struct {
	*bytes.Buffer
	first int // the number of the first line
}

var pageBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// lineAt returns text up to the end of the line that holds index i, less spaces
// and its ending, and the index at which the next line starts.
func lineAt(text []byte, i int) (line []byte, next int) {
	line, next = text, len(text)
	if end := bytes.IndexByte(text[i:], '\n'); end >= 0 {
		line, next = text[:i+end], i+end+1
	}
	for len(line) > 0 && (line[len(line)-1] == '\r' || line[len(line)-1] == ' ') {
		line = line[:len(line)-1]
	}
	return line, next
}

// lines yields each line that is not blank, and its number.
func (p page) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for number, text := p.first, p.Bytes(); len(text) > 0; number++ {
			line, next := lineAt(text, 0)
			text = text[next:]
			if len(line) > 0 && !yield(number, line) {
				return
			}
		}
	}
}

// fault returns [ErrCutShort] in place of an error in a last line that has no ending.
func (p page) fault(line int, err error) error {
	if line == p.first+bytes.Count(p.Bytes(), []byte{'\n'}) {
		err = ErrCutShort
	}
	return At(line, err)
}

// A pager cuts UTF-8 or UTF-16 text into pages, which cores can parse apart.
type pager struct {
	r        *bufio.Reader
	head     page // the first that is not blank
	lastLine *int
	ending   byte // of a line: a carriage return alone, as spreadsheets on a Mac can save it, or a line feed
	limit    int  // of a line, in bytes
}

func newPager(r io.Reader, lastLine *int) (_ *pager, err error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	p := &pager{r: bufio.NewReaderSize(decoded, firstPageSize), lastLine: lastLine, ending: '\n', limit: maxLine}
	start, _ := p.r.Peek(firstPageSize)
	if bytes.IndexByte(start, '\n') < 0 && bytes.Count(start, []byte{'\r'}) > 1 {
		p.ending = '\r'
	}
	if isJSON(start) { // a whole document may stand on one line
		p.limit = maxWhole
	}
	for {
		p.head, err = p.next(firstPageSize)
		switch {
		case err != nil:
			return nil, err
		case p.head.Len() == 0:
			return nil, errEmpty
		case bytes.IndexByte(bytes.TrimRight(p.head.Bytes(), "\x00"), 0) >= 0:
			return nil, errors.New("a NUL byte shows that this is not text, or is UTF-16 without a byte-order mark")
		case len(bytes.TrimSpace(p.head.Bytes())) > 0:
			return p, nil
		}
	}
}

// next returns an empty page at the end of the file.
func (p *pager) next(size int) (page, error) {
	next := page{pageBuffers.Get().(*bytes.Buffer), *p.lastLine + 1}
	next.Reset()
	return next, p.extend(next, size)
}

// extend adds size bytes, and the rest of their last line, to a page.
func (p *pager) extend(to page, size int) error {
	start := to.Len()
	_, err := io.CopyN(to, p.r, int64(size))
	lineStart := start + bytes.LastIndexByte(to.Bytes()[start:], p.ending) + 1
	*p.lastLine += bytes.Count(to.Bytes()[start:], []byte{p.ending}) + 1
	for more := err == nil; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var rest []byte
		rest, err = p.r.ReadSlice(p.ending)
		to.Write(rest)
		if to.Len()-lineStart > p.limit+1 {
			return Errorf(*p.lastLine, "the line is longer than the limit of %d MiB", p.limit>>20)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("cannot read it to the end: %w", err)
	}
	if *p.lastLine > maxLines {
		return fmt.Errorf("more lines than the limit of %d: split the file", maxLines)
	}
	if added := to.Bytes()[start:]; p.ending != '\n' {
		copy(added, bytes.ReplaceAll(added, []byte{p.ending}, []byte{'\n'}))
	}
	return nil
}

// each shows the pages in order to prepare, and emits the block that it makes of each.
func (p *pager) each(emit func(Block) error, prepare func(page) (Block, error)) (err error) {
	for next := p.head; err == nil && next.Len() > 0; next, err = p.next(fullPageSize) {
		block, err := prepare(next)
		if err != nil {
			return err
		}
		buffer := next.Buffer
		if err := emit(func(use RowFunc) error { defer pageBuffers.Put(buffer); return block(use) }); err != nil {
			return err
		}
	}
	return err
}
