package registry_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sdmx/registry"
)

// answer has two dataflows of one structure, of which F is constrained.
const answer = `<Structure><Structures>
<Dataflows>
  <Dataflow agencyID="T" id="F" version="1.0"><Structure><Ref agencyID="T" id="D"/></Structure></Dataflow>
  <Dataflow agencyID="T" id="G" version="1.0"><Structure><Ref agencyID="T" id="D"/></Structure></Dataflow>
</Dataflows>
<Codelists><Codelist agencyID="T" id="CL" version="2.0"><Code id="FR"><Name>France, whole</Name></Code></Codelist></Codelists>
<DataStructures><DataStructure agencyID="T" id="D" version="1.0"><DataStructureComponents><DimensionList>
  <Dimension id="GEO"><LocalRepresentation><Enumeration><Ref agencyID="T" id="CL" version="2.0"/></Enumeration></LocalRepresentation></Dimension>
</DimensionList></DataStructureComponents></DataStructure></DataStructures>
<Constraints><ContentConstraint agencyID="T" id="C" type="Allowed">
  <ConstraintAttachment><Dataflow><Ref agencyID="T" id="F"/></Dataflow></ConstraintAttachment>
  <CubeRegion><KeyValue id="GEO"><Value>FR</Value></KeyValue></CubeRegion>
</ContentConstraint></Constraints>
</Structures></Structure>`

// fetch returns the EDIT text and the code list that a service gives for a reference.
func fetch(t *testing.T, kind, reference string, timeout time.Duration, service http.HandlerFunc) (string, error) {
	t.Helper()
	server := httptest.NewServer(service)
	defer server.Close()
	r, err := sdmx.ParseReference(reference)
	require.NoError(t, err)
	client := registry.Client{URL: server.URL + "/rest?key=secret", Timeout: timeout, Pause: time.Millisecond}
	set, err := client.Fetch(t.Context(), kind, r)
	if err != nil {
		require.NotContains(t, err.Error(), "secret")
		return "", err
	}
	translation, err := set.EDIT("x")
	require.NoError(t, err)
	return translation.Text() + string(translation.Files["CL.csv"]), nil
}

// only answers one request, in one media type.
func only(uri, version string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch path, _, _ := strings.Cut(uri, "?"); {
		case r.URL.Path != path:
			http.NotFound(w, r)
		case r.RequestURI != uri:
			w.WriteHeader(http.StatusBadRequest)
		case r.Header.Get("Accept") != "application/vnd.sdmx.structure+xml;version="+version:
			w.WriteHeader(http.StatusNotAcceptable)
		default:
			_, _ = fmt.Fprint(w, answer)
		}
	}
}

func TestFetch(t *testing.T) {
	for _, c := range []struct{ reference, uri, version, has, lacks string }{
		{"T:F(1.0)", "/rest/dataflow/T/F/1.0?key=secret&references=all", "2.1", "RECORD C_GEO", "PROGRAM D"},
		{"T:G", "/rest/dataflow/T/G/latest?key=secret&references=descendants", "2.1", "PROGRAM D", "C_GEO"},
		{"T:D", "/rest/structure/datastructure/T/D/~?key=secret&references=all", "3.0.0", "RECORD GEO_code", "C_GEO"},
		{"T:CL(2.0)", "/rest/structure/codelist/T/CL/2.0?key=secret&references=none", "2.1", `FR,"France, whole",`, "PROGRAM"},
	} {
		text, err := fetch(t, "", c.reference, 0, only(c.uri, c.version))
		require.NoError(t, err)
		require.Contains(t, text, c.has)
		require.NotContains(t, text, c.lacks)
	}
}

// The specification's "all" brings the constraints of a dataflow, but not those of its structure.
func TestConstraintsThatNeedAskingFor(t *testing.T) {
	start, end := strings.Index(answer, "<Constraints>"), strings.Index(answer, "</Structures>")
	bare := answer[:start] + answer[end:]
	onStructure := strings.NewReplacer(`<Dataflow><Ref agencyID="T" id="F"/></Dataflow>`, `<DataStructure><Ref agencyID="T" id="D"/></DataStructure>`,
		`id="C"`, `id="S"`).Replace(answer)
	const flow, structure = "/rest/dataflow/T/F/latest ", "/rest/datastructure/T/D/1.0 "
	for _, c := range []struct {
		answers map[string]string
		want    []string
	}{
		{map[string]string{flow + "all": answer, structure + "contentconstraint": onStructure}, []string{"S_GEO", "C_GEO"}},
		{map[string]string{flow + "descendants": bare, flow + "contentconstraint": answer, structure + "contentconstraint": bare}, []string{"C_GEO"}},
		{map[string]string{flow + "descendants": bare}, []string{"constraints_unchecked"}},
	} {
		text, err := fetch(t, "dataflow", "T:F", 0, func(w http.ResponseWriter, r *http.Request) {
			body, ok := c.answers[r.URL.Path+" "+r.URL.Query().Get("references")]
			if !ok {
				w.WriteHeader(http.StatusBadRequest)
			}
			_, _ = fmt.Fprint(w, body)
		})
		require.NoError(t, err)
		require.Equal(t, c.want, regexp.MustCompile(`\b([CS]_GEO|constraints_unchecked)\b`).FindAllString(text, -1))
	}
}

func TestRetries(t *testing.T) {
	var requests atomic.Int32
	_, err := fetch(t, "dataflow", "T:F", 0, func(w http.ResponseWriter, _ *http.Request) {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Content-Length", "9999")
			_, _ = fmt.Fprint(w, answer[:50])
		default:
			_, _ = fmt.Fprint(w, answer)
		}
	})
	require.NoError(t, err)
	require.EqualValues(t, 4, requests.Load()) // the last is for the constraints of the structure
}

func TestTimeout(t *testing.T) {
	_, err := fetch(t, "", "T:F", 10*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	require.ErrorContains(t, err, "no whole answer came within 10ms (tried 4 times)")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		requests   int
	}{
		{404, `<Error><ErrorMessage code="100"><Text>No results</Text></ErrorMessage></Error>`, "404 Not Found: code 100; No results", 2},
		{204, "", "the registry has no T:F", 2},
		{401, "Sign in\x1b first", "401 Unauthorized: Sign in first", 1},
		{413, `<S:Fault><faultcode>413</faultcode><faultstring>EXTRACTION_TOO_BIG</faultstring></S:Fault>`, "EXTRACTION_TOO_BIG", 2},
		{500, "<html><p>down", "500 Internal Server Error (tried 4 times)", registry.Attempts},
		{200, "<html></html>", "<html> is neither an SDMX structure message", 1},
		{200, answer[:300], "the file is cut off", 1},
	} {
		var requests atomic.Int32
		_, err := fetch(t, "dataflow", "T:F", 0, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.WriteHeader(c.status)
			_, _ = fmt.Fprint(w, c.body)
		})
		require.ErrorContains(t, err, c.want)
		require.EqualValues(t, c.requests, requests.Load(), c.want)
	}
}
