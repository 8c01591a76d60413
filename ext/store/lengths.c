#include "store/lengths.h"

_Static_assert(SMALL_CHUNK % sizeof(uint32_t) == 0, "no length lies across two chunks");

const Chunk *lengths_hold_chunk(Task *task, const Segment *segment, uint64_t number) {
    // Holding a chunk changes nothing that the segment's users can see.
    HeldChunks *held = &((Segment *)segment)->held[STREAM_LENGTHS];
    size_t count = (segment->summary.stream_size[STREAM_LENGTHS] + SMALL_CHUNK - 1) / SMALL_CHUNK;
    if (number >= count) {
        task_corrupt(task, "a posting names no document");
        return NULL;
    }
    if (!held->items) {
        held->items = allocate(task, count, sizeof(Chunk *));
        if (!held->items)
            return NULL;
        held->count = held->capacity = count;
    }
    return held->items[number] = segment_chunk(task, segment, STREAM_LENGTHS, number);
}

bool length_table_add(Task *task, LengthTable *table, uint32_t length) {
    size_t size = (size_t)1 << table->shift;
    uint8_t *room = buffer_room(task, &table->bytes, size);
    if (room) {
        store_u64(room, length);
        table->bytes.size += size;
    }
    return room != NULL;
}
