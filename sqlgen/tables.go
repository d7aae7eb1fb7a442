package sqlgen

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/program"
)

// A job makes the table of one relation.
type job struct {
	rel program.Rel
	// create makes the table, and inserts may add more rows.
	create  string
	inserts []string
	// reads lists the stored relations that it reads, and drops follow it.
	reads []program.Rel
	drops []string
	// waves is how many have run when it is done.
	waves int
}

// store returns the waves of statements that make every pending table. If tidy
// is set, they also drop the large tables, but for those of the relations in keep.
func (st *stages) store(keep []program.Rel, tidy bool) (waves [][]string, makes []making) {
	needed := map[program.Rel]bool{}
	for _, rel := range keep {
		needed[rel] = true
	}
	// Readers come first here, so a table's columns are all known when its turn comes.
	var jobs []job
	var dropped []program.Rel
	for _, rel := range slices.Backward(st.order) {
		t := st.nodes[rel].pending
		if t == nil {
			continue
		}
		j := st.fill(rel, t)
		for _, read := range j.reads {
			if tidy && !st.sideBySide() && !needed[read] && read.Size().Most >= program.ManyRows {
				needed[read], dropped = true, append(dropped, read)
				j.drops = append(j.drops, st.dialect.drop+st.newest(read).name)
			}
		}
		jobs = append(jobs, j)
	}
	if slices.Reverse(jobs); st.sideBySide() {
		waves = inWaves(jobs)
	} else {
		waves = inTurn(jobs)
	}
	for _, j := range jobs {
		makes, st.tables[j.rel] = append(makes, making{j.rel, st.tables[j.rel], j.waves}), st.nodes[j.rel].pending
	}
	for _, rel := range dropped {
		delete(st.tables, rel)
	}
	return waves, makes
}

// inTurn gives each statement a wave of its own.
func inTurn(jobs []job) (waves [][]string) {
	for i, j := range jobs {
		waves = slices.AppendSeq(waves, slices.Chunk(slices.Concat([]string{j.create}, j.inserts, j.drops), 1))
		jobs[i].waves = len(waves)
	}
	return waves
}

// inWaves puts each statement in the first wave that can have it.
func inWaves(jobs []job) (waves [][]string) {
	add := func(wave int, statements ...string) {
		for len(waves) <= wave {
			waves = append(waves, nil)
		}
		waves[wave] = append(waves[wave], statements...)
	}
	readable := map[program.Rel]int{} // from which wave on
	for i, j := range jobs {
		wave := 0
		for _, read := range j.reads {
			wave = max(wave, readable[read])
		}
		if j.inserts == nil {
			add(wave, j.create)
		} else {
			wave = max(wave, 1)
			add(0, j.create) // it is empty, so it reads nothing
			add(wave, j.inserts...)
		}
		readable[j.rel], jobs[i].waves = wave+1, wave+1
	}
	return waves
}

func (st *stages) newest(rel program.Rel) *table {
	if t := st.nodes[rel].pending; t != nil {
		return t
	}
	return st.tables[rel]
}

// inline returns a query with every pending table as one of its own steps.
func (st *stages) inline(query string) string {
	var steps []string
	for _, rel := range slices.Backward(st.order) {
		if t := st.nodes[rel].pending; t != nil {
			sql, _ := st.contents(rel, t)
			steps = append(steps, t.name+" AS "+st.dialect.materialized+"(\n"+sql+")")
		}
	}
	if steps == nil {
		return query
	}
	slices.Reverse(steps)
	if own, ok := strings.CutPrefix(query, "WITH "); ok {
		return "WITH " + strings.Join(steps, ",\n") + ",\n" + own
	}
	return "WITH " + strings.Join(steps, ",\n") + "\n" + query
}

// contents returns the query for the rows of a table, and the stored relations that it reads.
func (st *stages) contents(rel program.Rel, t *table) (string, []program.Rel) {
	s := &statement{stages: st}
	from := s.compute(rel, needs(t.columns.exprs()...))
	return s.finish(s.columns(t.columns) + "\nFROM " + from), s.reads
}

func (st *stages) fill(rel program.Rel, t *table) job {
	j, columns := job{rel: rel, create: st.dialect.temporary + t.name}, t.columns.list()
	if st.sideBySide() {
		j.create = "CREATE TABLE " + t.name
	}
	union, ok := rel.(*program.Union)
	if !ok || len(columns) == 0 || !st.dialect.inserts {
		sql, reads := st.contents(rel, t)
		j.create, j.reads = j.create+" AS\n"+sql, reads
		return j
	}

	var selects []string
	for first, end := 0, 0; first < len(union.Inputs); first = end {
		end = st.batchEnd(union, first)
		s := &statement{stages: st}
		selects = append(selects, s.finish(s.branches(union, columns, first, end)))
		j.reads = append(j.reads, s.reads...)
	}
	if len(selects) == 1 {
		j.create += " AS\n" + selects[0]
		return j
	}
	j.create += " (" + join(columns, ", ", func(c *program.Column) string { return st.names.column(c) + " " + st.dialect.Type(c.Type()) }) + ")"
	for _, sql := range selects {
		j.inserts = append(j.inserts, "INSERT INTO "+t.name+"\n"+sql)
	}
	return j
}

// batchEnd returns where a statement ends that takes the inputs of a union from first on.
func (st *stages) batchEnd(union *program.Union, first int) (end int) {
	const branch = 50 // each is a pipeline to set up
	limit := maxWeight / 2
	if st.sideBySide() {
		limit = 3 * branch
	}
	weight := 0
	for end = first; end < len(union.Inputs) && weight < limit; end++ {
		if n := st.nodes[union.Inputs[end]]; !n.stored {
			weight += n.weight
		}
		weight += branch
	}
	return end
}
