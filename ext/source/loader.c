#include "source/loader.h"

#include "base/hash.h"
#include "base/key.h"
#include "text/utf8.h"

uint64_t rows_hash(const Entry *entry) {
    // The key's bytes tell 1 from 1.0, which are otherwise the same key.
    uint64_t hash = hash_bytes(entry->key, hash_bytes(entry->text, 0) + entry->rows);
    for (size_t i = 0; i < entry->value_count; i++) {
        const Value *value = &entry->values[i];
        hash = hash_number((uint64_t)value->size << 32 | value->column << 1 | value->is_blob, hash);
    }
    return hash;
}

bool loader_fetch(Task *task, Loader *loader, const Entry *entry, Content *content) {
    *content = (Content){.status = entry->status, .bytes = entry->size};
    if (loader->source->table) {
        loader_announce(loader, entry->size);
        content->text = entry->text;
        content->values = entry->values;
        content->value_count = entry->value_count;
        content->hash = rows_hash(entry);
        return task_ok(task);
    }
    FileOutcome outcome =
        entry->status == STATUS_INDEXED ? file_read(task, loader, entry) : FILE_READ;
    if (outcome == FILE_IS_BINARY)
        content->status = STATUS_BINARY;
    if (content->status != STATUS_INDEXED) {
        content->hash = hash_number(entry->size, content->status);
        return task_ok(task);
    }
    loader->values.count = 0;
    ARRAY_PUSH(task, &loader->values, (Value){.size = (uint32_t)loader->raw.size, .is_blob = true});
    content->text = buffer_bytes(&loader->raw);
    content->values = loader->values.items;
    content->value_count = 1;
    content->bytes = content->text.size;
    content->hash = hash_bytes(content->text, 0);
    return outcome != FILE_IS_GONE && task_ok(task);
}

static const char *name_document(Task *task, const Loader *loader, const Entry *entry,
                                 Buffer *out) {
    if (loader->source->table) {
        buffer_append_text(task, out, "the row of '");
        buffer_append_text(task, out, loader->source->table);
        buffer_append_text(task, out, "' with the key ");
    }
    key_describe(task, out, entry->key);
    return buffer_string(out);
}

typedef struct {
    enum { NO_FAULT, BAD_BYTE, FOREIGN_BOM, TOO_LARGE } kind;
    const Encoding *encoding;
    size_t offset;
} Fault;

static void report(Task *task, const Loader *loader, const Entry *entry, Fault fault) {
    Buffer scratch = {0};
    const char *name = name_document(task, loader, entry, &scratch);
    if (fault.kind == TOO_LARGE)
        task_fail(task, SQLITE_TOOBIG, "%s holds more than 2 GiB of text", name);
    else if (fault.kind == FOREIGN_BOM)
        task_fail(task, SQLITE_ERROR,
                  "%s is not %s: it has a UTF-16 byte-order mark at byte offset 0; use "
                  "encoding='utf-16', or invalid=skip to leave it out",
                  name, fault.encoding->name);
    else if (fault.encoding == &UTF8_ENCODING)
        task_fail(task, SQLITE_ERROR,
                  "%s is not valid utf-8 at byte offset %zu; mend it, or use invalid=replace or "
                  "invalid=skip. It is TEXT, and encoding applies only to BLOBs",
                  name, fault.offset);
    else
        task_fail(task, SQLITE_ERROR,
                  "%s is not valid %s at byte offset %zu; name its encoding, as in "
                  "encoding='windows-1252' (or latin1, gbk, shift_jis), or use invalid=replace or "
                  "invalid=skip",
                  name, fault.encoding->name, fault.offset);
    buffer_free(&scratch);
}

// Checks each value and, if `converts`, writes them all to `loader->decoded`. Returns the fault
// that settles the document's fate: the first, except that a foreign BOM is never replaced.
static Fault decode_values(Task *task, Loader *loader, const Content *content, bool converts) {
    bool replaces = loader->rules->invalid == INVALID_REPLACE;
    Fault fault = {NO_FAULT, NULL, 0};
    Buffer *out = &loader->decoded;
    out->size = 0;
    for (size_t i = 0; i < content->value_count && task_ok(task); i++) {
        Value value = content->values[i];
        Bytes bytes = bytes_slice(content->text, value.offset, (size_t)value.offset + value.size);
        const Encoding *encoding = value.is_blob ? &loader->rules->encoding : &UTF8_ENCODING;
        if (value.is_blob && encoding_has_foreign_bom(encoding, bytes))
            return (Fault){FOREIGN_BOM, encoding, 0};
        if (converts && i > 0)
            buffer_append_byte(task, out, '\n');
        size_t start = out->size;
        size_t valid = converts ? encoding_decode(task, encoding, bytes, replaces, out)
                                : utf8_valid_size(task, bytes);
        if (valid < bytes.size)
            fault = (Fault){BAD_BYTE, encoding, value.offset + valid};
        if (out->size > MAX_DOCUMENT_BYTES)
            return (Fault){TOO_LARGE, encoding, 0};
        if (fault.kind != NO_FAULT && !replaces)
            break;
        if (converts)
            loader->values.items[i] =
                (Value){(uint32_t)start, (uint32_t)(out->size - start), value.column, false};
    }
    return fault;
}

bool loader_decode(Task *task, Loader *loader, const Entry *entry, Content *content) {
    bool converts = !loader->rules->encoding.is_utf8;
    if (converts && !ARRAY_RESERVE(task, &loader->values, content->value_count))
        return false;
    Fault fault = decode_values(task, loader, content, converts);
    InvalidPolicy policy = loader->rules->invalid;
    if (converts) {
        content->text = buffer_bytes(&loader->decoded);
        content->values = loader->values.items;
    }
    if (fault.kind == NO_FAULT)
        return task_ok(task);
    if (fault.kind == TOO_LARGE || policy == INVALID_ERROR) {
        report(task, loader, entry, fault);
    } else if (fault.kind == BAD_BYTE && policy == INVALID_REPLACE) {
        content->notes |= NOTE_REPLACED;
    } else {
        content->status = STATUS_INVALID;
        content->value_count = 0;
    }
    return task_ok(task);
}

void loader_release(Loader *loader) {
    buffer_free(&loader->raw);
    buffer_free(&loader->decoded);
    ARRAY_FREE(&loader->values);
}
