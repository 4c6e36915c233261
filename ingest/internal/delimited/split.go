// Package delimited splits lines of delimited text into cells.
//
// It stands in for encoding/csv, which copies every record and cannot share one
// file among cores. In return for that, a record is always one line.
package delimited

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

// The faults of a quoted cell.
var (
	ErrOpenQuote  = errors.New("a quote is not closed on its line, and a cell cannot hold a line break")
	ErrAfterQuote = errors.New("text follows a closing quote")
)

// Split appends the cells of line to cells, without their quotes or the spaces
// round them. The cells point into line, which is left as it was, unless they
// hold a doubled quote.
func Split(cells [][]byte, line []byte, delimiter byte) ([][]byte, error) {
	for i := 0; ; i++ {
		for i < len(line) && line[i] == ' ' {
			i++
		}
		var cell []byte
		if i < len(line) && line[i] == '"' {
			quoted, n, err := unquote(line[i:], delimiter)
			if err != nil {
				return cells, err
			}
			cell, i = bytes.Trim(quoted, " "), i+n
		} else {
			start := i
			i = next(line, i, delimiter)
			end := i
			for end > start && line[end-1] == ' ' {
				end--
			}
			cell = line[start:end]
		}
		cells = append(cells, cell)
		if i == len(line) {
			return cells, nil
		}
	}
}

// next returns the index of the first delimiter from i on, or the line's length.
// It looks at eight bytes at a time, even past the line's end if there is room.
func next(line []byte, i int, delimiter byte) int {
	for ; i < len(line) && i+8 <= cap(line); i += 8 {
		if at := FirstByte(binary.LittleEndian.Uint64(line[i:i+8]), delimiter); at < 8 {
			return min(i+at, len(line))
		}
	}
	for i < len(line) && line[i] != delimiter {
		i++
	}
	return min(i, len(line))
}

// FirstByte returns the place of the lowest byte of word that is b, or 8 if none is.
func FirstByte(word uint64, b byte) int {
	const ones = 0x0101010101010101
	word ^= ones * uint64(b)
	return bits.TrailingZeros64((word-ones)&^word&(0x80*ones)) / 8
}

// unquote returns the quoted cell that text starts with, and the index of the
// delimiter after it.
func unquote(text []byte, delimiter byte) (cell []byte, end int, err error) {
	doubled := false
	for end = 1; ; end++ {
		n := bytes.IndexByte(text[end:], '"')
		if n < 0 {
			return nil, 0, ErrOpenQuote
		}
		if end += n + 1; end == len(text) || text[end] != '"' {
			break
		}
		doubled = true
	}
	if cell = text[1 : end-1]; doubled {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	for end < len(text) && text[end] == ' ' {
		end++
	}
	if end < len(text) && text[end] != delimiter {
		return nil, 0, ErrAfterQuote
	}
	return cell, end, nil
}
