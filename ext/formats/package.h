// A document that is a zip file of XML parts. They are unpacked in memory, and only when asked for.
#pragma once

#include "base/strings.h"
#include "formats/format.h"
#include "formats/markup.h"
#include "os/locale.h"

typedef struct {
    Bytes file;
    const SizeWatch *watch;
    uint64_t unpacked; // bytes so far
    ThreadLocale locale;
} Package;

static inline Package package_of(Bytes file, Extraction out) {
    return (Package){.file = file, .watch = out.watch};
}

static inline void package_free(Package *package) {
    utf8_locale_free(&package->locale);
}

// The size of the name up to and with its last slash.
size_t part_folder_size(Bytes path);

// Adds the name of the part that `target` leads to from the part `base`. Names are in NFC, and
// their ASCII in lower case.
void add_part_name(Task *task, StringList *names, Bytes base, Bytes target);

typedef enum { PART_OPTIONAL, PART_REQUIRED } Need;

// Unpacks the parts in one pass, and gives each to `read` as UTF-8, in the list's order. A part
// that is named twice is read once.
void package_read(Task *task, Package *package, const StringList *names, Need need,
                  void (*read)(Task *task, Bytes part, Listener *listener), Listener *listener);

// The same for one part, of XML.
void package_parse(Task *task, Package *package, Bytes name, Need need, Listener *listener);
