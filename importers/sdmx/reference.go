package sdmx

import (
	"fmt"
	"strings"
)

// A Reference names an artefact. With no Version, it is the latest.
type Reference struct{ Agency, ID, Version string }

// ParseReference reads AGENCY:ID(VERSION) or AGENCY:ID.
func ParseReference(text string) (r Reference, err error) {
	r.Agency, r.ID, _ = strings.Cut(text, ":")
	r.ID, r.Version, _ = strings.Cut(strings.TrimSuffix(r.ID, ")"), "(")
	const idCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_@$-"
	isID := func(id, more string) bool {
		return id != "" && id[0] != '.' && strings.Trim(id, idCharacters+more) == ""
	}
	if !isID(r.Agency, ".") || !isID(r.ID, "") || r.Version != "" && !isID(r.Version, ".+~") || r.String() != text {
		return r, fmt.Errorf("%q is not of the form AGENCY:ID(VERSION), as in ECB:EXR(1.0)", text)
	}
	return r, nil
}

func (r Reference) String() string {
	if r.Version == "" {
		return r.Agency + ":" + r.ID
	}
	return r.Agency + ":" + r.ID + "(" + r.Version + ")"
}
