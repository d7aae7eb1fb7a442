package postgres_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/servertest"
	_ "github.com/editgo/edit-go/edit/postgres"
)

// A database is a new one for a test, with a role of its name that may only read.
type database struct {
	*testing.T
	owner, reader url.URL
	conn          *pgx.Conn
}

func newDatabase(t *testing.T, setup string) *database {
	address := servertest.URL(t, "postgres")
	connect := func(address string) *pgx.Conn {
		conn, err := pgx.Connect(t.Context(), address)
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		return conn
	}
	name, admin := "t"+strings.ToLower(rand.Text()), connect(address)
	// In its collation, a comes before B.
	_, err := admin.Exec(t.Context(), "CREATE DATABASE "+name+" TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'de'")
	require.NoError(t, err)
	t.Cleanup(func() {
		_, _ = admin.Exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)")
		_, _ = admin.Exec(context.Background(), "DROP ROLE "+name)
	})
	owner, err := url.Parse(address)
	require.NoError(t, err)
	owner.Path = name
	db := &database{t, *owner, *owner, connect(owner.String())}
	db.reader.User = url.User(name)
	_, err = db.conn.Exec(t.Context(), setup+fmt.Sprintf(`; CREATE ROLE %s LOGIN IN ROLE pg_read_all_data;
		REVOKE TEMP ON DATABASE %[1]s FROM PUBLIC; ALTER ROLE %[1]s SET default_transaction_read_only = on`, name))
	require.NoError(t, err)
	return db
}

func (db *database) run(ctx context.Context, as url.URL, source edit.Source, inputs edit.Inputs) (*edit.Result, error) {
	engine, err := edit.Open(edit.Server(as.String()))
	require.NoError(db, err)
	db.Cleanup(func() { assert.NoError(db, engine.Close()) })
	prog, err := edit.Compile(source)
	require.NoError(db, err)
	res, err := engine.Run(ctx, prog, inputs)
	if err == nil {
		db.Cleanup(func() { assert.NoError(db, res.Close()) })
	}
	return res, err
}

func (db *database) text(query string) (text string) {
	require.NoError(db, db.conn.QueryRow(db.Context(), "SELECT coalesce(CAST(("+query+") AS text), '')").Scan(&text))
	return text
}

func (db *database) awaitNoRun() {
	require.Eventually(db, func() bool {
		return db.text("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'edit' AND datname = current_database()") == "0"
	}, time.Minute, 10*time.Millisecond)
	assert.Equal(db, "0", db.text("SELECT count(*) FROM pg_class WHERE relpersistence = 't'"))
}

func written(t *testing.T, d *edit.Dataset, options ...edit.WriteOption) string {
	var b strings.Builder
	require.NoError(t, d.Write(t.Context(), &b, options...))
	return b.String()
}

const firms = `CREATE SCHEMA trade; CREATE DOMAIN money2 AS numeric(10, 2); CREATE TYPE size AS ENUM ('small', 'Large');
CREATE TABLE trade.firms (id bigint, name char(8), size size, sales money2, share float8, staff numeric, period text, seen timestamp);
INSERT INTO trade.firms VALUES
  (3, 'a', 'small', 10.50, 0.1, 2.0, '2024Q1', '2024-01-02 03:04:05'),
  (1, ' B', 'Large', -4, 0.2, NULL, '2024-Q2', NULL),
  (2, '', 'small', 'NaN', 'NaN', 7, 'soon', NULL),
  (4, 'a', NULL, 1234.56, 1e-3, 0, NULL, NULL)`

var firmRules = edit.Text("p.edit", `
FORMAT firm { KEYS ID; FIELDS { ID { TYPE NUMBER; } NAME { TYPE STRING; MANDATORY; } SIZE { TYPE STRING; } SALES { TYPE DOUBLE; LENGTH 5.2; }
  SHARE { TYPE DOUBLE; } STAFF { TYPE NUMBER; } PERIOD { TYPE PERIOD; } } }
FORMAT list { FIELDS { CODE { TYPE STRING; } } }
PROGRAM p { INPUT firm firms; INPUT list names; STEPS {
  VALIDATION v { INPUT firms; LOOKUP names; ERROR errors; RULES {
    RECORD known { CONDITION inLookup(NAME, names, "CODE"); ERRMSG "" (NAME); }
    RECORD early { CONDITION isNull(NAME) OR NAME < 'Z'; ERRMSG "" (NAME); }
    DATASET exact { CONDITION sum(SHARE) <> 0.301; ERRMSG "" (sum(SHARE)); }
  } }
  DATAOPERATION sorted { SORT { INPUT firms; ORDER SIZE ASC; } }
} }`)

func firmInputs() edit.Inputs {
	return edit.Inputs{"firms": edit.Table("Trade.Firms"), "names": edit.Reader(strings.NewReader("CODE\na\n\"x\\\"\"y\"\n"))}
}

func TestTableGetsTheVerdictOfAFile(t *testing.T) {
	db := newDatabase(t, firms)
	for _, role := range []url.URL{db.owner, db.reader} {
		res, err := db.run(t.Context(), role, firmRules, firmInputs())
		require.NoError(t, err)
		assert.Equal(t, `DATASET,RULE,SEVERITY,MESSAGE,ROW,KEYS,OUTCOME,VALUES
firms,known,Error,"",,ID=1,false,NAME=B
firms,known,Error,"",,ID=2,unknown,NAME=
firms,early,Error,"",,ID=3,false,NAME=a
firms,early,Error,"",,ID=4,false,NAME=a
firms,exact,Error,"",,,false,sum(SHARE)=0.301
`, written(t, res.Dataset("errors")))
		assert.Equal(t, `DATASET,RULE,SEVERITY,MESSAGE,ROW,KEYS,OUTCOME,VALUES
firms,type,Error,PERIOD is not a period,,ID=2,false,PERIOD=soon
firms,length,Error,SALES has more than 3 digits before the mark or 2 after it,,ID=4,false,SALES=1234.56
firms,mandatory,Error,NAME is empty,,ID=2,false,NAME=
`, written(t, res.Dataset("format_errors")))
		assert.Equal(t, `ID,NAME,SIZE,SALES,SHARE,STAFF,PERIOD,seen
1,B,Large,-4,0.2,,2024-Q2,
2,,small,,,7,soon,
3,a,small,10.5,0.1,2,2024-Q1,2024-01-02 03:04:05
4,a,,1234.56,0.001,0,,
`, written(t, res.Dataset("firms")))
		assert.EqualValues(t, 4, res.Invalid("firms").Len)
		require.NoError(t, res.Close())
		db.awaitNoRun()
	}
}

func TestResultsComeHomeAsParquet(t *testing.T) {
	db := newDatabase(t, firms)
	res, err := db.run(t.Context(), db.reader, firmRules, firmInputs())
	require.NoError(t, err)
	engine, err := edit.Open()
	require.NoError(t, err)
	defer engine.Close()
	parquet := written(t, res.Dataset("firms"), edit.To("parquet"))
	read, err := engine.Query(t.Context(), "SELECT ID, SHARE FROM f", edit.Inputs{"f": edit.Reader(strings.NewReader(parquet))})
	require.NoError(t, err)
	defer read.Close()
	assert.Equal(t, "ID,SHARE\n1,0.2\n2,\n3,0.1\n4,0.001\n", written(t, read.Dataset(edit.QueryResult)))
}

func TestResultsStayAsTables(t *testing.T) {
	db := newDatabase(t, firms)
	res, err := db.run(t.Context(), db.owner, firmRules, firmInputs())
	require.NoError(t, err)
	const tables = "SELECT string_agg(tablename, ' ' ORDER BY tablename) FROM pg_tables WHERE schemaname = 'trade'"
	require.ErrorContains(t, res.WriteTables(t.Context(), "trade."), `"firms" already exists`)
	assert.Equal(t, "firms", db.text(tables))

	require.NoError(t, res.WriteTables(t.Context(), "trade.may_"))
	assert.Contains(t, written(t, res.Dataset("errors")), "ID=1")
	require.NoError(t, res.Close())
	db.awaitNoRun()
	assert.Equal(t, "firms may_changes may_errors may_firms may_format_errors", db.text(tables))
	assert.Equal(t, "6.50", db.text(`SELECT sum("SALES") FROM trade.may_firms`))
	assert.Equal(t, "4", db.text("SELECT count(*) FROM trade.firms"))
}

func TestUnsuitableTablesAreRefused(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE texts (n text); CREATE TABLE halves AS SELECT 0.5 AS n;
		CREATE TABLE endless AS SELECT CAST('Infinity' AS float8) AS n; CREATE TABLE other (m int)`)
	for table, message := range map[string]string{
		"texts":   "input d (texts): the column n is of type text, but its field is a whole number",
		"halves":  "the column n has decimals, but its field is a whole number",
		"endless": "the column n has a value that is infinite",
		"other":   "missing column",
		`a"; --`:  "the database has no such table",
	} {
		source := edit.Text("p.edit", "FORMAT f { FIELDS { N { TYPE NUMBER; } } } PROGRAM p { INPUT f d; STEPS {} }")
		_, err := db.run(t.Context(), db.owner, source, edit.Inputs{"d": edit.Table(table)})
		require.ErrorContains(t, err, message)
	}
	db.awaitNoRun()
}

func TestOrderMustComeFromASort(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE d (k text, n int); INSERT INTO d VALUES ('b', 3), ('a', 2), ('b', 1), ('b', 1)")
	const refused = "depends on the order of records"
	for expression, want := range map[string]string{
		"CHOOSEN(d, 1)":        refused,
		"CHOOSEN(d + d, 1)":    refused,
		"TOPN(d, 2, -k)":       refused,
		"DEDUP(SORT(d, k), k)": refused,
		"TABLE(d, {k, n}, k)":  refused,
		"PROJECT(d, TRANSFORM({INTEGER c}, SELF.c := COUNTER))": refused,
		"TOPN(d, 1, -n)":                       "k,n\nb,3\n",
		"CHOOSEN(DEDUP(SORT(d, k, -n), k), 1)": "k,n\na,2\n",
		"DEDUP(d, k, ALL, BEST(-n))":           "k,n\na,2\nb,3\n",
		"DEDUP(d, ALL)":                        "k,n\na,2\nb,1\nb,3\n",
		"TABLE(d, {k, n := SUM(GROUP, n)}, k)": "k,n\na,2\nb,5\n",
	} {
		source := edit.Text("m.ecl", "d := DATASET('d', {STRING1 k, INTEGER n}, THOR); OUTPUT("+expression+", NAMED('r'));")
		res, err := db.run(t.Context(), db.owner, source, edit.Inputs{"d": edit.Table("d")})
		if want == refused {
			assert.ErrorContains(t, err, want, expression)
		} else if assert.NoError(t, err, expression) {
			assert.Equal(t, want, written(t, res.Dataset("r")), expression)
		}
	}
}

func TestLargeUploadsAndNestedReads(t *testing.T) {
	db := newDatabase(t, "SELECT 1")
	const records = 30_000
	data := "S\n" + strings.Repeat("\"a\tb\\N \"\"and\"\"\na line that is long enough to need a table\"\n", records)
	source := edit.Text("p.edit", "FORMAT f { FIELDS { S { TYPE STRING; } } } PROGRAM p { INPUT f d; STEPS { DATAOPERATION c { COPY { INPUT d; OUTPUT e; } } } }")
	for _, role := range []url.URL{db.owner, db.reader} {
		res, err := db.run(t.Context(), role, source, edit.Inputs{"d": edit.Reader(strings.NewReader(data))})
		require.NoError(t, err)
		for range res.Dataset("e").Rows() {
			break
		}
		count := 0
		for _, err := range res.Dataset("e").Rows() {
			require.NoError(t, err)
			if count++; count == 2 {
				assert.Equal(t, data, written(t, res.Dataset("e")))
			}
		}
		assert.Equal(t, records, count)
	}
}

func TestCancelEndsTheWorkOnTheServer(t *testing.T) {
	db := newDatabase(t, "CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(3600)")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		source := edit.Text("p.edit", "FORMAT f { FIELDS { N { TYPE NUMBER; } } } PROGRAM p { INPUT f d; STEPS {} }")
		_, err := db.run(ctx, db.owner, source, edit.Inputs{"d": edit.Table("slow")})
		ended <- err
	}()
	require.Eventually(t, func() bool {
		return db.text("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()") == "1"
	}, time.Minute, 10*time.Millisecond)
	cancel()
	require.ErrorIs(t, <-ended, context.Canceled)
	db.awaitNoRun()
}

func TestGoFunctionsAreRefusedBeforeAnyWork(t *testing.T) {
	engine, err := edit.Open(edit.Server("postgres://127.0.0.1:1/nothing"))
	require.NoError(t, err)
	defer engine.Close()
	prog, err := edit.Compile(edit.Func("iban", func(string) bool { return true }), edit.Text("p.edit",
		"FORMAT f { FIELDS { S { TYPE STRING; } } }\nPROGRAM p { INPUT f d; STEPS { VALIDATION v { INPUT d; RULES { RECORD r { CONDITION iban(S); } } } } }"))
	require.NoError(t, err)
	_, err = engine.Run(t.Context(), prog, edit.Inputs{"d": edit.Path("no such file")})
	require.ErrorAs(t, err, new(edit.Diagnostics))
	assert.ErrorContains(t, err, "p.edit:2:85: iban runs in Go or JavaScript, which PostgreSQL cannot call")
}

func TestNoErrorShowsAPassword(t *testing.T) {
	db := newDatabase(t, "SELECT 1")
	prog, err := edit.Compile(edit.Text("m.ecl", "1;"))
	require.NoError(t, err)
	for _, form := range []string{
		"postgres://nobody:SECRET@%s/x", "postgres://nobody:SECRET@%s/x?sslmode=odd", "postgres://%s/x?password=SECRET&connect_timeout=soon",
		"postgres://nobody:SEC RET%%zz@%s/x", "postgres://nobody:1/SECRET@%s/x", "postgres://nobody:1?SECRET@%s/x", "postgres://nobody:1#SECRET@%s/x",
		"postgress://nobody:SECRET@%s/x", "password=SECRET host=%s",
	} {
		engine, err := edit.Open(edit.Server(fmt.Sprintf(form, db.owner.Host)))
		if err == nil {
			_, err = engine.Run(t.Context(), prog, nil)
			require.NoError(t, engine.Close())
		}
		require.Error(t, err, form)
		assert.NotContains(t, err.Error(), "RET", form)
	}
}
