package spark

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

const noSuchTable = "TABLE_OR_VIEW_NOT_FOUND"

// Describe makes a view of the data, so that Spark finds its files and its columns only once.
func (s *session) Describe(ctx context.Context, at execute.Place) (*execute.Held, error) {
	source := sqlRelation("SELECT * FROM " + sqlgen.Spark.Quote(at.Table...))
	if at.Parquet != "" {
		source = sqlRelation("SELECT * FROM " + sqlgen.Spark.Quote("parquet", at.Parquet))
	}
	held := &execute.Held{From: s.newView("held")}
	switch err := s.createView(ctx, held.From, source); {
	case refusedAs(err, noSuchTable):
		return nil, execute.ErrNoTable
	case refusedAs(err, "FAILED_TO_CREATE_PLAN_FOR_DIRECT_QUERY"):
		return nil, errors.New("it is not Parquet that Spark can read")
	case err != nil:
		return nil, err
	}
	described := cmp.Or(sqlgen.Spark.Quote(at.Table...), held.From) // a view would not tell CHAR from STRING
	rows, err := execute.All(ctx, s, "DESCRIBE TABLE "+described)
	for _, row := range rows {
		if row[1] == "" {
			break // at a heading, as of the partitions
		}
		held.Columns = append(held.Columns, heldColumn(format.Text(row[0]), format.Text(row[1])))
	}
	return held, err
}

// heldColumn knows a column by its type, as DESCRIBE spells that.
func heldColumn(name, typ string) execute.HeldColumn {
	c := execute.HeldColumn{Name: name, Type: typ, Value: sqlgen.Spark.Quote(name)}
	text := "CAST(" + c.Value + " AS STRING)" // which also drops a collation
	base, arguments, _ := strings.Cut(strings.Replace(typ, " ", "(", 1), "(")
	switch base {
	case "boolean":
		c.Kind = format.Boolean
	case "date":
		c.Kind = format.Date
	case "tinyint", "smallint":
		c.Kind, c.Value = format.Integer, "CAST("+c.Value+" AS INT)"
	case "int", "bigint":
		c.Kind = format.Integer
	case "decimal":
		c.Kind = format.Number
		_, _ = fmt.Sscanf(arguments, "%d,%d", new(int), &c.Scale)
	case "float":
		c.Value = "CAST(" + text + " AS DOUBLE)" // or 0.1 would gain digits
		fallthrough
	case "double":
		c.Kind, c.Scale, c.Value = format.Number, execute.AnyScale, "nanvl("+c.Value+", NULL)"
	case "char":
		c.Kind, c.Value = format.String, "rtrim("+text+")"
	case "string", "varchar":
		c.Kind, c.Value = format.String, text
	default:
		c.Value = text
	}
	return c
}

// Keep has no transaction to rely on, so after a failure it drops the tables that it has made.
func (s *session) Keep(ctx context.Context, tables []execute.Kept) error {
	for _, table := range tables {
		switch err := s.Exec(ctx, "DESCRIBE TABLE "+sqlgen.Spark.Quote(table.Name...)); {
		case err == nil:
			return fmt.Errorf("the table %s exists already", strings.Join(table.Name, "."))
		case !refusedAs(err, noSuchTable):
			return err
		}
	}
	// The rows are computed first. If a query failed as it was written, its other tasks could leave files in the way of a second try.
	var stages []string
	defer func() {
		for _, stage := range stages {
			_ = s.Exec(ctx, "UNCACHE TABLE "+stage) // at worst it goes with the session
		}
	}()
	for _, table := range tables {
		stage := "_kept_" + rand.Text()
		if err := s.Exec(ctx, "CACHE TABLE "+stage+" AS\n"+table.Select); err != nil {
			return err
		}
		stages = append(stages, stage)
	}
	for i, table := range tables {
		err := s.Exec(ctx, "CREATE TABLE "+sqlgen.Spark.Quote(table.Name...)+" AS SELECT * FROM "+stages[i])
		if err == nil {
			continue
		}
		made := tables[:i]
		if _, refused := errors.AsType[*refusal](err); !refused {
			made = tables[:i+1] // a cancel may have come too late to stop it
		}
		return errors.Join(err, s.dropTables(made))
	}
	return nil
}

func (s *session) dropTables(tables []execute.Kept) (err error) {
	ctx, cancel := tidying()
	defer cancel()
	for _, table := range tables {
		err = errors.Join(err, s.Exec(ctx, "DROP TABLE IF EXISTS "+sqlgen.Spark.Quote(table.Name...)))
	}
	return err
}
