package table

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow/float16"
	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// A formatter appends a value as the same table would have it in CSV.
type formatter func(cell []byte, v parquet.Value) []byte

var unitNames = map[time.Duration]string{time.Millisecond: "ms", time.Microsecond: "us", time.Nanosecond: "ns"}

// formatterOf also returns the unit of a type that counts time.
func formatterOf(t parquet.Type) (_ formatter, unit string) {
	if converted := t.ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return appendInterval, "ms"
	}
	if t.LogicalType() == nil {
		if t.Kind() == parquet.ByteArray || t.Kind() == parquet.FixedLenByteArray {
			return appendBinary, ""
		}
		return appendPlain, ""
	}
	switch logical := t.LogicalType().Value.(type) {
	case *format.TimeType:
		return appendPlain, unitNames[logical.Unit.Value.Duration()]
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return func(cell []byte, v parquet.Value) []byte {
			return appendDate(cell, v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond))
		}, ""
	case *format.DecimalType:
		return func(cell []byte, v parquet.Value) []byte { return appendDecimal(cell, v, int(logical.Scale)) }, ""
	case *format.IntType:
		if !logical.IsSigned {
			mask := ^uint64(0) >> (64 - logical.BitWidth)
			return func(cell []byte, v parquet.Value) []byte { return strconv.AppendUint(cell, v.Uint64()&mask, 10) }, ""
		}
	case *format.UUIDType:
		return func(cell []byte, v parquet.Value) []byte { return append(cell, uuid.UUID(v.ByteArray()).String()...) }, ""
	case *format.Float16Type:
		return func(cell []byte, v parquet.Value) []byte {
			return appendPlain(cell, parquet.FloatValue(float16.FromLEBytes(v.ByteArray()).Float32()))
		}, ""
	}
	return appendPlain, ""
}

func appendPlain(cell []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(cell, v.Boolean())
	case parquet.Int32:
		return strconv.AppendInt(cell, int64(v.Int32()), 10)
	case parquet.Int64:
		return strconv.AppendInt(cell, v.Int64(), 10)
	case parquet.Int96: // Spark's timestamp: nanoseconds into a Julian day
		const epochDay = 2_440_588
		words := v.Int96()
		return appendDate(cell, (int64(words[2])-epochDay)*24*3600, words.Int64())
	case parquet.Float:
		return strconv.AppendFloat(cell, float64(v.Float()), 'f', -1, 32)
	case parquet.Double:
		return strconv.AppendFloat(cell, v.Double(), 'f', -1, 64)
	default:
		return append(cell, v.ByteArray()...)
	}
}

// appendBinary writes bytes in hexadecimal unless they are text, which old writers do not mark.
func appendBinary(cell []byte, v parquet.Value) []byte {
	if raw := v.ByteArray(); !utf8.Valid(raw) || bytes.ContainsFunc(raw, unicode.IsControl) {
		return hex.AppendEncode(append(cell, "0x"...), raw)
	}
	return appendPlain(cell, v)
}

func appendDate(cell []byte, seconds, nanoseconds int64) []byte {
	return time.Unix(seconds, nanoseconds).UTC().AppendFormat(cell, time.RFC3339Nano)
}

// appendInterval writes months, days and milliseconds as milliseconds. A month is 30 days, as in DuckDB.
func appendInterval(cell []byte, v parquet.Value) []byte {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	return strconv.AppendInt(cell, (30*word(0)+word(1))*24*3600*1000+word(2), 10)
}

func appendDecimal(cell []byte, v parquet.Value, scale int) []byte {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		cell = appendPlain(cell, v)
	} else { // big-endian, in two's complement
		n := new(big.Int).SetBytes(v.ByteArray())
		if bits := 8 * len(v.ByteArray()); n.BitLen() == bits {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
		}
		cell = n.Append(cell, 10)
	}
	if scale == 0 {
		return cell
	}
	return strconv.AppendInt(append(cell, 'e'), int64(-scale), 10)
}

// durationUnits returns the unit of each column that Arrow wrote as a duration. Parquet
// has no such type, so it shows only in Arrow's own schema. That is walked here, since
// Arrow's reader allocates whatever a damaged one claims. The slots are those of Arrow's
// Message.fbs and Schema.fbs.
func durationUnits(file *parquet.File) map[string]string {
	const (
		prefix                          = 8 // a marker and a length
		messageHeader, schemaFields     = 8, 6
		fieldName, fieldKind, fieldType = 4, 8, 10
		duration, durationUnit          = 18, 4
	)
	text, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(message) <= prefix || binary.LittleEndian.Uint32(message) != 0xffffffff {
		return nil
	}
	follow := func(t flatbuffers.Table, at flatbuffers.UOffsetT) flatbuffers.Table {
		return flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)}
	}
	slot := func(t flatbuffers.Table, s flatbuffers.VOffsetT) flatbuffers.UOffsetT {
		return flatbuffers.UOffsetT(t.Offset(s))
	}
	root := follow(flatbuffers.Table{Bytes: message[prefix:]}, 0)
	schema := follow(root, root.Pos+slot(root, messageHeader))
	fields := slot(schema, schemaFields)
	units := map[string]string{}
	for i := range min(schema.VectorLen(fields), len(file.Root().Columns())) {
		if field := follow(schema, schema.Vector(fields)+4*flatbuffers.UOffsetT(i)); field.GetByteSlot(fieldKind, 0) == duration {
			kind := follow(field, field.Pos+slot(field, fieldType))
			units[string(field.ByteVector(field.Pos+slot(field, fieldName)))] = []string{"s", "ms", "us", "ns"}[kind.GetInt16Slot(durationUnit, 1)]
		}
	}
	return units
}
