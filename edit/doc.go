// Package edit checks, cleans and aggregates statistical data.
//
// [Compile] analyses rules without data. An [Engine] runs the [Program] as SQL
// in an embedded DuckDB, and gives a [Result]:
//
//	prog, err := edit.Compile(edit.File("survey.edit"))
//	eng, err := edit.Open()
//	defer eng.Close()
//	res, err := eng.Run(ctx, prog, edit.Inputs{"firms": edit.Path("firms.csv")})
//	defer res.Close()
//	for finding, err := range res.Findings() { … }
//
// Data that fails its rules is a result, not an error. An error means that the
// run could not be done.
package edit
