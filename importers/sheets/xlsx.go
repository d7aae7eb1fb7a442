package sheets

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/internal/xmlscan"
)

// maxPartSize is the most that the parts which describe a workbook may unpack to.
const maxPartSize = 256 << 20

// An xlsx is an Office Open XML workbook.
//
// Excelize reads its sheet list and styles, but not its cells: the row iterator
// there takes damaged XML for the end of the sheet, and does not tell a number
// or a date from text.
type xlsx struct {
	numbers
	tabs   []tab
	parts  []*zip.File
	shared []string
	// row has the cells of the latest row, in rowText, and buffer the latest value.
	row             [][]byte
	rowText, buffer []byte
}

// NewXLSXReader returns a reader of an .xlsx workbook. The caller limits what it may unpack to.
func NewXLSXReader(content *io.SectionReader, f *format.Format) (*Reader, error) {
	book, err := openXLSX(content, decimalMark(f.Layout))
	if errors.Is(err, errOtherDocument) {
		return nil, err
	} else if err != nil {
		return nil, damaged(err)
	}
	return newReader(book, f)
}

var errOtherDocument = errors.New("it is an Office document, but not a workbook")

func damaged(err error) error { return fmt.Errorf("the workbook is cut off or damaged: %w", err) }

func openXLSX(content *io.SectionReader, mark byte) (*xlsx, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	parts := map[string]*zip.File{}
	for _, part := range archive.File {
		parts[partName("/", part.Name)] = part
	}
	main, err := relations(parts, "/")
	if err != nil {
		return nil, err
	}
	workbook := main["officeDocument"]
	if workbook == nil {
		return nil, errors.New("its list of sheets is missing")
	}
	if strings.HasPrefix(workbook.Name, "word/") || strings.HasPrefix(workbook.Name, "ppt/") {
		return nil, errOtherDocument
	}
	related, err := relations(parts, "/"+workbook.Name)
	if err != nil {
		return nil, err
	}
	x := &xlsx{numbers: numbers{mark: mark}}
	if err := x.describe(workbook, related); err != nil {
		return nil, err
	}
	if part := related["sharedStrings"]; part != nil {
		err = scanPart(part, func(s *xmlscan.Scanner) {
			for s.Child() {
				x.buffer = appendRichText(x.buffer[:0], s)
				x.shared = append(x.shared, string(x.buffer))
			}
		})
	}
	return x, err
}

// partName resolves the name of a part in a folder. Letter case does not count.
func partName(folder, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); path.IsAbs(name) {
		folder = "/"
	}
	return strings.ToLower(path.Join(folder, name))
}

// relations returns the parts that one refers to, each by its id and by the last word of its type.
func relations(parts map[string]*zip.File, from string) (map[string]*zip.File, error) {
	folder, name := path.Split(from)
	list, related := parts[partName(folder, "_rels/"+name+".rels")], map[string]*zip.File{}
	if list == nil {
		return nil, errors.New("it has no list of its sheets, so it may be another kind of document")
	}
	return related, scanPart(list, func(s *xmlscan.Scanner) {
		for ; s.Child(); s.Skip() {
			part, kind := parts[partName(folder, string(s.Value("Target")))], path.Base(string(s.Value("Type")))
			if part == nil && (kind == "worksheet" || kind == "sharedStrings" || kind == "styles") {
				s.Failf("%s is missing", s.Value("Target"))
			}
			related[string(s.Value("Id"))], related[kind] = part, part
		}
	})
}

// scanPart calls read on the root element of a part, and then checks the rest.
func scanPart(part *zip.File, read func(*xmlscan.Scanner)) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if part.UncompressedSize64 > 4*aheadSize {
		content = readAhead(content)
		defer content.Close()
	}
	s, err := xmlscan.New(content, nil)
	if err == nil {
		read(s)
		err = s.End()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", part.Name, err)
	}
	return nil
}

// describe reads the sheet list and the styles. Excelize gets only those parts, since it unpacks all that it is given.
func (x *xlsx) describe(workbook *zip.File, related map[string]*zip.File) error {
	var slim bytes.Buffer
	w := zip.NewWriter(&slim)
	for name, part := range map[string]*zip.File{"xl/workbook.xml": workbook, "xl/styles.xml": related["styles"]} {
		if part == nil {
			continue
		}
		// Excelize does not look at checksums.
		if err := scanPart(part, (*xmlscan.Scanner).Skip); err != nil {
			return err
		}
		renamed := *part
		renamed.Name = name
		if err := w.Copy(&renamed); err != nil {
			return err
		}
	}
	const root = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="rId1" Type="` +
		excelize.SourceRelationshipOfficeDocument + `" Target="xl/workbook.xml"/></Relationships>`
	rels, err := w.Create("_rels/.rels")
	if err == nil {
		_, err = io.WriteString(rels, root)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	file, err := excelize.OpenReader(&slim, excelize.Options{UnzipSizeLimit: maxPartSize})
	if err != nil {
		return err
	}
	defer file.Close()
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return err
	}
	x.from1904 = properties.Date1904 != nil && *properties.Date1904
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		if related[sheet.ID] == nil {
			return fmt.Errorf("the sheet %q is missing", sheet.Name)
		}
		x.tabs = append(x.tabs, tab{name: sheet.Name, hidden: sheet.State == "hidden" || sheet.State == "veryHidden"})
		x.parts = append(x.parts, related[sheet.ID])
	}
	x.readStyles(file)
	return nil
}

func (x *xlsx) readStyles(file *excelize.File) {
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return
	}
	codes := map[int]string{}
	if custom := file.Styles.NumFmts; custom != nil {
		for _, f := range custom.NumFmt {
			codes[f.NumFmtID] = f.FormatCode
		}
	}
	for _, xf := range file.Styles.CellXfs.Xf {
		id := 0
		if xf.NumFmtID != nil {
			id = *xf.NumFmtID
		}
		x.styles = append(x.styles, styleOf(id, codes[id]))
	}
}

func (x *xlsx) sheets() []tab { return x.tabs }
