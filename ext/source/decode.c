#include "source/decode.h"

#include "text/utf8.h"

typedef struct {
    enum { NO_FAULT, BAD_BYTE, FOREIGN_BOM, TOO_LARGE } kind;
    const Encoding *encoding;
    size_t offset;
} Fault;

static void report(Task *task, const Source *source, Bytes key, Fault fault) {
    Buffer scratch = {0};
    source->name(task, source, key, &scratch);
    const char *name = buffer_string(&scratch);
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

// Checks each value and, if `converts`, writes them all to `decoded`. Returns the fault
// that settles the document's fate: the first, except that a foreign BOM is never replaced.
static Fault decode_values(Task *task, const TextRules *rules, const Content *content,
                           bool converts, Decoded *decoded) {
    bool replaces = rules->invalid == INVALID_REPLACE;
    Fault fault = {NO_FAULT, NULL, 0};
    Buffer *out = &decoded->text;
    out->size = 0;
    for (size_t i = 0; i < content->value_count && task_ok(task); i++) {
        Value value = content->values[i];
        Bytes bytes = bytes_slice(content->text, value.offset, (size_t)value.offset + value.size);
        const Encoding *encoding = value.is_blob ? &rules->encoding : &UTF8_ENCODING;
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
            decoded->values.items[i] =
                (Value){(uint32_t)start, (uint32_t)(out->size - start), value.column, false};
    }
    return fault;
}

bool decode_content(Task *task, const Source *source, const TextRules *rules, Bytes key,
                    Decoded *decoded, Content *content) {
    bool converts = !rules->encoding.is_utf8;
    if (converts && !ARRAY_RESERVE(task, &decoded->values, content->value_count))
        return false;
    Fault fault = decode_values(task, rules, content, converts, decoded);
    InvalidPolicy policy = rules->invalid;
    if (converts) {
        content->text = buffer_bytes(&decoded->text);
        content->values = decoded->values.items;
    }
    if (fault.kind == NO_FAULT)
        return task_ok(task);
    if (fault.kind == TOO_LARGE || policy == INVALID_ERROR) {
        report(task, source, key, fault);
    } else if (fault.kind == BAD_BYTE && policy == INVALID_REPLACE) {
        content->notes |= NOTE_REPLACED;
    } else {
        content->status = STATUS_INVALID;
        content->value_count = 0;
    }
    return task_ok(task);
}
