// edit run sales.ecl --input sales=sales.csv --out results
IMPORT Std;

SaleRec := RECORD
  STRING5 region;
  STRING10 day;
  DECIMAL9_2 amount;
END;

Sales := DATASET('~shop::sales', SaleRec, CSV(HEADING(1)));

// A vertical slice that cleans. Later runs reuse it until the code or the file changes.
Clean := TABLE(Sales(amount > 0), {
  STRING5 region := Std.Str.ToUpperCase(region),
  UNSIGNED1 month := (UNSIGNED1)day[6..7],
  amount
}) : PERSIST('~shop::clean', EXPIRE(3));

PerRegion := TABLE(Clean, {region, orders := COUNT(GROUP), total := SUM(GROUP, amount)}, region);

RankedRec := {UNSIGNED2 place, RECORDOF(PerRegion)};

RankedRec Number(PerRegion r, UNSIGNED n) := TRANSFORM, SKIP(r.orders < 2)
  SELF.place := n;
  SELF := r;
END;

OUTPUT(PROJECT(SORT(PerRegion, -total), Number(LEFT, COUNTER)), NAMED('Leaders'));
OUTPUT(TABLE(Clean, {month, mean := AVE(GROUP, amount)}, month), NAMED('PerMonth'));
OUTPUT(COUNT(Clean), NAMED('Orders'));
