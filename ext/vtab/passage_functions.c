// invindex_snippet and invindex_highlight.
#include "base/key.h"
#include "base/sql.h"
#include "query/passage.h"
#include "vtab/call.h"
#include "vtab/parameters.h"

enum { SUBJECT = 1, QUERY, DEFAULT_WORDS = 20 };

static Style style_in(Task *task, sqlite3_value *value) {
    const char *name = value ? (const char *)value_text(task, value).data : "";
    if (sqlite3_stricmp(name, "html") == 0)
        return HTML_STYLE;
    if (value && sqlite3_value_type(value) != SQLITE_NULL && sqlite3_stricmp(name, "text") != 0)
        task_fail(task, SQLITE_ERROR, "unknown style '%s'; the choices are text, html", name);
    return TEXT_STYLE;
}

static Style with_marks(Style style, const Settings *settings) {
    char *const *given = settings->given;
    style.open = given[SETTING_OPEN] ? given[SETTING_OPEN] : style.open;
    style.close = given[SETTING_CLOSE] ? given[SETTING_CLOSE] : style.close;
    style.ellipsis = given[SETTING_ELLIPSIS] ? given[SETTING_ELLIPSIS] : style.ellipsis;
    return style;
}

static bool read_request(Task *task, const Call *call, sqlite3_value *settings) {
    Index *index = call->index;
    Request *request = &call->site->request;
    return request_is_unchanged(task, request, index, index->setup, call->values[QUERY],
                                settings) ||
           request_read(task, request, index, index->setup, call->values[QUERY], settings);
}

static void find_hits_in_file(Task *task, const Call *call, TextHits *text_hits) {
    const Request *request = &call->site->request;
    Index *index = call->index;
    Rereader *rereader = &call->site->rereader;
    if (rereader->setup != index->setup || !rereader->source) {
        rereader_close(rereader);
        rereader_open(task, rereader, index, index->setup, "a snippet");
    }
    FileScan files;
    Buffer key = {0}, name = {0};
    file_scan_open(task, &files, index->current->members.items, index->current->members.count);
    FileLane *file = key_from_value(task, &key, call->values[SUBJECT]) && task_ok(task)
                         ? file_scan_find(task, &files, buffer_bytes(&key))
                         : NULL;
    Document document = file ? file_lane_read(task, file) : (Document){0};
    if (file && document.status == STATUS_INDEXED) {
        reread_hits(task, rereader, &document, &request->query, request->settings.column,
                    text_hits);
    } else if (task_ok(task)) {
        key_describe(task, &name, buffer_bytes(&key));
        task_fail(task, SQLITE_ERROR, "no document %s is in the index", buffer_string(&name));
    }
    buffer_free(&key);
    buffer_free(&name);
    file_scan_close(&files);
}

static void write_passage(Task *task, const Call *call, size_t snippet_words, int style_argument) {
    Index *index = call->index;
    const Query *query = &call->site->request.query;
    Style style = style_in(task, call_argument(call, style_argument));
    if (sqlite3_value_type(call->values[SUBJECT]) == SQLITE_NULL)
        return;
    // The calling statement usually reads the index, and then there is a transaction already.
    sqlite3_stmt *hold = sqlite3_txn_state(index->store.db, index->schema) == SQLITE_TXN_NONE
                             ? index_hold_transaction(task, index)
                             : NULL;
    TextHits text_hits = {0};
    Buffer passage = {0}, decoded = {0};
    if ((snippet_words > 0 ? index_load_current(task, index) : index_load_setup(task, index)) &&
        read_request(task, call, call_argument(call, style_argument + 1)) &&
        setup_need_analyzer(task, index->setup, &index->store)) {
        style = with_marks(style, &call->site->request.settings);
        if (snippet_words > 0) {
            Snapshot *snapshot = snapshot_retain(index->current); // a view may read the index anew
            find_hits_in_file(task, call, &text_hits);
            snapshot_release(snapshot);
            passage_snippet(task, &text_hits, query, snippet_words, style, &passage);
        } else {
            Bytes text = parameter_text(task, index->setup, call->values[SUBJECT], &decoded);
            Value whole = {0, (uint32_t)text.size, ANY_COLUMN, false};
            hits_find(task, index->setup->analyzer, query, (TextOfValues){text, &whole, 1},
                      &text_hits);
            passage_highlight(task, &text_hits, style, &passage);
        }
    }
    if (task_ok(task))
        result_text(call->result, buffer_bytes(&passage));
    buffer_free(&passage);
    buffer_free(&decoded);
    text_hits_free(&text_hits);
    sqlite3_finalize(hold);
}

void call_snippet(Task *task, const Call *call) {
    size_t words = parameter_count(task, call_argument(call, QUERY + 1),
                                   "words, the fourth argument,", 1, DEFAULT_WORDS);
    write_passage(task, call, words, QUERY + 2);
}

void call_highlight(Task *task, const Call *call) {
    write_passage(task, call, 0, QUERY + 1);
}
