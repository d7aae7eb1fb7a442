package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	layout "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A page may always unpack to smallPage bytes, and past that to mostRatio times its size, which no codec but Brotli can exceed.
const (
	smallPage = 64 << 20
	mostRatio = 40_000
)

// checkPages looks for damage that would make the library run out of memory, from which
// there is no recovering. It allocates whatever a page's header says, and keeps doubling
// its buffer for an LZ4 block that does not unpack.
func checkPages(file *io.SectionReader, meta *layout.ColumnMetaData, rows int64) error {
	start := meta.DataPageOffset
	if meta.DictionaryPageOffset != 0 {
		start = meta.DictionaryPageOffset
	}
	end := start + min(meta.TotalCompressedSize, file.Size()-start)
	var packed, unpacked []byte
	for start < end && rows > 0 {
		header, read, err := readHeader(io.NewSectionReader(file, start, end-start))
		if err != nil {
			return err
		}
		size, fullSize := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
		start += int64(read) + size
		values, levels, isPacked := int64(header.DataPageHeader.V.NumValues), int64(0), true
		if v2 := header.DataPageHeaderV2.V; header.Type == layout.DataPageV2 {
			values, levels = int64(v2.NumValues), int64(v2.RepetitionLevelsByteLength)+int64(v2.DefinitionLevelsByteLength)
			isPacked = !v2.IsCompressed.Valid || v2.IsCompressed.V
		}
		if rows -= values; size < 0 || start > end || values < 0 || rows < 0 || levels < 0 || levels > size ||
			fullSize < 0 || fullSize > max(smallPage, mostRatio*size) || int64(header.DictionaryPageHeader.V.NumValues) > 8*fullSize+1 {
			return errors.New("a page has sizes that cannot be")
		}
		if meta.Codec == layout.Lz4Raw && isPacked {
			packed, unpacked = slices.Grow(packed[:0], int(size))[:size], slices.Grow(unpacked[:0], int(fullSize))[:fullSize]
			if _, err = io.ReadFull(io.NewSectionReader(file, start-size, size), packed); err == nil {
				_, err = lz4.UncompressBlock(packed[levels:], unpacked)
			}
			if err != nil {
				return fmt.Errorf("a page does not unpack: %w", err)
			}
		}
	}
	return nil
}

// readHeader returns the page header at the start of some pages, and its size. It decodes
// from memory, since from a stream the library allocates any length that a field claims.
func readHeader(pages *io.SectionReader) (header layout.PageHeader, size int, err error) {
	const longest = 16 << 20 // its statistics may hold whole cells
	for window := int64(256); ; window *= 16 {
		start := make([]byte, min(window, pages.Size()))
		if n, err := pages.ReadAt(start, 0); n < len(start) {
			return header, 0, err
		}
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(start)
		header = layout.PageHeader{}
		if err = thrift.NewDecoder(reader).Decode(&header); err == nil || window >= min(pages.Size(), longest) {
			return header, reader.BytesRead(), err
		}
	}
}
