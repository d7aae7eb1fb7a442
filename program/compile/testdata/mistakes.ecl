people := DATASET([{'a'}], {STRING1 town});
TABLE(people, {town, COUNT(GROUP)}, twon); // ### `unknown name "twon"; did you mean "town"`
people.town; // ### "no row of the dataset that town belongs to is in scope"
TABLE(people, {STRING1 x}); // ### "x needs a value"
people(COUNT(GROUP) > 1); // ### "GROUP can stand only"
people(town); // ### "expected true or false, not a string"
---
n := 1;
n := 2; // ### "n is already defined"
early := late; // ### `unknown name "late"`
late := TRUE + 1; // ### "expected a number, not true or false"
unused(INTEGER x) := x + y; // ### `unknown name "y"`
IF(n > 1, 2); // ### "IF needs a last value"
OUTPUT(1, NAMED('a'));
OUTPUT(2, NAMED('A')); // ### "there is already a result A"
OUTPUT(3, NAMED('../a')); // ### "the name of a result has only"
---
m := MODULE
  inner := 1;
  SHARED hidden := inner;
  EXPORT shown := inner; // ### `unknown name "inner"`
END;
m.hidden; // ### "hidden is not an EXPORT"
---
r := {INTEGER a, INTEGER b};
r t(r l) := TRANSFORM // ### "gives no value to SELF.b"
  SELF.a := l.a;
END;
DATASET([{1}], r); // ### "no value for b"
DATASET([{1, 2, 3}], r); // ### "this row has 3 values"
SKIP; // ### "only in a TRANSFORM"
---
a := (1 + ; // ### "expected a value"
r := RECORD
  INTEGER x y; // ### `expected ; or ,, not "y"`
  INTEGER z;
END;
b := ‘x’; // ### "curly" ### "curly"
---
d := DATASET([1], {INTEGER n});
ROLLUP(d, TRUE, TRANSFORM(RECORDOF(d), SELF := LEFT)); // ### "ROLLUP is outside the subset"
ITERATE(d, TRANSFORM(RECORDOF(d), SELF := RIGHT)); // ### "ITERATE is outside"
NORMALIZE(d, 2, TRANSFORM(RECORDOF(d), SELF := LEFT)); // ### "NORMALIZE is outside"
GROUP(d, n); // ### "the GROUP function is outside"
i := INDEX(d, {n}, 'key'); // ### "INDEX is outside"
r := {DATASET(d) children}; // ### "a child dataset is outside"
UNICODE u := 'x'; // ### "the Unicode type UNICODE is outside"
OUTPUT(d,, '~out'); // ### "OUTPUT to a file is outside"
PROJECT(d, TRANSFORM({INTEGER c}, SELF.c := COUNT(d(n < LEFT.n)))); // ### "a child query .* is outside"
Std.Date.Today(); // ### "Std.Date.Today is outside"
---
j := JOIN(a, b, LEFT.n = RIGHT.n, LEFT OUTER); // ### "JOIN is outside"
s := 1 : STORED('s'); // ### "STORED is outside"
m(x) := MACRO x ENDMACRO; // ### "a macro .* is outside"
---
INTEGER f() := EMBED(Python) // ### "embedded code .* is outside"
  return 1
ENDEMBED;
