package sheets

import (
	"encoding/binary"
	"fmt"
	"iter"
	"unicode/utf16"
)

// The kinds of record that are read, under their names in Microsoft's [MS-XLS].
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000A
	recordDate1904   = 0x0022
	recordFilePass   = 0x002F
	recordContinue   = 0x003C
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00BD
	recordRString    = 0x00D6
	recordXF         = 0x00E0
	recordSST        = 0x00FC
	recordLabelSST   = 0x00FD
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRK         = 0x027E
	recordFormat     = 0x041E
	recordBOF        = 0x0809
)

// A record is read from its start. Reading past its end gives zeros and sets short.
type record struct {
	kind int
	data []byte
	// more has the data of the Continue records that follow.
	more  [][]byte
	short bool
}

// records yields those from the BOF at an offset to its EOF, without the ones of the charts in between.
func records(stream []byte, offset int) iter.Seq2[*record, error] {
	cut := func(at int) (kind int, data []byte, ok bool) {
		if at < 0 || at+4 > len(stream) {
			return 0, nil, false
		}
		end := at + 4 + int(binary.LittleEndian.Uint16(stream[at+2:]))
		return int(binary.LittleEndian.Uint16(stream[at:])), stream[at+4 : min(end, len(stream))], end <= len(stream)
	}
	return func(yield func(*record, error) bool) {
		var r record
		for at, depth := offset, 0; at == offset || depth > 0; {
			start := at
			kind, data, ok := cut(at)
			if !ok || depth == 0 && kind != recordBOF {
				yield(nil, fmt.Errorf("no whole record is at byte %d", at))
				return
			}
			r, at = record{kind: kind, data: data}, at+4+len(data)
			for kind, data, ok = cut(at); ok && kind == recordContinue; kind, data, ok = cut(at) {
				r.more, at = append(r.more, data), at+4+len(data)
			}
			switch r.kind {
			case recordBOF:
				depth++
			case recordEOF:
				depth--
				continue
			}
			if depth == 1 && !yield(&r, nil) {
				return
			} else if r.short {
				yield(nil, fmt.Errorf("the record at byte %d is too short", start))
				return
			}
		}
	}
}

// advance moves to the next Continue record if this one is used up, and reports whether it did.
func (r *record) advance() bool {
	if len(r.data) > 0 || len(r.more) == 0 {
		return false
	}
	r.data, r.more = r.more[0], r.more[1:]
	return true
}

// take returns a field, which is never split between records.
func (r *record) take(n int) (field []byte) {
	if r.advance(); len(r.data) < n {
		r.data, r.more, r.short = nil, nil, true
		return make([]byte, n)
	}
	field, r.data = r.data[:n], r.data[n:]
	return field
}

func (r *record) skip(n int) {
	for n > 0 && !r.short {
		r.advance()
		n -= len(r.take(max(min(n, len(r.data)), 1)))
	}
}

func (r *record) uint8() int     { return int(r.take(1)[0]) }
func (r *record) uint16() int    { return int(binary.LittleEndian.Uint16(r.take(2))) }
func (r *record) uint32() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

// text reads a string of so many characters. Each Continue record that it runs into says again how wide they are.
func (r *record) text(length int) string {
	const wide, hasPhonetics, hasRuns = 1, 4, 8
	flags, extra := r.uint8(), 0
	if flags&hasRuns != 0 {
		extra = 4 * r.uint16()
	}
	if flags&hasPhonetics != 0 {
		extra += int(r.uint32())
	}
	units := make([]uint16, 0, length)
	for len(units) < length && !r.short {
		if r.advance() {
			flags = r.uint8()
		} else if flags&wide != 0 {
			units = append(units, uint16(r.uint16()))
		} else {
			units = append(units, uint16(r.uint8()))
		}
	}
	r.skip(extra)
	return string(utf16.Decode(units))
}
