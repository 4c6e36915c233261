package table

import (
	"bytes"
	"slices"
	"strconv"
)

// formats names delimited text by its delimiter.
var formats = map[byte]string{',': "CSV", ';': "CSV with semicolons", '\t': "TSV", '|': "CSV with bars", ' ': "text split by spaces"}

// A firstRecord is the header of a delimited table, after any title, or else its first row.
type firstRecord struct {
	line, start, end int // where it is on its page
	delimiter        byte
	cells            []string
	names, numbers   int // how many of the cells are known names, and how many numbers
}

func (f firstRecord) isData() bool { return f.numbers >= 2 && f.numbers > f.names }

// openDelimited recognises CSV, TSV, columns split by spaces, and WoWPosition.
func (p *part) openDelimited(text *pager, known func(string) bool) {
	head := text.head
	first := findFirstRecord(head.Bytes(), ",;\t|", known)
	lastLine := bytes.TrimSpace(head.Bytes())
	lastLine = lastLine[bytes.LastIndexByte(lastLine, '\n')+1:]
	isTable := len(first.cells) > 2 && !first.isData() && bytes.Count(lastLine, []byte{first.delimiter}) >= len(first.cells)-1
	if first.names < 2 && !isTable { // spaces are tried last, or the words of a title could pass for a header
		spaced := findFirstRecord(withoutTabs(head.Bytes()), " ", known)
		if spaced.names >= 3 || spaced.isData() && spaced.numbers > first.numbers+1 || len(first.cells) < 2 {
			first = spaced
		}
	}
	p.Format = formats[first.delimiter]
	p.Header = first.cells
	p.Line = head.first + first.line
	p.Numbered = first.isData()
	if p.Numbered {
		// WoWPosition shows in its comma and space or, once a spreadsheet has saved
		// it, in a clock that counts seconds from the year 1.
		time, _ := new(Numbers).Parse([]byte(first.cells[0]), p.Line)
		p.Warcraft = len(first.cells) == 6 && (bytes.Count(head.Bytes()[first.start:first.end], []byte(", ")) == 5 || time > 6.2e10 && time < 6.7e10)
		p.Header = nil
		first.end = first.start
		for i := range first.cells {
			p.Header = append(p.Header, strconv.Itoa(i+1))
		}
	}
	d := delimited{first.delimiter, len(first.cells), p.Line}
	rows := page{bytes.NewBuffer(head.Bytes()[first.end:]), head.first}
	vectors := findVectors(p.Header, func(use RowFunc) error { return d.split(rows, use) }, known)
	if vectors != nil {
		p.Header = vectors.header(p.Header)
	}
	p.read = func(_ []bool, emit func(Block) error) error {
		return text.each(emit, func(next page) (Block, error) {
			next.first += bytes.Count(next.Next(first.end), []byte{'\n'})
			first.end = 0
			return func(use RowFunc) error { return d.split(next, vectors.spread(use)) }, d.finishRecord(next, text)
		})
	}
}

func withoutTabs(text []byte) []byte { return bytes.ReplaceAll(text, []byte{'\t'}, []byte{' '}) }

// findFirstRecord returns the record and delimiter that give the most cells with
// a known name, looking no further than the first record of numbers.
func findFirstRecord(text []byte, delimiters string, known func(string) bool) firstRecord {
	best := firstRecord{names: -1, delimiter: delimiters[0]}
	for line, start := 0, 0; start < len(text) && best.names < 4; line++ {
		var here firstRecord
		for _, delimiter := range []byte(delimiters) {
			f := firstRecord{line: line, start: start, delimiter: delimiter}
			f.split(text, known)
			if gain := f.names + f.numbers - here.names - here.numbers; gain > 0 || gain == 0 && len(f.cells) > len(here.cells) {
				here = f
			}
		}
		switch {
		case here.isData() && best.names < 2 && len(best.cells) < len(here.cells):
			return here
		case here.isData():
			return best
		case here.cells != nil && (here.names > best.names || here.names == best.names && len(here.cells) > len(best.cells)):
			best = here
		}
		_, start = lineAt(text, start)
	}
	return best
}

func (f *firstRecord) split(text []byte, known func(string) bool) {
	const maxNamed = 10_000 // looking names up is slow, and a wider table is refused
	cells, size, err := splitRecord(nil, text[f.start:], f.delimiter)
	f.end = f.start + size
	if err != nil {
		return
	}
	if f.delimiter == ' ' && string(cells[0]) == "#" { // a header written as a comment
		cells = cells[1:]
	}
	for _, cell := range trimEmpty(cells) {
		f.cells = append(f.cells, string(cell))
		if _, err := new(Numbers).Parse(cell, 1); err == nil {
			f.numbers++
		} else if len(f.cells) <= maxNamed && known(string(cell)) {
			f.names++
		}
	}
}

func trimEmpty(cells [][]byte) [][]byte {
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

type delimited struct {
	delimiter   byte
	width, line int // of the first record
}

// finishRecord extends a page that ends within a quoted cell.
func (d delimited) finishRecord(p page, text *pager) error {
	for open := 0; ; {
		open = openQuote(p.Bytes(), open, d.delimiter)
		if open < 0 {
			return nil
		}
		size := p.Len()
		if size-open > maxLine || size > 64*maxLine {
			return Errorf(p.first+bytes.Count(p.Bytes()[:open], []byte{'\n'}), "%w within the limit of %d MiB", errOpenQuote, maxLine>>20)
		}
		if err := text.extend(p, (size-open)/1024*256); err != nil || p.Len() == size {
			return err
		}
	}
}

func (d delimited) split(p page, use RowFunc) error {
	text := p.Bytes()
	if d.delimiter == ' ' {
		text = withoutTabs(text)
	}
	quoted := bytes.IndexByte(text, '"') >= 0
	unended := !bytes.HasSuffix(text, []byte{'\n'})
	cells := make([][]byte, 0, d.width+1)
	var lastCells [][]byte
	for next := p.first; len(text) > 0; {
		record, size, err := splitRecord(cells[:0], text, d.delimiter)
		line := next
		cells = record
		next++
		if quoted {
			next += bytes.Count(text[:size-1], []byte{'\n'})
		}
		text = text[size:]
		switch filled := len(trimEmpty(cells)); {
		case err == errOpenQuote: //nolint:errorlint // never wrapped, and this runs for every row
			return p.fault(line, err)
		case err != nil:
			return At(line, err)
		case filled == 0:
			continue
		case unended && len(text) == 0 && (len(cells) < d.width || looksCut(cells[len(cells)-1], lastCells)):
			return At(line, ErrCutShort)
		case filled > d.width || len(cells) < d.width:
			if bytes.HasPrefix(cells[0], []byte{'#'}) {
				continue
			}
			return Errorf(line, "the row has %d cells, but %v has %d", len(cells), Line(d.line), d.width)
		case unended:
			lastCells = append(lastCells, cells[len(cells)-1])
		}
		if err := use(line, cells); err != nil {
			return err
		}
	}
	return nil
}

// looksCut reports whether the last cell of a file lacks what all those above it have: any text, or decimals.
func looksCut(cell []byte, above [][]byte) bool {
	const enough = 16
	isEmpty := func(cell []byte) bool { return len(cell) == 0 || string(cell) == "-" }
	isWhole := func(cell []byte) bool { return !bytes.ContainsAny(cell[:max(len(cell)-1, 0)], ".,") }
	return len(above) >= enough && (isEmpty(cell) && !slices.ContainsFunc(above, isEmpty) ||
		len(cell) > 0 && isWhole(cell) && !slices.ContainsFunc(above, isWhole) &&
			slices.ContainsFunc(above, func(whole []byte) bool { return bytes.HasPrefix(whole, cell) }) && string(cell) != "0")
}
