package sheets

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func recordOf(kind int, data ...byte) []byte {
	head := binary.LittleEndian.AppendUint16(nil, uint16(kind))
	return append(binary.LittleEndian.AppendUint16(head, uint16(len(data))), data...)
}

// cellRecord is a cell of the first row.
func cellRecord(kind int, column byte, data ...byte) []byte {
	return recordOf(kind, append([]byte{0, 0, column, 0, 0, 0}, data...)...)
}

func streamOf(body ...[]byte) *xls {
	stream := slices.Concat(recordOf(recordBOF, 0, 6), slices.Concat(body...), recordOf(recordEOF))
	return &xls{numbers: numbers{mark: '.'}, stream: stream, offsets: []int{0}}
}

func firstRow(body ...[]byte) ([]string, error) {
	for row, err := range streamOf(body...).rows(0) {
		return row, err
	}
	return nil, nil
}

func TestCellRecords(t *testing.T) {
	const recordSharedFormula = 0x04BC
	textFormula := cellRecord(recordFormula, 5, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF)
	row, err := firstRow(
		// -5 as a whole number, 123 hundredths, and the float 1 as hundredths.
		cellRecord(recordMulRK, 0, 0xEE, 0xFF, 0xFF, 0xFF, 0, 0, 0xEF, 1, 0, 0, 0, 0, 1, 0, 0xF0, 0x3F, 2, 0),
		cellRecord(recordBoolErr, 3, 1, 0), cellRecord(recordBoolErr, 4, 0x2A, 1),
		textFormula, recordOf(recordSharedFormula), recordOf(recordString, 2, 0, 0, 'a'), recordOf(recordContinue, 1, 0x44, 0x01),
		cellRecord(recordFormula, 6, 3, 0, 0, 0, 0, 0, 0xFF, 0xFF), // the empty string
		cellRecord(recordFormula, 7, 2, 0, 7, 0, 0, 0, 0xFF, 0xFF),
		cellRecord(recordFormula, 8, 0, 0, 0, 0, 0, 0, 0xF8, 0x3F),
	)
	require.NoError(t, err)
	assert.Equal(t, []string{"-5", "1.23", "0.01", "TRUE", "#N/A", "ań", "", "#DIV/0!", "1.5"}, row)

	_, err = firstRow(textFormula)
	require.ErrorContains(t, err, "a formula in row 1")
	_, err = firstRow(textFormula, cellRecord(recordBoolErr, 6, 1, 0))
	require.ErrorContains(t, err, "a formula in row 1")
}

func TestGlobalRecords(t *testing.T) {
	x := streamOf(recordOf(recordDate1904, 1, 0), recordOf(recordBoundSheet, 0, 0, 0, 0, 1, 0, 1, 0, 'H'))
	require.NoError(t, x.readGlobals())
	assert.True(t, x.from1904)
	assert.Equal(t, []tab{{name: "H", hidden: true}}, x.tabs)
	require.ErrorIs(t, streamOf(recordOf(recordFilePass, 1, 0)).readGlobals(), errLocked)
}
