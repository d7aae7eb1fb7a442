/* An Arrow stream over batches that are all in memory. */
#include <stdlib.h>
#include <string.h>

#include "arrow_abi.h"

struct table {
	struct ArrowSchema schema;
	struct ArrowArray *batches;
	size_t count, next;
};

static void releaseSchema(struct ArrowSchema *schema) {
	for (int64_t i = 0; i < schema->n_children; i++) {
		if (schema->children[i]->release) schema->children[i]->release(schema->children[i]);
		free(schema->children[i]);
	}
	free(schema->children);
	free((void *)schema->format);
	free((void *)schema->name);
	schema->release = NULL;
}

/* Results have plain types, so there is no dictionary or metadata to copy. */
static void copySchema(const struct ArrowSchema *from, struct ArrowSchema *to) {
	*to = (struct ArrowSchema){
		.format = strdup(from->format), .name = strdup(from->name ? from->name : ""), .flags = from->flags,
		.n_children = from->n_children, .children = calloc(from->n_children, sizeof *to->children), .release = releaseSchema,
	};
	for (int64_t i = 0; i < from->n_children; i++) copySchema(from->children[i], to->children[i] = malloc(sizeof *to));
}

static int getSchema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
	copySchema(&((struct table *)stream->private_data)->schema, out);
	return 0;
}

static int getNext(struct ArrowArrayStream *stream, struct ArrowArray *out) {
	struct table *t = stream->private_data;
	*out = t->next < t->count ? t->batches[t->next++] : (struct ArrowArray){0};
	return 0;
}

static const char *getLastError(struct ArrowArrayStream *stream) { return NULL; }

void editReleaseStream(struct ArrowArrayStream *stream) {
	struct table *t = stream->private_data;
	for (; t->next < t->count; t->next++) t->batches[t->next].release(&t->batches[t->next]);
	t->schema.release(&t->schema);
	free(t->batches);
	free(t);
	stream->release = NULL;
}

/* editNewStream takes over the schema and the batches. */
void editNewStream(struct ArrowArrayStream *stream, struct ArrowSchema *schema, struct ArrowArray *batches, size_t count) {
	struct table *t = malloc(sizeof *t);
	*t = (struct table){*schema, calloc(count, sizeof *batches), count, 0};
	for (size_t i = 0; i < count; i++) t->batches[i] = batches[i];
	*stream = (struct ArrowArrayStream){getSchema, getNext, getLastError, editReleaseStream, t};
}
