#include "index/reread.h"

#include "base/key.h"
#include "options/open_source.h"

bool rereader_open(Task *task, Rereader *rereader, Index *index, Setup *setup, const char *what) {
    *rereader = (Rereader){index, .setup = setup_retain(setup)};
    if (!setup_has_source(setup))
        task_fail(task, SQLITE_ERROR,
                  "%s reads the source, and the index has neither dir nor source", what);
    if (!task_ok(task))
        return false;
    rereader->source = source_open(task, setup, index->store.db, NULL);
    rereader->loader = (Loader){rereader->source, .rules = &setup->text};
    return setup_need_analyzer(task, setup, &index->store);
}

void rereader_close(Rereader *rereader) {
    loader_release(&rereader->loader);
    buffer_free(&rereader->column_text);
    ARRAY_FREE(&rereader->column_values);
    source_close(rereader->source);
    setup_release(rereader->setup);
    *rereader = (Rereader){0};
}

// A column has several values if rows share a key.
static TextOfValues text_of_column(Task *task, Rereader *rereader, const Content *content,
                                   uint32_t column) {
    if (column == ANY_COLUMN)
        return (TextOfValues){content->text, content->values, content->value_count};
    Buffer *text = &rereader->column_text;
    text->size = rereader->column_values.count = 0;
    for (size_t i = 0; i < content->value_count; i++) {
        Value value = content->values[i];
        if (value.column != column)
            continue;
        Bytes own = bytes_slice(content->text, value.offset, (size_t)value.offset + value.size);
        buffer_append_text(task, text, rereader->column_values.count > 0 ? "\n" : "");
        value.offset = (uint32_t)text->size;
        buffer_append(task, text, own);
        ARRAY_PUSH(task, &rereader->column_values, value);
    }
    return (TextOfValues){buffer_bytes(text), rereader->column_values.items,
                          rereader->column_values.count};
}

bool reread_text(Task *task, Rereader *rereader, const Document *indexed, Content *content) {
    Source *source = rereader->source;
    Entry entry;
    if (task_ok(task) && source->find(task, source, indexed->key, &entry) &&
        loader_fetch(task, &rereader->loader, &entry, content) && content->hash == indexed->hash &&
        loader_decode(task, &rereader->loader, &entry, content) &&
        content->status == STATUS_INDEXED)
        return true;
    Buffer name = {0}, index = {0};
    if (task_ok(task))
        key_describe(task, &name, indexed->key);
    task_fail(task, SQLITE_ERROR,
              "%s has changed or gone since it was indexed; run SELECT invindex_refresh(%s)%s",
              buffer_string(&name), store_argument(task, &rereader->index->store, &index),
              rereader->setup->is_live ? ", or invindex_rebuild if no trigger saw the change" : "");
    buffer_free(&name);
    buffer_free(&index);
    return false;
}

bool reread_hits(Task *task, Rereader *rereader, const Document *indexed, const Query *query,
                 uint32_t column, TextHits *text_hits) {
    Content content;
    return reread_text(task, rereader, indexed, &content) &&
           hits_find(task, rereader->setup->analyzer, query,
                     text_of_column(task, rereader, &content, column), text_hits);
}
