package sdmx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/sdmx/internal/reply"
)

// An outline is all of an SDMX-JSON message but its series and observations.
type outline struct {
	structures []jsonStructure
	dataSets   []jsonDataSet
	errors     []jsonError
}

type jsonStructure struct {
	Dimensions jsonLevels `json:"dimensions"`
	Measures   jsonLevels `json:"measures"`
	Attributes jsonLevels `json:"attributes"`
}

type jsonLevels struct {
	DataSet     []jsonComponent `json:"dataSet,case:ignore"`
	Group       []jsonComponent `json:"dimensionGroup"`
	Series      []jsonComponent `json:"series"`
	Observation []jsonComponent `json:"observation"`
}

type jsonComponent struct {
	ID          string   `json:"id"`
	KeyPosition *int     `json:"keyPosition"`
	Default     jsonText `json:"default"`
	// Values is nil if the message gives the values themselves, and not positions in it.
	Values []jsonValue `json:"values"`

	column int
}

type jsonValue struct {
	ID     jsonText `json:"id"`
	Value  jsonText `json:"value"`
	Values jsonText `json:"values"`
	Name   jsonText `json:"name"`
}

// text returns the code or the value. SDMX-JSON 1 has an uncoded value as a name.
func (v *jsonValue) text() jsonText { return cmp.Or(v.ID, v.Value, v.Values, v.Name) }

// A jsonText is any value as a cell has it.
type jsonText string

// UnmarshalJSON keeps the digits of a number, joins several values, and prefers English among languages.
func (t *jsonText) UnmarshalJSON(data []byte) (err error) {
	switch jsontext.Value(data).Kind() {
	case 'n':
	case '"':
		return json.Unmarshal(data, (*string)(t))
	case '[':
		var values []jsonText
		err = json.Unmarshal(data, &values)
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = string(v)
		}
		*t = jsonText(strings.Join(texts, valueSeparator))
	case '{':
		var byLanguage map[string]jsonText
		if err = json.Unmarshal(data, &byLanguage); len(byLanguage) > 0 {
			*t = cmp.Or(byLanguage["en"], byLanguage[slices.Min(slices.Collect(maps.Keys(byLanguage)))])
		}
	default:
		*t = jsonText(data)
	}
	return err
}

type jsonDataSet struct {
	structure  int
	action     string
	attributes jsontext.Value
	groups     jsontext.Value
}

type jsonError struct {
	Code   int      `json:"code"`
	Title  jsonText `json:"title"`
	Detail jsonText `json:"detail"`
}

// members calls read for each member of the next value, an object or null. It must read the member's value.
func members(d *jsontext.Decoder, read func(name []byte) error) error {
	var name []byte
	return within(d, '{', "an object", func() error {
		quoted, err := d.ReadValue()
		if err == nil {
			name, err = jsontext.AppendUnquote(name[:0], quoted)
		}
		if err != nil {
			return err
		}
		return read(name)
	})
}

// elements is like members, for an array.
func elements(d *jsontext.Decoder, read func() error) error { return within(d, '[', "an array", read) }

func within(d *jsontext.Decoder, opening jsontext.Kind, what string, read func() error) error {
	token, err := d.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != opening {
		return errors.New(what + " belongs here")
	}
	for kind := d.PeekKind(); kind != '}' && kind != ']'; kind = d.PeekKind() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = d.ReadToken()
	return err
}

// message calls read for each member of a message, or of its "data" from SDMX-JSON 1.0 on.
func message(d *jsontext.Decoder, read func(name []byte) error) error {
	err := members(d, func(name []byte) error {
		if string(name) == "data" {
			return members(d, read)
		}
		return read(name)
	})
	if err == nil {
		if _, err = d.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		}
		err = errors.New("more follows the end of the message")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut off")
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = importers.JSONMistake(syntax.Err)
	}
	return fmt.Errorf("at byte %d (%.200s): %w", d.InputOffset(), d.StackPointer(), err)
}

func readOutline(r io.Reader) (*outline, error) {
	o, d := &outline{}, importers.NewJSONDecoder(r)
	err := message(d, func(name []byte) error {
		switch string(name) {
		case "structure":
			o.structures = make([]jsonStructure, 1)
			return json.UnmarshalDecode(d, &o.structures[0])
		case "structures":
			return json.UnmarshalDecode(d, &o.structures)
		case "errors":
			return json.UnmarshalDecode(d, &o.errors)
		case "dataSets":
			return elements(d, func() error { return o.readDataSet(d) })
		}
		return d.SkipValue()
	})
	if err != nil {
		return nil, err
	}
	for _, e := range o.errors {
		if o.dataSets == nil || reply.IsFailure(e.Code) {
			return nil, fmt.Errorf("it is a service's error reply: %s", strings.TrimSuffix(fmt.Sprintf("code %d; %s; %s", e.Code, e.Title, e.Detail), "; "))
		}
	}
	if o.dataSets == nil {
		return nil, errors.New("the message has no data set")
	}
	return o, nil
}

func (o *outline) readDataSet(d *jsontext.Decoder) error {
	o.dataSets = append(o.dataSets, jsonDataSet{})
	set := &o.dataSets[len(o.dataSets)-1]
	return members(d, func(name []byte) error {
		switch string(name) {
		case "structure":
			return json.UnmarshalDecode(d, &set.structure)
		case "action":
			return json.UnmarshalDecode(d, &set.action)
		case "attributes":
			return json.UnmarshalDecode(d, &set.attributes)
		case "dimensionGroupAttributes":
			value, err := d.ReadValue()
			set.groups = bytes.Clone(value)
			return err
		}
		return d.SkipValue()
	})
}
