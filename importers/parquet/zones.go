package parquet

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"
)

// setZones gives each column its time zone. Parquet has instants only, and
// writers such as pandas and Polars keep the zone in an Arrow schema beside them.
func (r *Reader) setZones(file *parquet.File) (err error) {
	types := map[string]*arrow.TimestampType{}
	if text, ok := file.Lookup("ARROW:schema"); ok {
		// A schema that cannot be read may only have a type that is new to the library.
		if stream, err := ipc.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))); err == nil {
			addTimestamps(types, "", stream.Schema().Fields())
		}
	}
	for _, c := range r.columns {
		if c.zone = time.UTC; types[c.name] != nil {
			if c.zone, err = types[c.name].GetZone(); err != nil {
				return fmt.Errorf("column %s has the time zone %q, which is not known here", c.name, types[c.name].TimeZone)
			}
		}
	}
	return nil
}

func addTimestamps(types map[string]*arrow.TimestampType, prefix string, fields []arrow.Field) {
	for _, field := range fields {
		if dictionary, ok := field.Type.(*arrow.DictionaryType); ok {
			field.Type = dictionary.ValueType
		}
		switch t := field.Type.(type) {
		case *arrow.TimestampType:
			types[prefix+field.Name] = t
		case *arrow.StructType:
			addTimestamps(types, prefix+field.Name+".", t.Fields())
		}
	}
}
