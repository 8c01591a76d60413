#include "source/file_content.h"

#include "base/hash.h"
#include "base/key.h"
#include "source/gzip.h"

enum {
    FIRST_READ = 64 << 10,
    LONGEST_READ = 4 << 20, // between polls
    // Past this, packed data is measured before it is kept, so that a bomb costs no memory.
    MOST_UNMEASURED_BYTES = 32 << 20,
};

static bool check_size(Task *task, const Stream *stream, uint64_t size) {
    if (size > MAX_DOCUMENT_BYTES)
        task_fail(task, SQLITE_TOOBIG,
                  "'%.*s' holds more than 2 GiB of text; split it, or leave it out with exclude",
                  BYTES_FORMAT(stream->name));
    return task_ok(task);
}

// Reads until `bytes` holds `limit` of them. Returns whether the stream ended first.
static bool read_up_to(Task *task, Stream *stream, Buffer *bytes, size_t limit) {
    while (bytes->size < limit && buffer_room(task, bytes, limit - bytes->size)) {
        size_t got = stream->read(task, stream, bytes->data + bytes->size,
                                  MIN(limit - bytes->size, LONGEST_READ));
        bytes->size += got;
        if (got == 0 || (bytes->size > FIRST_READ && !task_poll(task)))
            return true;
    }
    return !task_ok(task);
}

// The size of the whole stream. Starts it again.
static uint64_t measure(Task *task, Stream *stream, Buffer *bytes) {
    uint64_t size = bytes->size;
    for (size_t got = 1; got > 0 && check_size(task, stream, size) && task_poll(task); size += got)
        got = stream->read(task, stream, bytes->data, FIRST_READ);
    bytes->size = 0;
    stream->rewind(task, stream);
    return size;
}

// Reads the whole stream, unless its start shows that it is binary.
static DocumentStatus read_whole(Task *task, Stream *stream, uint64_t listed_size,
                                 const TextRules *rules, Intake *intake) {
    Buffer *bytes = &intake->bytes;
    bool has_ended = read_up_to(task, stream, bytes, FIRST_READ);
    if (file_is_binary(task, rules, stream->name, buffer_bytes(bytes)))
        return STATUS_BINARY;
    for (uint64_t expected = listed_size; !has_ended;) {
        if (stream->is_packed && bytes->size >= MOST_UNMEASURED_BYTES && bytes->size > expected)
            expected = measure(task, stream, bytes);
        if (!check_size(task, stream, MAX(bytes->size, expected)))
            break;
        // One byte more than is expected, so as to meet the end.
        size_t limit =
            MIN(bytes->size > expected ? 2 * bytes->size : expected, MAX_DOCUMENT_BYTES) + 1;
        watch_expect(&intake->watch, limit);
        has_ended = read_up_to(task, stream, bytes, limit);
    }
    return STATUS_INDEXED;
}

// Fills the intake and sets the status. False if the file has vanished.
static bool read_file(Task *task, Root root, const TextRules *rules, const Entry *entry,
                      Intake *intake, Content *content) {
    Bytes name = key_payload(entry->key);
    FileStream file;
    if (!file_stream_open(task, &file, root, name, entry->size))
        return false;
    Stream *unpacked = bytes_end_with(name, bytes_of(".gz")) ? gzip_open(task, &file.stream) : NULL;
    if (task_ok(task))
        content->status =
            read_whole(task, unpacked ? unpacked : &file.stream, entry->size, rules, intake);
    content->belies_listing = content->status == STATUS_INDEXED && file.offset != entry->size;
    if (unpacked)
        unpacked->close(unpacked);
    file.stream.close(&file.stream);
    return task_ok(task);
}

bool file_fetch(Task *task, Root root, const TextRules *rules, const Entry *entry, Intake *intake,
                Content *content) {
    *content = (Content){.status = entry->status, .bytes = entry->size};
    intake->bytes.size = 0;
    if (entry->status == STATUS_INDEXED && !entry->is_empty &&
        !read_file(task, root, rules, entry, intake, content))
        return false;
    if (content->status != STATUS_INDEXED) {
        content->hash = hash_number(entry->size, content->status);
        return task_ok(task);
    }
    intake->whole = (Value){.size = (uint32_t)intake->bytes.size, .is_blob = true};
    content->text = buffer_bytes(&intake->bytes);
    content->values = &intake->whole;
    content->value_count = 1;
    content->bytes = content->text.size;
    content->hash = hash_bytes(content->text, 0);
    return task_ok(task);
}
