#include "source/loader.h"

bool loader_fetch(Task *task, Loader *loader, const Entry *entry, Content *content) {
    const Source *source = loader->source;
    return source->fetch(task, source, loader->rules, entry, &loader->intake, content);
}

bool loader_decode(Task *task, Loader *loader, const Entry *entry, Content *content) {
    return decode_content(task, loader->source, loader->rules, entry->key, &loader->decoded,
                          content);
}

void loader_release(Loader *loader) {
    buffer_free(&loader->intake.bytes);
    buffer_free(&loader->decoded.text);
    ARRAY_FREE(&loader->decoded.values);
}
