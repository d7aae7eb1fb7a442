package inbox

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Name is what the name of a file says under EDAMIS's dataset naming convention.
// Its texts are in capitals.
type Name struct {
	// Dataset is DOMAIN_STRUCTURE_PERIODICITY.
	Dataset string
	// Country is the sender, such as EL.
	Country string
	// Year and Period have four digits. Period is 0000 for a whole year.
	Year, Period string
	// Version counts deliveries from 1. It is 0 if the name has none.
	Version int
	// Format is all that follows the first dot, such as CSV or SDMX.XML.
	Format string
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits   = "0123456789"
)

// A nameField is one of the parts that underscores separate.
type nameField struct {
	name, wanted, characters string
	least, most              int
}

var (
	countryField = nameField{"country", "2 letters", capitals, 2, 2}
	versionField = nameField{"version", "4 digits", digits, 4, 4}
	nameFields   = [...]nameField{
		{"domain", "1 to 8 letters or digits", capitals + digits, 1, 8},
		{"structure", "1 to 7 letters or digits", capitals + digits, 1, 7},
		{"periodicity", "1 or 2 letters or digits", capitals + digits, 1, 2},
		countryField,
		{"year", "4 digits", digits, 4, 4},
		{"period", "4 digits", digits, 4, 4},
	}
)

func (f nameField) check(text string) error {
	if len(text) < f.least || len(text) > f.most || strings.Trim(text, f.characters) != "" {
		return fmt.Errorf("the %s is %q, not %s", f.name, text, f.wanted)
	}
	return nil
}

// ParseName reads a file's name, such as BOP_FDI_A_FR_2009_0000_V0002.GES, in any letter case.
func ParseName(file string) (Name, error) {
	const notEDAMIS = "the name is not DOMAIN_STRUCTURE_PERIODICITY_COUNTRY_YEAR_PERIOD"
	stem, format, _ := strings.Cut(strings.ToUpper(file), ".")
	parts := strings.Split(stem, "_")
	if len(parts) < len(nameFields) {
		return Name{}, fmt.Errorf("%s: it has %d of these %d parts", notEDAMIS, len(parts), len(nameFields))
	}
	for i, field := range nameFields {
		if err := field.check(parts[i]); err != nil {
			return Name{}, fmt.Errorf("%s: %w", notEDAMIS, err)
		}
	}
	n := Name{Dataset: strings.Join(parts[:3], "_"), Country: parts[3], Year: parts[4], Period: parts[5], Format: format}
	if rest := parts[len(nameFields):]; len(rest) > 0 {
		if number, ok := strings.CutPrefix(rest[0], "V"); ok && versionField.check(number) == nil {
			n.Version, _ = strconv.Atoi(number)
		}
	}
	return n, nil
}

// Expand fills in {DATASET}, {COUNTRY}, {YEAR}, {PERIOD} and {VERSION} in a text.
func (n Name) Expand(text string) string {
	return strings.NewReplacer("{DATASET}", n.Dataset, "{COUNTRY}", n.Country, "{YEAR}", n.Year,
		"{PERIOD}", n.Period, "{VERSION}", strconv.Itoa(n.Version)).Replace(text)
}

// A Pattern selects files by their names, in any letter case.
type Pattern struct {
	// Dataset is a dataset's id, in which * stands for any characters and ? for one.
	Dataset string
	// Countries and Formats, unless empty, list the only ones that match.
	Countries, Formats []string
}

// Matches reports whether p selects a name.
func (p Pattern) Matches(n Name) bool {
	matches, _ := path.Match(strings.ToUpper(p.Dataset), n.Dataset)
	return matches && (len(p.Countries) == 0 || containsFold(p.Countries, n.Country)) &&
		(len(p.Formats) == 0 || containsFold(p.Formats, n.Format))
}

// Check returns the mistake, if any, that would keep p from matching.
func (p Pattern) Check() error {
	if strings.Trim(strings.ToUpper(p.Dataset), capitals+digits+"_*?") != "" ||
		strings.Count(p.Dataset, "_") > 2 || strings.Count(p.Dataset, "_") < 2 && !strings.Contains(p.Dataset, "*") {
		return fmt.Errorf("the dataset is %q, not an id such as BOP_FDI_A or a pattern such as BOP_*", p.Dataset)
	}
	for _, country := range p.Countries {
		if err := countryField.check(strings.ToUpper(country)); err != nil {
			return err
		}
	}
	for _, format := range p.Formats {
		if strings.HasPrefix(format, ".") || strings.Contains(format, "*") {
			return fmt.Errorf("a format is what follows the first dot, such as csv, not %q", format)
		}
	}
	return nil
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, text) })
}
