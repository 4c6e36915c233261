package export

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/mlreckon/mlreckon/internal/csvcell"
)

// A textEncoder writes a record as lines of cells split by commas, as both CSV and ARFF do.
type textEncoder struct {
	w       io.Writer
	missing string
	quote   func(string) string
}

func newCSV(w io.Writer, columns []column) textEncoder {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	fmt.Fprintln(w, strings.Join(names, ","))
	return textEncoder{w: w, quote: csvcell.Quoted}
}

func newARFF(w io.Writer, columns []column, metadata arrow.Metadata, synthetic bool) textEncoder {
	relation := "mlreckon"
	if synthetic {
		relation += "-synthetic"
	}
	for i, key := range metadata.Keys() {
		fmt.Fprintf(w, "%% %s: %s\n", key, metadata.Values()[i])
	}
	fmt.Fprintf(w, "@relation %s\n\n", relation)
	for _, c := range columns {
		fmt.Fprintf(w, "@attribute %s %s\n", c.Name, c.arffType())
	}
	fmt.Fprint(w, "\n@data\n")
	return textEncoder{w: w, missing: "?", quote: quoteARFF}
}

func (c column) arffType() string {
	if c.levels == nil {
		return "numeric"
	}
	if len(c.levels) == 0 {
		return "{none}" // ARFF has no empty set
	}
	quoted := make([]string, len(c.levels))
	for i, level := range c.levels {
		quoted[i] = quoteARFF(level)
	}
	return "{" + strings.Join(quoted, ",") + "}"
}

var arffEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func quoteARFF(text string) string { return "'" + arffEscapes.Replace(text) + "'" }

func (e textEncoder) Write(record arrow.Record) error {
	var line []byte
	quoted := map[string]string{}
	for i := range int(record.NumRows()) {
		line = line[:0]
		for _, column := range record.Columns() {
			line = append(e.appendCell(line, column, i, quoted), ',')
		}
		line[len(line)-1] = '\n'
		if _, err := e.w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func (e textEncoder) appendCell(line []byte, column arrow.Array, i int, quoted map[string]string) []byte {
	if column.IsNull(i) {
		return append(line, e.missing...)
	}
	switch column := column.(type) {
	case *array.Float32:
		return strconv.AppendFloat(line, float64(column.Value(i)), 'g', -1, 32)
	case *array.Float64:
		return strconv.AppendFloat(line, column.Value(i), 'f', -1, 64)
	case *array.String:
		text := column.Value(i)
		if quoted[text] == "" {
			quoted[text] = e.quote(text)
		}
		return append(line, quoted[text]...)
	}
	return append(line, column.ValueStr(i)...)
}

func (textEncoder) Close() error { return nil }
