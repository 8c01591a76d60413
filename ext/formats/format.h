// A format is a kind of document whose text has to be taken out: what a reader sees, in reading
// order, with the title first. Libraries do the parsing; each format's file says what is text.
//
// A reader runs on any thread, opens no file and uses no network. If the document is damaged,
// encrypted or past a limit, it fails with task_unreadable.
#pragma once

#include "base/buffer.h"
#include "base/document.h"

// Where a reader appends UTF-8. Other text may be there already.
typedef struct {
    Buffer *text;
    const SizeWatch *watch; // to be told as the text, or anything unpacked on the way, grows
} Extraction;

// In lower case. Every file's name is compared with these, and at one size that is quick.
enum { EXTENSION_SIZE = 8, MOST_EXTENSIONS = 6 };
typedef char Extensions[MOST_EXTENSIONS][EXTENSION_SIZE];

typedef struct {
    const char *name;
    Extensions extensions;
    // Appends what changes whenever the reader would give other text of some document.
    void (*append_version)(Task *task, Buffer *out);
    // NULL unless the document is itself text. Appends iconv's name for the encoding that it
    // declares, if it declares one.
    void (*read_charset)(Task *task, Bytes document, Buffer *name);
    // The document is not empty. One that is text comes as valid UTF-8 without a byte-order mark,
    // whatever it declares.
    void (*extract)(Task *task, Bytes document, Extraction out);
    bool runs_a_program;
} Format;

extern const Format HTML_FORMAT, DOCX_FORMAT, ODT_FORMAT, EPUB_FORMAT, XML_FORMAT, PDF_FORMAT;
