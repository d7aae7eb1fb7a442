package inbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/editgo/edit-go/edit"
)

// An Outcome is what became of a file, and the name of the folder that it went to.
type Outcome string

// The outcomes.
const (
	Accepted Outcome = "accepted"
	Rejected Outcome = "rejected" // its data failed the rules
	Failed   Outcome = "failed"   // it could not be validated
)

var outcomes = [...]Outcome{Accepted, Rejected, Failed}

// What the folder of a delivery holds. The file has a folder to itself, so it may have any name.
const (
	DataFolder  = "data"
	VerdictFile = "verdict.json"
	ESSFile     = "report.json"
	HTMLFile    = "report.html" // unless it Failed
	ReasonFile  = "reason.txt"  // if it Failed
)

// A Verdict is the content of VerdictFile.
type Verdict struct {
	// Version is that of this format.
	Version int `json:"version"`
	// ID is unique to one arrival of one file. IDs sort by the time of arrival.
	ID      string    `json:"id"`
	File    string    `json:"file"`
	SHA256  string    `json:"sha256,omitempty"`
	Time    time.Time `json:"time"`
	Outcome Outcome   `json:"outcome"`
	// Status is set unless it Failed, and Reason if it did.
	Status edit.Status `json:"status,omitempty"`
	Reason string      `json:"reason,omitempty"`
}

// Folder returns where the file and its reports are, within the inbox's folder.
func (v Verdict) Folder() string { return filepath.Join(string(v.Outcome), v.ID) }

// Verdicts returns those that an inbox's folder holds, oldest first. It may be in use.
func Verdicts(dir string) ([]Verdict, error) {
	verdicts, err := Latest(dir, math.MaxInt)
	slices.Reverse(verdicts)
	return verdicts, err
}

// Latest is like Verdicts, but reads only the newest n, and gives the newest first.
func Latest(dir string, n int) (verdicts []Verdict, err error) {
	var all []Verdict
	for _, outcome := range outcomes {
		ids, err := folders(filepath.Join(dir, string(outcome)))
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			all = append(all, Verdict{ID: id, Outcome: outcome})
		}
	}
	slices.SortFunc(all, func(a, b Verdict) int { return cmp.Compare(b.ID, a.ID) })
	for i := 0; i < len(all) && len(verdicts) < n; i++ {
		if v, err := readVerdict(filepath.Join(dir, all[i].Folder())); err == nil {
			verdicts = append(verdicts, v)
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errMisplaced) {
			return nil, err
		}
	}
	return verdicts, nil
}

// errMisplaced is met in a folder that somebody has copied or renamed.
var errMisplaced = errors.New("it is not this folder's verdict")

func readVerdict(folder string) (v Verdict, err error) {
	path := filepath.Join(folder, VerdictFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return v, err
	}
	if err := json.Unmarshal(text, &v); err != nil {
		return v, fmt.Errorf("%s: %w", path, err)
	}
	if v.ID != filepath.Base(folder) {
		return v, fmt.Errorf("%s: %w", path, errMisplaced)
	}
	if v.Version != stateVersion || !slices.Contains(outcomes[:], v.Outcome) {
		return v, fmt.Errorf("%s: it is not a verdict in version %d of the format", path, stateVersion)
	}
	return v, nil
}

func (v Verdict) write(folder string) error {
	return writeFile(filepath.Join(folder, VerdictFile), indented(v))
}

// writeFailure writes the reason, and an ESS report whose one validation has what the sender is told.
func (v Verdict) writeFailure(folder, told string) error {
	type object = map[string]any
	return cmp.Or(
		writeFile(filepath.Join(folder, ReasonFile), line(v.Reason)),
		writeFile(filepath.Join(folder, ESSFile), indented([]object{{
			"id": "1", "type": "validation", "value": "0",
			"event": object{"time": v.Time.Format(time.RFC3339), "actor": "edit"},
			"rule":  object{"language": "English", "expression": "the file can be validated", "severity": "error", "description": told},
			"data":  object{"source": []string{v.File}, "target": []string{}},
		}})))
}

func indented(value any) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
}

func line(value any) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := fmt.Fprintln(w, value)
		return err
	}
}
