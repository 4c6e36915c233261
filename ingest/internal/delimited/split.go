// Package delimited splits lines of delimited text into cells.
//
// It stands in for encoding/csv, which copies every record and cannot share one
// file among cores. In return for that, a record is always one line.
package delimited

import (
	"bytes"
	"errors"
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
			for i < len(line) && line[i] != delimiter {
				i++
			}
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
