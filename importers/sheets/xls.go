package sheets

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/editgo/edit-go/format"
)

// An xls is a workbook in BIFF8, the binary format of Excel 97 to 2003. It is held in memory.
type xls struct {
	numbers
	stream []byte
	tabs   []tab
	// offsets has where each sheet starts in the stream.
	offsets []int
	shared  []string
}

var errLocked = errors.New("the workbook is locked with a password; save it without one")

// NewXLSReader returns a reader of an .xls workbook.
func NewXLSReader(content *io.SectionReader, f *format.Format) (*Reader, error) {
	book, err := openXLS(content, decimalMark(f.Layout))
	if err != nil {
		return nil, err
	}
	return newReader(book, f)
}

func openXLS(content *io.SectionReader, mark byte) (*xls, error) {
	container, err := mscfb.New(content)
	if err != nil {
		return nil, damaged(err)
	}
	err = errOtherDocument
	for _, entry := range container.File {
		switch name := strings.ToLower(entry.Name); {
		case len(entry.Path) > 0: // it belongs to an embedded object
		case name == "encryptedpackage":
			err = errLocked
		case name == "book":
			err = errOld
		case name == "workbook" && (entry.Size < 0 || entry.Size > content.Size()):
			return nil, damaged(io.ErrUnexpectedEOF)
		case name == "workbook":
			x := &xls{numbers: numbers{mark: mark}, stream: make([]byte, entry.Size)}
			if _, err := io.ReadFull(entry, x.stream); err != nil {
				return nil, damaged(errors.New(err.Error())) // an io.EOF is not the end of the rows
			}
			return x, x.readGlobals()
		}
	}
	return nil, err
}

var errOld = errors.New("the workbook is from Excel 95 or earlier; save it as .xlsx")

func (x *xls) readGlobals() error {
	const biff8, worksheet = 0x0600, 0
	codes, formats := map[int]string{}, []int{}
	for r, err := range records(x.stream, 0) {
		if err != nil {
			return damaged(err)
		}
		switch r.kind {
		case recordBOF:
			if r.uint16() != biff8 {
				return errOld
			}
		case recordFilePass:
			return errLocked
		case recordDate1904:
			x.from1904 = r.uint16() == 1
		case recordFormat:
			id := r.uint16()
			codes[id] = r.text(r.uint16())
		case recordXF:
			r.skip(2)
			formats = append(formats, r.uint16())
		case recordBoundSheet:
			if offset, state, kind := int(r.uint32()), r.uint8()&3, r.uint8(); kind == worksheet {
				x.offsets, x.tabs = append(x.offsets, offset), append(x.tabs, tab{name: r.text(r.uint8()), hidden: state != 0})
			}
		case recordSST:
			r.skip(4)
			for n := r.uint32(); n > 0 && !r.short; n-- {
				x.shared = append(x.shared, r.text(r.uint16()))
			}
		}
	}
	for _, id := range formats {
		x.styles = append(x.styles, styleOf(id, codes[id]))
	}
	return nil
}

func (x *xls) sheets() []tab { return x.tabs }

func (x *xls) rows(sheet int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		x.fractions = false
		g := grid{xls: x}
		for r, err := range records(x.stream, x.offsets[sheet]) {
			if err == nil {
				err = g.add(r)
			}
			if err != nil {
				yield(nil, damaged(err))
				return
			}
		}
		if g.awaitsText {
			yield(nil, damaged(g.lacksText()))
			return
		}
		for _, row := range g.cells {
			if !yield(row, nil) {
				return
			}
		}
	}
}

// A grid gathers the cells of a sheet, which may come in any order.
type grid struct {
	*xls
	cells [][]string
	// row and column are those of the latest cell.
	row, column int
	// awaitsText is set if that cell is a formula whose result is in a String record still to come.
	awaitsText bool
}

func (g *grid) lacksText() error {
	return fmt.Errorf("the text that a formula in row %d gives is missing", g.row+1)
}

var errorValues = map[byte]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A"}

var cellRecords = []int{recordLabelSST, recordNumber, recordRK, recordMulRK, recordFormula, recordLabel, recordRString, recordBoolErr}

func (g *grid) add(r *record) error {
	isCell := slices.Contains(cellRecords, r.kind)
	switch {
	case g.awaitsText && r.kind == recordString:
		g.awaitsText = false
		return g.set(r.text(r.uint16()))
	case g.awaitsText && isCell:
		return g.lacksText()
	case r.kind == recordMulRK:
		for g.row, g.column = r.uint16(), r.uint16(); len(r.data) >= 6; g.column++ {
			style := r.uint16()
			if err := g.set(g.text(rk(r.uint32()), style)); err != nil {
				return err
			}
		}
	case isCell:
		g.row, g.column = r.uint16(), r.uint16()
		text, err := g.value(r, r.uint16())
		return errors.Join(err, g.set(text))
	}
	return nil
}

func (g *grid) value(r *record, style int) (string, error) {
	switch r.kind {
	case recordLabelSST:
		i := r.uint32()
		if int64(i) >= int64(len(g.shared)) {
			return "", fmt.Errorf("there is no shared string %d", i)
		}
		return g.shared[i], nil
	case recordLabel, recordRString:
		return r.text(r.uint16()), nil
	case recordRK:
		return g.text(rk(r.uint32()), style), nil
	case recordBoolErr:
		value := r.take(2)
		return booleanOrError(value[0], value[1] != 0), nil
	}
	const isText, isBoolean, isError = 0, 1, 2
	switch value := r.take(8); {
	case r.kind == recordNumber || value[6] != 0xFF || value[7] != 0xFF:
		return g.text(math.Float64frombits(binary.LittleEndian.Uint64(value)), style), nil
	case value[0] == isBoolean || value[0] == isError:
		return booleanOrError(value[2], value[0] == isError), nil
	case value[0] == isText:
		g.awaitsText = true
	}
	return "", nil
}

func booleanOrError(value byte, isError bool) string {
	if !isError {
		return boolean(value != 0)
	} else if text, ok := errorValues[value]; ok {
		return text
	}
	return "#ERROR!"
}

func (g *grid) set(text string) error {
	const maxColumns = 256
	if g.column >= maxColumns {
		return fmt.Errorf("row %d has a cell past the last column", g.row+1)
	}
	if text != "" {
		g.cells = append(g.cells, make([][]string, max(g.row+1-len(g.cells), 0))...)
		row := append(g.cells[g.row], make([]string, max(g.column+1-len(g.cells[g.row]), 0))...)
		row[g.column], g.cells[g.row] = text, row
	}
	return nil
}

// rk unpacks a number of 30 bits: a whole one or the top of a float, perhaps in hundredths.
func rk(bits uint32) float64 {
	value := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		value = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		value /= 100
	}
	return value
}
