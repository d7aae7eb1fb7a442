/* Checks the example survey, and counts the findings: check examples/survey */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "edit.h"

static void must(edit_error *error) {
	if (!error) return;
	fprintf(stderr, "%s\n", error->message);
	edit_free_error(error);
	exit(2);
}

int main(int argc, char **argv) {
	if (argc != 2 || chdir(argv[1]) != 0) {
		fprintf(stderr, "name the folder of the example survey\n");
		return 2;
	}
	edit_handle program, engine, result;
	edit_source source = {.name = "survey.edit"};
	edit_input inputs[] = {{.name = "firms", .path = "firms.csv"}, {.name = "units", .path = "units.csv"}};
	must(edit_compile(&source, 1, NULL, &program));
	must(edit_open(NULL, 0, 0, &engine));
	must(edit_run(engine, program, inputs, 2, "{\"params\": {\"HIGHEST_WAGE\": 150}}", 0, &result));

	char *summary;
	must(edit_summary(result, &summary));
	puts(summary);
	edit_free_text(summary);

	struct ArrowArrayStream findings;
	struct ArrowArray batch;
	long long count = 0;
	must(edit_read(result, NULL, 0, &findings));
	while (findings.get_next(&findings, &batch) == 0 && batch.release) {
		count += batch.length;
		batch.release(&batch);
	}
	findings.release(&findings);
	printf("%lld findings\n", count);

	edit_free(result);
	edit_free(engine);
	edit_free(program);
	return 0;
}
