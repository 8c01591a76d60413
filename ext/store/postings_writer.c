#include "store/postings.h"

void postings_begin(PostingsWriter *writer) {
    writer->entry = (WordEntry){.postings.offset = stream_written(writer->postings),
                                .positions.offset = stream_written(writer->positions)};
    writer->next_document = 0;
    writer->count = writer->skips.count = 0;
}

static BlockBound bound_block(const PostingsWriter *writer) {
    uint32_t greatest_tf = 0;
    uint64_t least_total = UINT32_MAX, its_tf = 1; // the least ratio, as a fraction
    for (size_t i = 0; i < writer->count; i++) {
        uint32_t tf = writer->tfs[i], total = writer->file_totals[writer->documents[i]];
        greatest_tf = MAX(greatest_tf, tf);
        if (total * its_tf < least_total * tf) {
            least_total = total;
            its_tf = tf;
        }
    }
    return (BlockBound){writer->documents[writer->count - 1], greatest_tf,
                        (uint32_t)(least_total / its_tf)};
}

static void pack_block(Task *task, PostingsWriter *writer) {
    uint32_t any_gap = 0, any_tf = 0, next = writer->next_document;
    for (size_t i = 0; i < writer->count; i++) {
        uint32_t document = writer->documents[i];
        any_gap |= writer->documents[i] = document - next;
        any_tf |= --writer->tfs[i];
        next = document + 1;
    }
    writer->next_document = next;
    Buffer *pending = &writer->postings->pending;
    uint8_t *out = buffer_room(task, pending, 2 + 2 * sizeof(uint32_t) * writer->count);
    if (!out)
        return;
    out[0] = (uint8_t)bit_width(any_gap);
    out[1] = (uint8_t)bit_width(any_tf);
    uint8_t *tfs = bits_pack(out + 2, writer->documents, writer->count, out[0]);
    buffer_end_at(pending, bits_pack(tfs, writer->tfs, writer->count, out[1]));
    stream_send(task, writer->postings);
}

void postings_write_block(Task *task, PostingsWriter *writer, bool needs_skip_entry) {
    BlockBound bound = needs_skip_entry ? bound_block(writer) : (BlockBound){0};
    pack_block(task, writer);
    writer->count = 0;
    if (!needs_skip_entry)
        return;
    const WordEntry *entry = &writer->entry;
    ARRAY_PUSH(task, &writer->skips,
               (SkipEntry){bound,
                           (uint32_t)(stream_written(writer->postings) - entry->postings.offset),
                           stream_written(writer->positions) - entry->positions.offset});
}

bool postings_end(Task *task, PostingsWriter *writer) {
    WordEntry *entry = &writer->entry;
    if (entry->df == 1)
        entry->only_document = writer->documents[0];
    else if (writer->count > 0)
        postings_write_block(task, writer, writer->skips.count > 0);
    if (writer->skips.count > 1)
        stream_write(
            task, writer->postings,
            (Bytes){(const uint8_t *)writer->skips.items, writer->skips.count * sizeof(SkipEntry)});
    entry->postings.size = stream_written(writer->postings) - entry->postings.offset;
    entry->positions.size = stream_written(writer->positions) - entry->positions.offset;
    return task_ok(task);
}
