package edit_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// A queryWriter makes up queries over the tables d and e, which have the whole numbers a and b.
type queryWriter struct {
	*rand.Rand
	// aliases are those in scope, and depth bounds what is still to be nested.
	aliases []string
	depth   int
}

func (w queryWriter) pick(texts ...string) string { return texts[w.IntN(len(texts))] }

// from returns a FROM and WHERE, and the writer for what they bring into scope.
func (w queryWriter) from() (string, queryWriter) {
	first := fmt.Sprint("t", len(w.aliases))
	inner := queryWriter{w.Rand, append(w.aliases[:len(w.aliases):len(w.aliases)], first), w.depth - 1}
	text := "FROM " + w.pick("d ", "e ", "(SELECT DISTINCT a, b FROM d) ", "(SELECT a, b FROM d UNION ALL SELECT b, a FROM e) ") + first
	if second := first + "j"; w.IntN(3) == 0 {
		text += fmt.Sprintf(" %s JOIN e %s ON %s.a %s %[2]s.b", w.pick("INNER", "LEFT", "RIGHT"), second, first, w.pick("=", "<"))
		inner.aliases = append(inner.aliases, second)
	}
	return text + " WHERE " + inner.condition(), inner
}

func (w queryWriter) field() string { return w.pick(w.aliases...) + w.pick(".a", ".b") }

func (w queryWriter) aggregate() string {
	own := w.aliases[len(w.aliases)-1] + w.pick(".a", ".b")
	return w.pick("count", "sum", "min", "max") + "(" + w.pick("", "DISTINCT ") + own + ")"
}

func (w queryWriter) number() string {
	inner := queryWriter{w.Rand, w.aliases, w.depth - 1}
	switch n := w.IntN(8); {
	case w.depth <= 0 || n > 2:
		return w.pick(w.field(), w.field(), w.field(), "1", "2")
	case n == 0:
		from, inner := w.from()
		return fmt.Sprintf("(SELECT %s %s)", inner.aggregate(), from)
	case n == 1:
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", inner.condition(), inner.number(), inner.number())
	}
	return inner.number() + w.pick(" + ", " - ", " * ") + inner.number()
}

func (w queryWriter) condition() string {
	inner := queryWriter{w.Rand, w.aliases, w.depth - 1}
	switch n := w.IntN(7); {
	case w.depth <= 0 || n > 3:
		return w.number() + w.pick(" = ", " <> ", " <= ", " IS DISTINCT FROM ") + w.number()
	case n == 0:
		from, _ := w.from()
		return fmt.Sprintf("%sEXISTS (SELECT 1 %s)", w.pick("", "NOT "), from)
	case n == 1:
		from, inner := w.from()
		return fmt.Sprintf("%s %sIN (SELECT %s %s)", w.field(), w.pick("", "NOT "), inner.field(), from)
	case n == 2:
		return fmt.Sprintf("%s %sIN (1, %s)", w.field(), w.pick("", "NOT "), w.field())
	}
	return inner.condition() + w.pick(" AND ", " OR ", " AND NOT ") + inner.condition()
}

func (w queryWriter) query() string {
	from, inner := w.from()
	if w.IntN(3) == 0 {
		return fmt.Sprintf("SELECT %s, %s, %s %s GROUP BY 1 HAVING count(*) > %d ORDER BY 1", inner.field(), inner.aggregate(), inner.aggregate(), from, w.IntN(2))
	}
	return fmt.Sprintf("SELECT %s%s, %s, (%s) %s ORDER BY 1 DESC, 2 NULLS FIRST, 3 LIMIT 12", w.pick("", "DISTINCT "), inner.number(), inner.number(), inner.condition(), from)
}

// Our lowering, which has no correlated subqueries, must give what DuckDB gives for the SELECT as written.
func TestQueriesAgreeWithDuckDB(t *testing.T) {
	checkRandomQueries(t, engine, *programs)
	onServers(t, func(t *testing.T, server server) { checkRandomQueries(t, server.Engine, *programs/4) })
}

func checkRandomQueries(t *testing.T, engine *edit.Engine, programs uint64) {
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	defer db.Close()
	for seed := range programs {
		w, inputs := queryWriter{Rand: rand.New(rand.NewPCG(seed, 0)), depth: 3}, edit.Inputs{}
		for _, name := range []string{"d", "e"} {
			rows := []string{"1,2"}
			for range 5 {
				rows = append(rows, w.pick("0", "1", "2", "NULL")+","+w.pick("1", "2", "3", "NULL"))
			}
			_, err := db.Exec(fmt.Sprintf("CREATE OR REPLACE TABLE %s AS FROM (VALUES (%s)) v(a, b)", name, strings.Join(rows, "), (")))
			require.NoError(t, err)
			inputs[name] = csv("a,b,c\n" + strings.ReplaceAll(strings.Join(rows, ",x\n"), "NULL", "") + ",x\n")
		}
		query := w.query()
		rows, err := db.Query(query)
		require.NoError(t, err, query)
		var want, got []string
		for rows.Next() {
			var a, b, c any
			require.NoError(t, rows.Scan(&a, &b, &c))
			want = append(want, fmt.Sprint([]any{a, b, c}))
		}
		require.NoError(t, rows.Err(), query)

		res, err := engine.Query(t.Context(), query, inputs)
		require.NoError(t, err, query)
		for _, row := range collect(t, res.Dataset(edit.QueryResult).Rows()) {
			got = append(got, fmt.Sprint(row))
		}
		require.NoError(t, res.Close())
		require.Equal(t, want, got, "seed %d: %s", seed, query)
	}
}
