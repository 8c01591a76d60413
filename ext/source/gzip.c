// A gzip file is one or more packed parts, end to end, which gzip's manual calls members.
#include "source/gzip.h"

#include <zlib.h>

#ifndef INVINDEX_TINY_BLOCKS
enum { INPUT_BYTES = 32 << 10 };
#else
enum { INPUT_BYTES = 16 };
#endif

enum { ONLY_GZIP = 16 + MAX_WBITS }; // how inflateInit2 is told the format

static const uint8_t MAGIC[] = {0x1f, 0x8b};

typedef struct {
    Stream stream;
    Stream *packed;
    enum { AT_START, IN_PART, AFTER_PART, NOT_GZIP } state;
    z_stream zlib;
    uint8_t input[INPUT_BYTES];
} Gzip;

// Whether at least `least` bytes of input are at hand, after reading more if need be.
static bool has_input(Task *task, Gzip *gzip, size_t least) {
    z_stream *zlib = &gzip->zlib;
    while (zlib->avail_in < least) {
        memmove(gzip->input, zlib->next_in, zlib->avail_in);
        zlib->next_in = gzip->input;
        size_t got = gzip->packed->read(task, gzip->packed, gzip->input + zlib->avail_in,
                                        INPUT_BYTES - zlib->avail_in);
        zlib->avail_in += (unsigned)got;
        if (got == 0 || !task_poll(task))
            return false;
    }
    return true;
}

static bool is_at_part(Task *task, Gzip *gzip) {
    return has_input(task, gzip, sizeof MAGIC) &&
           memcmp(gzip->zlib.next_in, MAGIC, sizeof MAGIC) == 0;
}

static bool fail(Task *task, const char *why) {
    return task_unreadable(task, "it is %s", why);
}

// False at the end. Zeros between and after parts are padding. Anything else may be a part whose
// start is damaged, so it must not be passed over.
static bool start_next_part(Task *task, Gzip *gzip) {
    z_stream *zlib = &gzip->zlib;
    for (; has_input(task, gzip, 1) && *zlib->next_in == 0; zlib->next_in++)
        zlib->avail_in--;
    if (zlib->avail_in == 0)
        return false;
    if (!is_at_part(task, gzip))
        return fail(task, "damaged, or has other data after its end");
    inflateReset(&gzip->zlib);
    gzip->state = IN_PART;
    return true;
}

static void inflate_some(Task *task, Gzip *gzip) {
    has_input(task, gzip, 1); // even without any, zlib may have output left
    int code = inflate(&gzip->zlib, Z_NO_FLUSH);
    if (code == Z_STREAM_END)
        gzip->state = AFTER_PART;
    else if (code == Z_MEM_ERROR)
        task_out_of_memory(task);
    else if (code != Z_OK)
        fail(task, code == Z_BUF_ERROR ? "truncated" : "damaged");
}

static size_t pass_on(Task *task, Gzip *gzip, uint8_t *to, size_t size) {
    z_stream *zlib = &gzip->zlib;
    size = has_input(task, gzip, 1) ? MIN(size, zlib->avail_in) : 0;
    memcpy(to, zlib->next_in, size);
    zlib->next_in += size;
    zlib->avail_in -= (unsigned)size;
    return size;
}

static size_t gzip_read(Task *task, Stream *stream, uint8_t *to, size_t size) {
    Gzip *gzip = (Gzip *)stream;
    if (gzip->state == AT_START)
        gzip->state = is_at_part(task, gzip) ? IN_PART : NOT_GZIP;
    if (gzip->state == NOT_GZIP)
        return pass_on(task, gzip, to, size);
    gzip->zlib.next_out = to;
    gzip->zlib.avail_out = (unsigned)size;
    while (gzip->zlib.avail_out > 0 && task_ok(task) &&
           (gzip->state == IN_PART || start_next_part(task, gzip)))
        inflate_some(task, gzip);
    return task_ok(task) ? size - gzip->zlib.avail_out : 0;
}

static void gzip_rewind(Task *task, Stream *stream) {
    Gzip *gzip = (Gzip *)stream;
    gzip->packed->rewind(task, gzip->packed);
    gzip->state = AT_START;
    gzip->zlib.avail_in = 0;
    inflateReset(&gzip->zlib);
}

static void gzip_close(Stream *stream) {
    inflateEnd(&((Gzip *)stream)->zlib);
    free(stream);
}

Stream *gzip_open(Task *task, Stream *packed) {
    Gzip *gzip = allocate(task, 1, sizeof *gzip);
    if (!gzip)
        return NULL;
    gzip->stream = (Stream){gzip_read, gzip_rewind, gzip_close, packed->name, .is_packed = true};
    gzip->packed = packed;
    gzip->zlib.next_in = gzip->input;
    if (inflateInit2(&gzip->zlib, ONLY_GZIP) == Z_OK)
        return &gzip->stream;
    task_out_of_memory(task);
    free(gzip);
    return NULL;
}
