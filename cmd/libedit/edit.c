/* The exported functions. Go would hang in a forked child, so they turn that away before entering it. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "_cgo_export.h"

static pid_t owner;

__attribute__((constructor)) static void rememberOwner(void) { owner = getpid(); }

static edit_error *forked(void) {
	edit_error *error = malloc(sizeof *error);
	*error = (edit_error){EDIT_CANNOT_RUN, strdup("edit cannot work in a process forked from one that has used it; "
		"start processes with spawn, as with Python's multiprocessing.get_context(\"spawn\")"), NULL};
	return error;
}

#define UNLESS_FORKED(call) (getpid() == owner ? (call) : forked())

edit_error *edit_compile(const edit_source *sources, size_t count, const char *choice, edit_handle *program) {
	return UNLESS_FORKED(goCompile((edit_source *)sources, count, (char *)choice, program));
}

edit_error *edit_schema(edit_handle program, char **json) { return UNLESS_FORKED(goSchema(program, json)); }

edit_error *edit_sql(edit_handle program, const char *dialect, const char *options, char **sql) {
	return UNLESS_FORKED(goSQL(program, (char *)dialect, (char *)options, sql));
}

edit_error *edit_open(const char *server, int64_t memory, int threads, edit_handle *engine) {
	return UNLESS_FORKED(goOpen((char *)server, memory, threads, engine));
}

edit_error *edit_run(edit_handle engine, edit_handle program, const edit_input *inputs, size_t count,
                     const char *options, edit_handle token, edit_handle *result) {
	edit_error *error = UNLESS_FORKED(goRun(engine, program, (edit_input *)inputs, count, (char *)options, token, result));
	for (size_t i = 0; inputs && i < count; i++) {
		if (inputs[i].table && inputs[i].table->release) inputs[i].table->release(inputs[i].table);
	}
	return error;
}

edit_error *edit_summary(edit_handle result, char **json) { return UNLESS_FORKED(goSummary(result, json)); }

edit_error *edit_read(edit_handle result, const char *dataset, edit_handle token, struct ArrowArrayStream *stream) {
	return UNLESS_FORKED(goRead(result, (char *)dataset, token, stream));
}

edit_error *edit_write(edit_handle result, const char *folder, const char *form, const char *header, edit_handle token) {
	return UNLESS_FORKED(goWrite(result, (char *)folder, (char *)form, (char *)header, token));
}

edit_error *edit_write_tables(edit_handle result, const char *prefix, edit_handle token) {
	return UNLESS_FORKED(goWriteTables(result, (char *)prefix, token));
}

edit_error *edit_new_token(edit_handle *token) { return UNLESS_FORKED(goNewToken(token)); }

edit_error *edit_cancel(edit_handle token) { return UNLESS_FORKED(goCancel(token)); }

void edit_free(edit_handle handle) {
	if (getpid() == owner) edit_free_error(goFree(handle));
}

void edit_free_text(char *text) { free(text); }

void edit_free_error(edit_error *error) {
	if (!error) return;
	free(error->message);
	free(error->diagnostics);
	free(error);
}
