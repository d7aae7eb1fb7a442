package postgres_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// check runs some steps on the table d, which has a format with the given body.
func (db *database) check(format, steps string) (*edit.Result, error) {
	source := edit.Text("p.edit", "FORMAT f { "+format+" } PROGRAM p { INPUT f d; STEPS { "+steps+" } }")
	return db.run(db.Context(), db.owner, source, edit.Inputs{"d": edit.Table("d")})
}

const copyAll = "DATAOPERATION c { COPY { INPUT d; OUTPUT e; } }"

func findings(t *testing.T, res *edit.Result) (texts []string) {
	for f, err := range res.Findings() {
		require.NoError(t, err)
		texts = append(texts, strings.TrimSpace(f.Rule+" "+f.Values))
	}
	return texts
}

func TestCellsThatOnlyADatabaseHolds(t *testing.T) {
	for name, c := range map[string]struct {
		table, format, steps string
		want                 []string
	}{
		"dates": {
			table:  "(x date); INSERT INTO d VALUES ('infinity'), ('0044-03-15 BC'), ('12020-01-01'), ('9999-12-31'), (NULL)",
			format: "FIELDS { X { TYPE DATE; } }",
			want:   []string{"type X=0044-03-15 BC", "type X=12020-01-01", "type X=infinity"},
		},
		"French quarters": {
			table:  "(x text); INSERT INTO d VALUES ('2024-T4'), ('2024-Q4')",
			format: `LAYOUT { QUARTER "T"; } FIELDS { X { TYPE PERIOD; } }`,
			steps:  `VALIDATION v { INPUT d; RULES { RECORD r { CONDITION X <> '2024-Q4'; ERRMSG "" (X); } } }`,
			want:   []string{"r X=2024-Q4", "r X=2024-Q4"},
		},
		"floats that no decimal holds": {
			table:  "(x float8); INSERT INTO d VALUES (1e-40), (-999.99), (1000), (NULL)",
			format: "FIELDS { X { TYPE DOUBLE; LENGTH 5.2; } }",
			steps:  "VALIDATION v { INPUT d; RULES { DATASET r { CONDITION sum(X) = -999.99; } } }",
			want:   []string{"length X=0." + strings.Repeat("0", 39) + "1", "length X=1000"},
		},
		"decimals in reserve": {
			table:  "(x numeric(38, 18)); INSERT INTO d VALUES (123456789.5)",
			format: "FIELDS { X { TYPE DOUBLE; } }",
			steps:  "VALIDATION v { INPUT d; RULES { RECORD r { CONDITION X * X + 1 > X * X; } } }",
		},
		"the longest exact numbers": {
			table:  "(x numeric); INSERT INTO d VALUES (1e38 - 1), (1e38 - 2)",
			format: "FIELDS { X { TYPE NUMBER; } }",
			steps:  "VALIDATION v { INPUT d; RULES { DATASET r { CONDITION min(X) < max(X); } } }",
		},
		"keys that are too long": {
			table:  "(g int, i text, x int); INSERT INTO d VALUES (10, 'a', 1), (11, 'a', 2)",
			format: "KEYS G, I; FIELDS { G { TYPE NUMBER; LENGTH 1; } I { TYPE STRING; } X { TYPE NUMBER; } }",
			steps:  "VALIDATION v { INPUT d; RULES { VERTICAL r { EXPRESSION { KEYS G, I; TRKEYS I; CONDITION X['a'] > 0; } } } }",
			want:   []string{"length G=10", "length G=11", "r I=a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			res, err := newDatabase(t, "CREATE TABLE d "+c.table).check(c.format, c.steps)
			require.NoError(t, err)
			assert.ElementsMatch(t, c.want, findings(t, res))
		})
	}
}

func TestCarriedColumnsKeepTheirTextUntilTheyAreRead(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE d (k int, sent text, paid text, due date); INSERT INTO d VALUES (1, '03/04/2024', ':', '2024-05-06')`)
	res, err := db.check(`LAYOUT { MISSING ":"; DATES "dd/MM/yyyy"; } FIELDS { K { TYPE NUMBER; } }`,
		copyAll+"DATAOPERATION u { UNPIVOT { INPUT d; OUTPUT u; KEYS K; INTO EVENT STRING, DAY DATE; } }")
	require.NoError(t, err)
	assert.Equal(t, "K,sent,paid,due\n1,03/04/2024,:,2024-05-06\n", written(t, res.Dataset("e")))
	assert.Equal(t, "K,EVENT,DAY\n1,sent,2024-04-03\n1,due,2024-05-06\n", written(t, res.Dataset("u")))
}

func TestATableThatIsReloadedNeverSeemsEmpty(t *testing.T) {
	const behind = "CREATE TABLE base AS SELECT 1 AS n; "
	for name, c := range map[string]struct{ setup, reload string }{
		"table": {"CREATE TABLE d AS SELECT 1 AS n", "TRUNCATE d; INSERT INTO d VALUES (2)"},
		"view":  {behind + "CREATE VIEW d AS TABLE base", "TRUNCATE base; INSERT INTO base VALUES (2)"},
		"partition": {
			"CREATE TABLE d (n int) PARTITION BY LIST (n); CREATE TABLE part PARTITION OF d DEFAULT; INSERT INTO d VALUES (1)",
			"TRUNCATE part; INSERT INTO part VALUES (2)",
		},
		"swap": {"CREATE TABLE d AS SELECT 1 AS n", "DROP TABLE d; CREATE TABLE d AS SELECT 2 AS n"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, c.setup)
			_, err := db.conn.Exec(t.Context(), "BEGIN; "+c.reload)
			require.NoError(t, err)
			ended := make(chan error, 1)
			go func() {
				_, err := db.check("FIELDS { N { TYPE NUMBER; } }", copyAll)
				ended <- err
			}()
			require.Eventually(t, func() bool {
				return db.text("SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database WHERE NOT granted AND datname = current_database()") == "1"
			}, time.Minute, 10*time.Millisecond)
			_, err = db.conn.Exec(t.Context(), "COMMIT")
			require.NoError(t, err)
			require.ErrorContains(t, <-ended, "was emptied or replaced")

			res, err := db.check("FIELDS { N { TYPE NUMBER; } }", copyAll)
			require.NoError(t, err)
			_, err = db.conn.Exec(t.Context(), "INSERT INTO d VALUES (3)")
			require.NoError(t, err)
			assert.Equal(t, "N\n2\n", written(t, res.Dataset("e")))
		})
	}
}

func TestAStepWithAFormatCanBeSplit(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE d (n int); INSERT INTO d VALUES (1), (100)")
	res, err := db.check("FIELDS { N { TYPE NUMBER; } } } FORMAT short { FIELDS { N { TYPE NUMBER; LENGTH 2; } }", "VALIDATION v { INPUT d; FORMAT short; }")
	require.NoError(t, err)
	assert.Equal(t, "N\n100\n", written(t, res.Invalid("d")))
}

func TestExcerptsMarkTheRightRecords(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE d (g text, y int, x int);
		INSERT INTO d VALUES ('b', 2, 1), ('a', 1, 5), ('c', 1, -1), ('a', 1, -5), ('b', 1, 3), ('c', 1, -1)`)
	const fields = "FIELDS { G { TYPE STRING; } Y { TYPE NUMBER; } X { TYPE NUMBER; } }"
	for format, want := range map[string][]string{
		fields:                 {"a 1 -5 sign", "a 1 5", "b 1 3 few", "b 2 1 few", "c 1 -1 sign", "c 1 -1 sign"},
		"KEYS G, Y; " + fields: {"a 1 -5 duplicate sign", "a 1 5 duplicate", "b 1 3 few", "b 2 1 few", "c 1 -1 duplicate sign", "c 1 -1 duplicate sign"},
	} {
		res, err := db.check(format, `VALIDATION v { INPUT d; RULES { RECORD sign { CONDITION X > 0; }
			VERTICAL few { EXPRESSION { KEYS G, Y; TRKEYS Y; CONDITION sum(X[*]) <> 4; } } } }`)
		require.NoError(t, err)
		excerpt, err := res.Excerpt(t.Context(), "d", edit.Selection{Whole: 10})
		require.NoError(t, err)
		var got []string
		for _, record := range excerpt.Records {
			for _, f := range record.Findings {
				record.Cells = append(record.Cells, f.Rule)
			}
			got = append(got, strings.Join(record.Cells, " "))
		}
		assert.Equal(t, want, got)
	}
}
