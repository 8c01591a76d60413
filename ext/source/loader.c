#include "source/loader.h"

#include "base/hash.h"

static Origin origin_of(const Loader *loader, const Entry *entry) {
    return (Origin){loader->source, loader->rules, entry->key, &loader->intake.watch};
}

bool loader_fetch(Task *task, Loader *loader, const Entry *entry, Content *content) {
    const Source *source = loader->source;
    bool is_there = source->fetch(task, source, loader->rules, entry, &loader->intake, content);
    if (!excuse_unreadable(task, origin_of(loader, entry)))
        return is_there && task_ok(task);
    *content = (Content){STATUS_INVALID, NOTE_UNREADABLE, .bytes = entry->size,
                         .hash = hash_number(entry->size, STATUS_INVALID)};
    return true;
}

bool loader_decode(Task *task, Loader *loader, const Entry *entry, Content *content) {
    return decode_content(task, origin_of(loader, entry), &loader->decoded, content);
}

void loader_release(Loader *loader) {
    buffer_free(&loader->intake.bytes);
    decoded_free(&loader->decoded);
}
