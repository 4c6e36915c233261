package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

// splitCells appends the cells of line to cells, without their quotes or the
// spaces round them. The cells point into line, unless they hold a doubled quote.
// It stands in for encoding/csv, which copies every record.
func splitCells(cells [][]byte, line []byte, delimiter byte) ([][]byte, error) {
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
			i = nextDelimiter(line, i, delimiter)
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

// nextDelimiter returns the index of the first delimiter from i on, or the line's
// length. It looks at eight bytes at a time, even past the line's end if there is room.
func nextDelimiter(line []byte, i int, delimiter byte) int {
	const ones = 0x0101010101010101
	for ; i < len(line) && i+8 <= cap(line); i += 8 {
		word := binary.LittleEndian.Uint64(line[i:i+8]) ^ ones*uint64(delimiter)
		if zeros := (word - ones) &^ word & (0x80 * ones); zeros != 0 {
			return min(i+bits.TrailingZeros64(zeros)/8, len(line))
		}
	}
	for i < len(line) && line[i] != delimiter {
		i++
	}
	return min(i, len(line))
}

// unquote returns the quoted cell that text starts with, and the index of the
// delimiter after it.
func unquote(text []byte, delimiter byte) (cell []byte, end int, err error) {
	doubled := false
	for end = 1; ; end++ {
		n := bytes.IndexByte(text[end:], '"')
		if n < 0 {
			return nil, 0, errors.New("a quote is not closed on its line, and a cell cannot hold a line break")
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
		return nil, 0, errors.New("text follows a closing quote")
	}
	return cell, end, nil
}
