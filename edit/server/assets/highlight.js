// Cuts a definition into pieces to colour. It only looks at words: the server does the parsing.

const keywords = {
  EDIT: `add aggregate all alter and asc boolean by caption children clean closed condition copy cube dataoperation dataset date desc description
    double drop else errmsg into join pivot query rename to where
    error example expression false field fields format function hierarchical in input keys layout length lookup mandatory merge not null number
    optional or order output parameter parameterset period program record return returns rules script severity sort source sql steps string then
    trkeys true type unpivot validation vertical`,
  VTL: `aggr all and apply as attribute boolean by calc case component datapoint dataset date default define drop duration else end errorcode
    errorlevel except false filter group having hierarchical identifier if imbalance in integer invalid is keep measure not not_in null number
    on operator or order over partition pivot rename returns rule ruleset scalar string sub then time time_period to true unpivot using
    valuedomain variable viral when xor`,
  ECL: `and as between boolean dataset decimal div end export false from function group import in integer left module named not of or persist real
    record return right self set shared skip string transform true udecimal unsigned`,
  SQL: "and as between by case desc distinct else end from group having in is join left limit not null on or order select then union when where",
  JS: "break case catch const continue else false for function if in let new null of return switch throw true try typeof undefined var while",
  JSON: "false null true",
};

const comment = String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))`;
const escaped = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const strings = { EDIT: `"[^"]*"?|'[^'\n]*'?`, VTL: `"[^"]*"?`, SQL: `'[^']*'?` };

// highlighter returns a function that gives the [kind, start, end] of each piece of a text.
export function highlighter(language) {
  if (!keywords[language]) return () => [];
  const words = new Set(keywords[language].split(/\s+/));
  const piece = new RegExp(
    `(?<comment>${language === "SQL" ? "--.*|" : ""}${comment})|(?<string>${strings[language] ?? escaped})` +
    String.raw`|(?<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)|(?<word>[\p{L}_][\p{L}\d_]*)|\x60[^\x60\n]*\x60`, "gmu");
  return text => [...text.matchAll(piece)].map(({ 0: found, index, groups }) => {
    const end = index + found.length, word = groups.word?.toLowerCase().replace(language === "ECL" ? /\d[\d_]*$/ : "", ""); // STRING5 is a STRING
    const kind = word ? (words.has(word) ? "keyword" : text[end] === "(" && "call") : ["comment", "string", "number"].find(name => groups[name]);
    return [kind, index, end];
  }).filter(([kind]) => kind);
}
