package parquet

import (
	"bufio"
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
	var buffer bufio.Reader
	var packed, unpacked []byte
	for start < end && rows > 0 {
		rest := io.NewSectionReader(file, start, end-start)
		buffer.Reset(rest)
		var header layout.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(&buffer)).Decode(&header); err != nil {
			return err
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		size, fullSize := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
		start += read - int64(buffer.Buffered()) + size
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
			_, err := io.ReadFull(&buffer, packed)
			if err == nil {
				_, err = lz4.UncompressBlock(packed[levels:], unpacked)
			}
			if err != nil {
				return fmt.Errorf("a page does not unpack: %w", err)
			}
		}
	}
	return nil
}
