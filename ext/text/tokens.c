#include "text/tokens.h"

#include "text/utf8.h"

void batch_add(TokenBatch *batch, size_t word_start, size_t offset, size_t length) {
    Bytes word = bytes_from(buffer_bytes(&batch->bytes), word_start);
    size_t size = utf8_cut(word, MAX_WORD_BYTES);
    batch->has_cut_word |= size < word.size;
    batch->bytes.size = word_start + size;
    if (size == 0)
        return;
    size_t token = batch->count++;
    batch->offset[token] = (uint32_t)offset;
    batch->length[token] = (uint32_t)length;
    batch->words.start[token] = (uint32_t)word_start;
    batch->words.size[token] = (uint32_t)size;
}
