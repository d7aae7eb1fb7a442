package ecl

import (
	"regexp"
	"slices"
	"strings"
)

func outsideSubset(feature string) string {
	return feature + " is outside the subset of ECL that edit runs"
}

// structures names the features whose syntax the parser cannot read, by their first word.
var structures = map[string]string{
	"MACRO": "a macro (MACRO)", "FUNCTIONMACRO": "a macro (FUNCTIONMACRO)",
	"EMBED": "embedded code (EMBED)", "BEGINC": "embedded code (BEGINC++)", "SERVICE": "SERVICE",
	"INTERFACE": "INTERFACE", "IFBLOCK": "IFBLOCK", "JOIN": "JOIN", "MERGEJOIN": "MERGEJOIN", "DENORMALIZE": "DENORMALIZE", "DICTIONARY": "DICTIONARY",
	"ENUM": "ENUM", "DEFINE": "DEFINE",
	"GROUPED": "a GROUPED dataset", "LINKCOUNTED": "a child dataset (LINKCOUNTED)", "EMBEDDED": "a child dataset (EMBEDDED)",
	"BIG_ENDIAN": "BIG_ENDIAN", "LITTLE_ENDIAN": "LITTLE_ENDIAN", "EBCDIC": "EBCDIC", "STREAMED": "a STREAMED dataset",
}

// otherBuiltIns are the functions and actions of ECL that the subset lacks.
var otherBuiltIns = strings.Fields(`AGGREGATE ALLNODES APPLY ASCII ASSERT ASSTRING BUILD BUILDINDEX CATCH CHOOSESETS
	CLUSTERSIZE COMBINE CRON DISTRIBUTED DISTRIBUTION ENTH ERROR EVENT EVENTEXTRA EVENTNAME FAIL
	FAILCODE FAILMESSAGE FETCH FROMJSON FROMUNICODE FROMXML GETENV GRAPH HASH HASH32 HASH64 HASHCRC HASHMD5 HAVING
	HTTPCALL INDEX INTFORMAT ISVALID ITERATE KEYDIFF KEYPATCH KEYUNICODE LIBRARY LIMIT LOADXML LOCAL LOOP MERGE NOTHOR
	NOLOCAL NONEMPTY NORMALIZE NOTIFY PARSE PATTERN PIPE PRELOAD PROCESS QUANTILE RANDOM RANGE RANK RANKED REALFORMAT
	REGEXFIND REGEXFINDSET REGEXREPLACE REGROUP ROLLUP ROWDIFF ROWS RULE SAMPLE SET SIZEOF SOAPCALL STEPPED STORED SUBSORT
	THISNODE TOJSON TOKEN TOUNICODE TOXML TRACE TRANSFER TYPE UNGROUP UNICODEORDER WAIT WHEN WORKUNIT XMLDECODE XMLENCODE
	__PLATFORM__`)

var otherTypes = regexp.MustCompile(`^((VAR)?UNICODE|UTF8|VARSTRING|QSTRING|DATA|BITFIELD|ANY)(\d*|_\w+)$`)

// missingFeature names the part of ECL that a word stands for, if the subset lacks it.
func missingFeature(word string) (feature string, ok bool) {
	switch {
	case strings.Contains(word, "UNICODE") && otherTypes.MatchString(word) || strings.HasPrefix(word, "UTF8"):
		return "the Unicode type " + word, true
	case otherTypes.MatchString(word):
		return "the type " + word, true
	case word == "ALL":
		return "the set ALL", true
	case word == "IMPORT":
		return "embedded code (IMPORT)", true
	case word == "GROUP":
		return "the GROUP function", true
	}
	return word, slices.Contains(otherBuiltIns, word)
}
