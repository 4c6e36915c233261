package table

import (
	"bytes"
	"errors"
)

var errOpenQuote = errors.New("a quote is not closed")

// splitRecord appends the cells of text's first record to cells, without their quotes
// or the spaces round them, and returns where the next record starts. The cells point
// into text, unless they hold a doubled quote. A space as delimiter means a run of them.
//
// It stands in for encoding/csv, which copies every record: see BenchmarkSplit.
func splitRecord(cells [][]byte, text []byte, delimiter byte) (_ [][]byte, next int, err error) {
	line, next := lineAt(text, 0)
	for i := 0; ; i++ {
		for i < len(line) && line[i] == ' ' {
			i++
		}
		start := i
		if i < len(line) && line[i] == '"' {
			i = closingQuote(text, start) + 1
			if i == 0 {
				return cells, len(text), errOpenQuote
			}
			if i > len(line) {
				line, next = lineAt(text, i)
			}
			cells = append(cells, unquote(text[start+1:i-1]))
			for delimiter != ' ' && i < len(line) && line[i] == ' ' {
				i++
			}
			if i < len(line) && line[i] != delimiter {
				return cells, next, errors.New("text follows a closing quote")
			}
		} else {
			i = nextDelimiter(line, i, delimiter)
			end := i
			for end > start && line[end-1] == ' ' {
				end--
			}
			cells = append(cells, line[start:end])
		}
		if i == len(line) {
			return cells, next, nil
		}
	}
}

// nextDelimiter returns the index of the first delimiter from i on, or the line's
// length. It looks at eight bytes at a time, even past the line's end if there is room.
func nextDelimiter(line []byte, i int, delimiter byte) int {
	for ; i < len(line) && i+8 <= cap(line); i += 8 {
		if found := loadWord(line[i : i+8]).xor(delimiter).zeros(); found != 0 {
			return min(i+found.firstMark(), len(line))
		}
	}
	for i < len(line) && line[i] != delimiter {
		i++
	}
	return min(i, len(line))
}

// closingQuote returns the index of the quote that closes the one at open, or -1.
func closingQuote(text []byte, open int) int {
	for i := open + 1; ; i += 2 {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		if i+1 == len(text) || text[i+1] != '"' {
			return i
		}
	}
}

func unquote(cell []byte) []byte {
	if bytes.IndexByte(cell, '"') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return bytes.Trim(cell, " ")
}

// openQuote returns the index of the quoted cell within which text ends, or -1.
// It looks from an index that is in no quoted cell.
func openQuote(text []byte, from int, delimiter byte) int {
	startsCell := func(i int) bool {
		for i--; i >= 0 && text[i] == ' ' && delimiter != ' '; {
			i--
		}
		return i < 0 || text[i] == delimiter || text[i] == '\n'
	}
	if bytes.IndexByte(text[from:], '"') < 0 {
		return -1
	}
	// Most pages need no scan, since their last quote can only close a cell or stand in a bare one.
	if last := bytes.LastIndexByte(text, '"'); !startsCell(last) && text[last-1] != '"' {
		return -1
	}
	for i := from; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		if startsCell(i) {
			open := i
			i = closingQuote(text, open)
			if i < 0 {
				return open
			}
		}
	}
}
