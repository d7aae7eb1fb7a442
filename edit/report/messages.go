package report

// languages are those of the columns of messages.
var languages = [...]string{"en", "fr", "de"}

// messages has every text of the reports. One that counts has its singular and
// its plural parted by |, with # for the number.
var messages = []struct {
	id   string
	text [len(languages)]string
}{
	{"report", [...]string{"Validation report", "Rapport de validation", "Prüfbericht"}},
	{"status.passed", [...]string{"Passed", "Conforme", "Bestanden"}},
	{"status.warnings", [...]string{"Passed with warnings", "Conforme avec des avertissements", "Mit Warnungen bestanden"}},
	{"status.failed", [...]string{"Failed", "Non conforme", "Nicht bestanden"}},
	{"advice.passed", [...]string{"There is nothing to correct.", "Il n’y a rien à corriger.", "Es ist nichts zu korrigieren."}},
	{"advice.warnings", [...]string{"There are no errors, but please look at the warnings.", "Il n’y a pas d’erreur, mais veuillez examiner les avertissements.", "Es gibt keine Fehler, aber bitte prüfen Sie die Warnungen."}},
	{"advice.failed", [...]string{"Please correct the errors and check the data again.", "Veuillez corriger les erreurs et contrôler de nouveau les données.", "Bitte korrigieren Sie die Fehler und prüfen Sie die Daten erneut."}},
	{"labelled", [...]string{"%s: %s", "%s\u00a0: %s", "%s: %s"}},

	{"Error", [...]string{"Error", "Erreur", "Fehler"}},
	{"Warning", [...]string{"Warning", "Avertissement", "Warnung"}},
	{"Info", [...]string{"Info", "Information", "Hinweis"}},
	{"count.Error", [...]string{"# error|# errors", "# erreur|# erreurs", "# Fehler|# Fehler"}},
	{"count.Warning", [...]string{"# warning|# warnings", "# avertissement|# avertissements", "# Warnung|# Warnungen"}},
	{"count.Info", [...]string{"# info finding|# info findings", "# information|# informations", "# Hinweis|# Hinweise"}},
	{"count.rules", [...]string{"# rule|# rules", "# règle|# règles", "# Regel|# Regeln"}},
	{"count.changes", [...]string{"# change|# changes", "# modification|# modifications", "# Änderung|# Änderungen"}},
	{"count.records", [...]string{"# record|# records", "# enregistrement|# enregistrements", "# Datensatz|# Datensätze"}},
	{"count.passed", [...]string{"# passed|# passed", "# conforme|# conformes", "# bestanden|# bestanden"}},
	{"count.failed", [...]string{"# failed|# failed", "# non conforme|# non conformes", "# nicht bestanden|# nicht bestanden"}},
	{"count.unknown", [...]string{"# unknown|# unknown", "# indéterminé|# indéterminés", "# unbestimmt|# unbestimmt"}},
	{"count.met", [...]string{"condition true for #|condition true for #", "condition vraie pour #|condition vraie pour #", "Bedingung für # erfüllt|Bedingung für # erfüllt"}},
	{"more.records", [...]string{"… and # more record|… and # more records", "… et # autre enregistrement|… et # autres enregistrements", "… und # weiterer Datensatz|… und # weitere Datensätze"}},
	{"more.rules", [...]string{"… and # more rule with findings|… and # more rules with findings", "… et # autre règle avec des anomalies|… et # autres règles avec des anomalies", "… und # weitere Regel mit Befunden|… und # weitere Regeln mit Befunden"}},
	{"shown.findings", [...]string{"Findings shown: the first %s of %s.", "Anomalies affichées\u00a0: les %s premières sur %s.", "Angezeigte Befunde: die ersten %s von %s."}},
	{"shown.records", [...]string{"Records shown: %s of %s, chosen for their findings and changes.", "Enregistrements affichés\u00a0: %s sur %s, choisis pour leurs anomalies et modifications.", "Angezeigte Datensätze: %s von %s, ausgewählt nach Befunden und Änderungen."}},
	{"shown.comments", [...]string{"Only the first %s marked cells have comments.", "Seules les %s premières cellules marquées ont un commentaire.", "Nur die ersten %s markierten Zellen haben Kommentare."}},

	{"note", [...]string{"Note", "Remarque", "Anmerkung"}},
	{"summary", [...]string{"Summary", "Synthèse", "Übersicht"}},
	{"rules", [...]string{"Rules", "Règles", "Regeln"}},
	{"findings", [...]string{"Findings", "Anomalies", "Befunde"}},
	{"records", [...]string{"Records", "Enregistrements", "Datensätze"}},
	{"rule", [...]string{"Rule", "Règle", "Regel"}},
	{"dataset", [...]string{"Dataset", "Données", "Datenbestand"}},
	{"severity", [...]string{"Severity", "Gravité", "Schweregrad"}},
	{"passed", [...]string{"Passed", "Conformes", "Bestanden"}},
	{"failed", [...]string{"Failed", "Non conformes", "Nicht bestanden"}},
	{"unknown", [...]string{"Unknown", "Indéterminés", "Unbestimmt"}},
	{"row", [...]string{"Row", "Ligne", "Zeile"}},
	{"keys", [...]string{"Keys", "Clés", "Schlüssel"}},
	{"message", [...]string{"Message", "Message", "Meldung"}},
	{"values", [...]string{"Values", "Valeurs", "Werte"}},
	{"condition", [...]string{"Condition", "Condition", "Bedingung"}},
	{"at.row", [...]string{"row %s", "ligne %s", "Zeile %s"}},
	{"is.unknown", [...]string{"unknown", "indéterminé", "unbestimmt"}},
	{"why.unknown", [...]string{"Unknown means that the rule could not decide, as when a value is missing.", "«\u00a0Indéterminé\u00a0» signifie que la règle n’a pas pu conclure, notamment quand une valeur manque.", "„Unbestimmt“ heißt, dass die Regel nicht entscheiden konnte, etwa weil ein Wert fehlt."}},
	{"changed", [...]string{"Changed", "Modifié", "Geändert"}},
	{"changed.by", [...]string{"Changed by %s. Before: %s", "Modifié par %s. Avant\u00a0: %s", "Geändert durch %s. Vorher: %s"}},
	{"empty", [...]string{"empty", "vide", "leer"}},
	{"unjudged", [...]string{"Some groups or series could not be tested for outliers", "Les valeurs aberrantes n’ont pas pu être cherchées dans certains groupes ou séries", "Einige Gruppen oder Reihen konnten nicht auf Ausreißer geprüft werden"}},

	{"format.type", [...]string{"A value is not of its field’s type", "Une valeur n’est pas du type de son champ", "Ein Wert hat nicht den Typ seines Feldes"}},
	{"format.length", [...]string{"A value is too long for its field", "Une valeur est trop longue pour son champ", "Ein Wert ist zu lang für sein Feld"}},
	{"format.mandatory", [...]string{"A required value is missing", "Une valeur obligatoire manque", "Ein Pflichtwert fehlt"}},
	{"format.duplicate", [...]string{"Records have the same keys", "Des enregistrements ont les mêmes clés", "Datensätze haben denselben Schlüssel"}},
	{"format.layout", [...]string{"A record has too few or too many cells", "Un enregistrement a trop ou trop peu de cellules", "Ein Datensatz hat zu wenige oder zu viele Zellen"}},

	{"search", [...]string{"Search", "Rechercher", "Suchen"}},
	{"all", [...]string{"All", "Toutes", "Alle"}},
	{"no.findings", [...]string{"No findings", "Sans anomalie", "Ohne Befund"}},
	{"no.match", [...]string{"Nothing on this page matches.", "Rien ne correspond sur cette page.", "Auf dieser Seite gibt es keinen Treffer."}},
	{"plot.outlier", [...]string{"outlier", "valeur aberrante", "Ausreißer"}},
	{"plot.bounds", [...]string{"accepted range", "plage acceptée", "zulässiger Bereich"}},
	{"plot.forecast", [...]string{"forecast", "prévision", "Prognose"}},
}
