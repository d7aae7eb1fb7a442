package fuzz

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"testing"
	"time"
	"unicode/utf16"

	pq "github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/importers/parquet"
	"github.com/editgo/edit-go/importers/sheets"
)

// patched returns data with some bytes set, each by three of patches. In a file
// that is full of offsets, that reaches further than bytes put in or taken out.
func patched(data, patches []byte) []byte {
	data = slices.Clone(data)
	for ; len(patches) >= 3 && len(data) > 0; patches = patches[3:] {
		data[int(binary.LittleEndian.Uint16(patches))%len(data)] = patches[2]
	}
	return data
}

func zipped(t testing.TB, parts []txtar.File) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range parts {
		if w, err := archive.CreateHeader(&zip.FileHeader{Name: part.Name}); err == nil {
			_, _ = w.Write(part.Data) // a folder takes no content
		}
	}
	require.NoError(t, archive.Close())
	return file.Bytes()
}

func workbookParts(t testing.TB) string {
	parts, err := os.ReadFile("testdata/workbook.txtar")
	require.NoError(t, err)
	return string(parts)
}

// An input is the parts of a workbook, as a txtar archive.
func FuzzXLSX(f *testing.F) {
	seed, open := workbookParts(f), seeking(sheets.NewXLSXReader)
	f.Add(seed, []byte{}, byte(0))
	words := vocabularyOf([]string{seed})
	f.Fuzz(func(t *testing.T, parts string, dice []byte, variant byte) {
		bounded(t)
		parts = words.reword(parts, dice)
		t.Log(parts)
		if err := open.read(t, zipped(t, txtar.Parse([]byte(parts)).Files), variant); parts == seed && variant == 0 {
			require.NoError(t, err)
		}
	})
}

func littleEndian(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

// biffStream is a workbook of one sheet, with a cell of each kind.
func biffStream() []byte {
	record := func(kind uint16, values ...any) []byte {
		data := littleEndian(values...)
		return littleEndian(kind, uint16(len(data)), data)
	}
	cell := func(kind, row, column, style uint16, values ...any) []byte {
		return record(kind, row, column, style, littleEndian(values...))
	}
	text := func(s string) []byte { return littleEndian(uint16(len(s)), byte(0), []byte(s)) }
	begin, end := record(0x809, uint16(0x600)), record(0x0A)
	globals := func(sheetAt int) []byte {
		return slices.Concat(begin, record(0x22, uint16(0)), record(0x41E, uint16(164), text("yyyy-mm")),
			record(0xE0, []uint16{0, 0}), record(0xE0, []uint16{0, 14}), record(0xE0, []uint16{0, 164}),
			record(0x85, uint32(sheetAt), []byte{0, 0, 1, 0, 'S'}),
			record(0xFC, []uint32{2, 2}, text("K"), uint16(2), []byte{0, 'N'}), record(0x3C, []byte{1, 0x44, 1}), end)
	}
	return slices.Concat(globals(len(globals(0))), begin,
		cell(0xFD, 0, 0, 0, uint32(0)), cell(0xFD, 0, 1, 0, uint32(1)), cell(0x204, 0, 2, 0, text("X")),
		cell(0x203, 1, 0, 1, 45000.0), cell(0xBD, 1, 1, 0, uint32(0x1EF), uint16(2), uint32(45000<<2|2), uint16(2)),
		cell(0x205, 2, 0, 0, []byte{1, 0}), cell(0x27E, 2, 1, 0, uint32(0x3FF00000)),
		cell(0x06, 2, 2, 0, uint64(0xFFFF)<<48), record(0x207, text("a")), end)
}

// compoundFile holds a stream as the entry Workbook: a header, a table of sectors, a directory and the stream.
func compoundFile(stream []byte) []byte {
	const sector, free, endOfChain, tableSector = 512, int32(-1), int32(-2), int32(-3)
	stream = append(slices.Clone(stream), make([]byte, 8*sector)...)[:8*sector]
	entry := func(name string, kind byte, child, start int32, size int) []byte {
		units := utf16.Encode([]rune(name))
		return littleEndian(units, make([]uint16, 32-len(units)), uint16(2*len(units)+2), kind, byte(1), free, free, child,
			make([]byte, 36), start, uint64(size))
	}
	return littleEndian([]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), make([]byte, 16), []uint16{0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0},
		[]int32{0, 1, 1, 0, 4096, endOfChain, 0, endOfChain, 0, 0}, slices.Repeat([]int32{free}, 108),
		[]int32{tableSector, endOfChain, 3, 4, 5, 6, 7, 8, 9, endOfChain}, slices.Repeat([]int32{free}, 118),
		entry("Root Entry", 5, 1, endOfChain, 0), entry("Workbook", 2, free, 2, len(stream)), make([]byte, 256), stream)
}

func FuzzXLS(f *testing.F) {
	seed, open := biffStream(), seeking(sheets.NewXLSReader)
	f.Add(seed, []byte{}, byte(0))
	f.Fuzz(func(t *testing.T, stream, patches []byte, variant byte) {
		bounded(t)
		const container = 3 * 512
		file := compoundFile(stream)
		copy(file, patched(file[:container], patches))
		if err := open.read(t, file, variant); bytes.Equal(stream, seed) && len(patches) == 0 && variant == 0 {
			require.NoError(t, err)
		}
	})
}

func parquetFiles(t testing.TB) (files [][]byte) {
	type row struct {
		K string  `parquet:"k,dict"`
		S *string `parquet:"s,optional"`
		N int64   `parquet:"n,delta"`
		X float64 `parquet:"x"`
		M int64   `parquet:"m,decimal(2:12)"`
		W [9]byte `parquet:"w,decimal(3:20)"`
		D int32   `parquet:"d,date"`
		T time.Time
		G struct{ B bool }
		L []int32
	}
	text := "é"
	for _, option := range []pq.WriterOption{pq.DataPageVersion(1), pq.DataPageVersion(2), pq.Compression(&pq.Snappy), pq.Compression(&pq.Lz4Raw), pq.Compression(&pq.Zstd)} {
		var file bytes.Buffer
		rows := []row{{K: "a", S: &text, N: -7, X: 1.5, M: 1234, D: 19000, T: time.Unix(1e9, 0), L: []int32{1}}, {K: "b", T: time.Unix(0, 0)}}
		require.NoError(t, pq.Write(&file, rows, option))
		files = append(files, withoutChecksums(file.Bytes()))
	}
	return files
}

// withoutChecksums zeroes those of the pages, which most writers leave out and which would hide damage.
// A page's header starts with four fields of 32 bits: its type, two sizes and the checksum.
func withoutChecksums(file []byte) []byte {
	const nextField = 0x15
	for start := range file {
		at, fields, size := start, 0, 0
		for ; fields < 4 && at < len(file) && file[at] == nextField; fields++ {
			_, size = binary.Uvarint(file[at+1:])
			at += 1 + max(size, 0)
		}
		if fields == 4 && size >= 4 {
			copy(file[at-size:], append(bytes.Repeat([]byte{0x80}, size-1), 0))
		}
	}
	return file
}

// A block that does not unpack would have the library double its buffer until the process dies.
func TestDamagedLZ4Page(t *testing.T) {
	bounded(t)
	var file bytes.Buffer
	type row struct {
		K string `parquet:"K,plain"`
	}
	require.NoError(t, pq.Write(&file, []row{{"landmark"}}, pq.Compression(&pq.Lz4Raw), pq.DataPageVersion(1)))
	data := withoutChecksums(file.Bytes())
	data[bytes.Index(data, []byte("\x08\x00\x00\x00landmark"))-1] = 0xe0 // the block now claims 14 of its 12 bytes
	require.ErrorContains(t, seeking(parquet.NewReader).read(t, data, 0), "a page does not unpack")
}

// A page's header may claim a field of gigabytes, or a page of that size.
func TestParquetPageHeaderWithHugeSizes(t *testing.T) {
	const firstPage = len("PAR1")
	huge := binary.AppendUvarint(nil, 1<<31-2)
	for _, header := range [][]byte{
		slices.Concat([]byte("\x15\x00\x15\x02\x15\x02\x2c\x15\x02\x15\x00\x15\x06\x15\x06\x1c\x18"), huge),
		slices.Concat([]byte("\x15\x00\x15\x02\x15"), huge, []byte{0}),
	} {
		bounded(t)
		file := parquetFiles(t)[0]
		copy(file[firstPage:], header)
		require.ErrorContains(t, seeking(parquet.NewReader).read(t, file, 0), "damaged")
	}
}

func FuzzParquet(f *testing.F) {
	files, open := parquetFiles(f), seeking(parquet.NewReader)
	for i := range files {
		f.Add([]byte{}, byte(i))
	}
	f.Fuzz(func(t *testing.T, patches []byte, variant byte) {
		bounded(t)
		if err := open.read(t, patched(files[int(variant)%len(files)], patches[:min(len(patches), 9)]), 0); len(patches) == 0 {
			require.NoError(t, err)
		}
	})
}
