// Command embed checks records that a Go program holds, with a Go function among the rules.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/editgo/edit-go/edit"
)

const rules = `
FORMAT shipment {
  KEYS ID;
  FIELDS {
    ID    { TYPE NUMBER; }
    GTIN  { TYPE STRING; LENGTH 13; }
    NET   { TYPE DOUBLE; }
    TARE  { TYPE DOUBLE; }
    GROSS { TYPE DOUBLE; }
  }
}
PROGRAM shipments {
  INPUT shipment shipments;
  STEPS { VALIDATION checks { INPUT shipments; ERROR errors; RULES {
    RECORD barcode { CONDITION hasCheckDigit(GTIN); ERRMSG "The check digit is wrong" (GTIN); }
    RECORD weights { CONDITION GROSS = NET + TARE; ERRMSG "Weights do not add up" (GROSS, NET, TARE); }
  } } }
}`

type shipment struct {
	ID               int
	Barcode          string `edit:"GTIN"`
	Net, Tare, Gross float64
}

// hasCheckDigit tests a 13-digit article number.
func hasCheckDigit(gtin string) bool {
	sum := 0
	for i, digit := range gtin {
		sum += int(digit-'0') * (1 + 2*(i%2))
	}
	return len(gtin) == 13 && sum%10 == 0
}

func main() {
	if err := check(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func check(ctx context.Context) error {
	prog, err := edit.Compile(edit.Text("shipments.edit", rules), edit.Func("hasCheckDigit", hasCheckDigit))
	if err != nil {
		return err
	}
	engine, err := edit.Open()
	if err != nil {
		return err
	}
	defer engine.Close()

	res, err := engine.Run(ctx, prog, edit.Inputs{"shipments": edit.Structs([]shipment{
		{1, "2000000000008", 0.1, 0.2, 0.3},
		{2, "2000000000016", 12.5, 0.5, 13},
		{3, "2000000000022", 40, 2.5, 45.2},
	})})
	if err != nil {
		return err
	}
	defer res.Close()
	for f, err := range res.Findings() {
		if err != nil {
			return err
		}
		fmt.Printf("%s: %s (%s)\n", f.Keys, f.Message, f.Values)
	}
	fmt.Println(res.Status())
	return nil
}
