package store

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"unicode/utf8"
)

// Strings builds the vectors of a column of strings. Each distinct one is kept once.
type Strings struct {
	// Longest is the most characters of any string so far, and LongestBytes the most bytes.
	Longest, LongestBytes int

	tags []int32
	text []byte
	ends []int32
	// slots is a hash table of the dictionary. A built-in map would take half the time of loading.
	slots []slot
}

type slot struct {
	key uint64
	tag int32
}

var seed = maphash.MakeSeed()

// Reset starts a vector of so many nulls.
func (s *Strings) Reset(rows int) {
	s.tags, s.text, s.ends = resize(s.tags, rows), s.text[:0], s.ends[:0]
	if s.slots == nil {
		s.slots = make([]slot, 64)
	}
	clear(s.tags)
	clear(s.slots)
}

// Set sets a row.
func (s *Strings) Set(row int, text []byte) {
	// A short string is its own key, with its length.
	var key uint64
	switch n := len(text); {
	case n < 8 && cap(text) >= 8:
		key = binary.LittleEndian.Uint64(text[:8])&(1<<(8*n)-1) | uint64(n)<<56
	case n < 8:
		var padded [8]byte
		copy(padded[:], text)
		key = binary.LittleEndian.Uint64(padded[:]) | uint64(n)<<56
	default:
		key = maphash.Bytes(seed, text) | 1<<63
	}
	for i := s.home(key); ; i = (i + 1) & (len(s.slots) - 1) {
		slot := &s.slots[i]
		if slot.key == key && slot.tag != 0 && (len(text) < 8 || bytes.Equal(text, Dictionary{s.text, s.ends}.At(int(slot.tag)))) {
			s.tags[row] = slot.tag
			return
		}
		if slot.tag == 0 {
			s.tags[row] = s.add(slot, key, text)
			return
		}
	}
}

// Size returns how many bytes the distinct strings of the vector have.
func (s *Strings) Size() int { return len(s.text) }

// Repeat is as for Numbers.
func (s *Strings) Repeat(sources []int32) { repeat(s.tags, sources) }

func (s *Strings) home(key uint64) int { return int(key*0x9e3779b97f4a7c15>>40) & (len(s.slots) - 1) }

func (s *Strings) add(free *slot, key uint64, text []byte) (tag int32) {
	if len(text) > s.Longest {
		s.Longest, s.LongestBytes = max(s.Longest, utf8.RuneCount(text)), max(s.LongestBytes, len(text))
	}
	s.text = append(s.text, text...)
	s.ends = append(s.ends, int32(len(s.text)))
	tag = int32(len(s.ends))
	*free = slot{key, tag}
	if old := s.slots; 4*len(s.ends) > len(old) {
		s.slots = make([]slot, 4*len(old))
		for _, entry := range old {
			if entry.tag != 0 {
				i := s.home(entry.key)
				for s.slots[i].tag != 0 {
					i = (i + 1) & (len(s.slots) - 1)
				}
				s.slots[i] = entry
			}
		}
	}
	return tag
}

// Vector returns what has been set.
func (s *Strings) Vector(space *Space) *Vector {
	if len(s.ends) == 0 {
		return nil
	}
	return &Vector{tags: pack(space, s.tags), entries: len(s.ends), ends: pack(space, s.ends), text: space.keep(bytes.Clone(s.text))}
}

// A Dictionary is the distinct strings of a vector.
type Dictionary struct {
	text []byte
	ends []int32
}

// Len returns how many strings there are.
func (d Dictionary) Len() int { return len(d.ends) }

// At returns the string with a tag, which counts from 1.
func (d Dictionary) At(tag int) []byte {
	if tag == 1 {
		return d.text[:d.ends[0]]
	}
	return d.text[d.ends[tag-2]:d.ends[tag-1]]
}
