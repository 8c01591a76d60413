#include "text/aliases.h"

#include "base/document.h"

enum { LEAD_BYTES = 2 };

size_t alias_size(size_t plain_size, size_t indexed_size) {
    return LEAD_BYTES + plain_size + 1 + indexed_size;
}

bool alias_append(Task *task, Buffer *out, Stems stems) {
    static const uint8_t lead[LEAD_BYTES] = {HIDDEN_WORD_LEAD, HIDDEN_WORD_LEAD};
    return buffer_append(task, out, (Bytes){lead, sizeof lead}) &&
           buffer_append(task, out, stems.plain) &&
           buffer_append_byte(task, out, HIDDEN_WORD_LEAD) &&
           buffer_append(task, out, stems.indexed);
}

Bytes alias_plain_stem(Bytes alias, Bytes word) {
    if (alias.size == 0)
        return alias;
    return (Bytes){alias.data + LEAD_BYTES, alias.size - alias_size(0, word.size)};
}
