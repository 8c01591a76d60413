#include "formats/format.h"

static void version(Task *task, Buffer *out) {
    buffer_append_text(task, out, "0");
}
static void charset(Task *task, Bytes document, Buffer *name) {
    (void)task, (void)document, (void)name;
}
static void extract(Task *task, Bytes document, Extraction out) {
    buffer_append(task, out.text, document);
}
const Format HTML_FORMAT = {"html", "html htm xhtml", version, charset, extract, false},
             XML_FORMAT = {"xml", "xml", version, charset, extract, false},
             DOCX_FORMAT = {"docx", "docx", version, NULL, extract, false},
             ODT_FORMAT = {"odt", "odt", version, NULL, extract, false},
             EPUB_FORMAT = {"epub", "epub", version, NULL, extract, false},
             PDF_FORMAT = {"pdf", "pdf", version, NULL, extract, true};
