package gesmes

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// A walker goes through the messages of a file, and checks that each is whole.
type walker struct {
	*scanner
	inInterchange bool
	// messages counts those of the file, and earlier those before this interchange.
	messages, earlier int
	// first is the number of the message's UNH, or 0 between messages.
	first        int
	hasStructure bool
	agency       string
	dataset      *dataset
	inAttributes bool
	// current is the segment, unless it holds data.
	current segment
}

// A dataset is what the segments before some data say of it.
type dataset struct {
	id, missing string
	deletes     bool
	punctuation
}

// next moves to the next segment in the body of a message, or returns io.EOF.
func (w *walker) next() error {
	for {
		if !w.inInterchange {
			if err := w.begin(); err != nil {
				return err
			}
		}
		err := w.scan()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("the file is cut off at segment %d: the UNZ that ends it is missing", w.number)
		}
		if w.current = nil; err == nil && w.atData() {
			return nil
		}
		if err == nil {
			w.current, err = w.segment()
		}
		if err == nil {
			err = w.note(w.current)
		}
		if err != nil {
			return w.fault(err)
		} else if w.first > 0 {
			return nil
		}
	}
}

func (w *walker) atData() bool { return w.dataset != nil && !w.inAttributes && w.is("ARR") }

func (w *walker) fault(err error) error { return faultAt(w.number, w.raw, err) }

func faultAt(number int, segment []byte, err error) error {
	return fmt.Errorf("segment %d, %.40q: %w", number, segment, err)
}

// note follows the segments that frame the content.
func (w *walker) note(g segment) error {
	tag, known := g.at(0, 0), false
	switch {
	case tag == "UNB" && !w.inInterchange:
		w.inInterchange, w.earlier = true, w.messages
		if w.charset, known = charsets[g.at(1, 0)]; !known && !w.decoded {
			return errors.New("this character set is not known; name the file's encoding in LAYOUT { ENCODING … }")
		}
	case !w.inInterchange:
		return errors.New("an interchange must start with UNB")
	case tag == "UNZ" && w.first == 0:
		w.inInterchange = false
		return cmp.Or(w.checkCharset(), counted(g, w.messages-w.earlier, "messages"))
	case tag == "UNH" && w.first == 0:
		if w.first, w.messages, w.hasStructure = w.number, w.messages+1, false; g.at(2, 0) != "GESMES" {
			return errors.New("this EDIFACT message is not GESMES")
		}
	case w.first == 0:
		return errors.New("it is outside any message")
	case tag == "UNH" || tag == "UNZ" || tag == "UNB":
		return errors.New("the message before it is cut off: its UNT is missing")
	case tag == "UNT":
		segments := w.number - w.first + 1
		if w.first, w.dataset = 0, nil; !w.hasStructure { // published structures have wrong counts
			return counted(g, segments, "segments")
		}
	default:
		return w.noteBody(tag, g)
	}
	return nil
}

func (w *walker) noteBody(tag string, g segment) error {
	switch tag {
	case "BGM":
		w.hasStructure = g.at(1, 0) == "73"
	case "NAD":
		if g.at(1, 0) == "Z02" {
			w.agency = g.at(2, 0)
		}
	case "DSI":
		w.dataset, w.inAttributes = &dataset{id: g.at(1, 0), missing: "-", punctuation: w.punctuation}, false
	case "STS", "GIS", "FNS", "REL", "ARR":
		if w.dataset == nil {
			return errors.New("it comes before any DSI names a dataset")
		}
		changed := *w.dataset // batches that are being read keep the old one
		switch w.dataset = &changed; {
		case tag == "STS":
			changed.deletes = g.at(2, 0) == "6"
		case tag == "FNS":
			w.inAttributes = true
		case tag == "GIS" && g.at(1, 0) == "1":
			changed.missing = cmp.Or(g.at(1, 3), changed.missing)
		case tag == "GIS" && g.at(1, 0) != "AR3":
			return errors.New("only the array layout AR3, that of GESMES/TS, can be read")
		}
	case "IDE", "CTA", "COM", "DTM", "CDV", "FTX", "VLI", "STC", "ASI", "SCD", "ATT":
	default:
		return errors.New("GESMES/TS has no such segment")
	}
	return nil
}

func counted(g segment, found int, what string) error {
	if stated, err := strconv.Atoi(g.at(1, 0)); err != nil || stated != found {
		return fmt.Errorf("it counts %s %s, and there are %d; some are lost, or the count is wrong", g.at(1, 0), what, found)
	}
	return nil
}
