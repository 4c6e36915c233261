package report

import (
	"encoding/json"
	"io"
)

// PrintJSON writes a result as indented JSON.
func PrintJSON[Result any](w io.Writer, result Result) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(result)
}
