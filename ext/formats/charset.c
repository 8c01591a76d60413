#include "formats/charset.h"

#include "formats/ascii.h"
#include "formats/markup.h"

enum { MAX_LABEL_BYTES = 40, MAX_DECLARATION_BYTES = 1024, ELEMENTS_PAST_HEAD = 16 };

// Pages that name an old standard use its vendor's extensions. A label that could be read as ASCII
// is wrong if it says UTF-16.
static const struct {
    const char *name, *labels;
} MEANINGS[] = {
    {"utf-8", " utf8 unicode-1-1-utf-8 utf-16 utf-16le utf-16be unicode ucs-2 "},
    {"windows-1252", " iso-8859-1 iso8859-1 iso_8859-1 iso88591 latin1 l1 ascii us-ascii "
                     "ansi_x3.4-1968 x-cp1252 x-user-defined "},
    {"windows-1254", " iso-8859-9 iso8859-9 iso_8859-9 latin5 l5 "},
    {"cp874", " iso-8859-11 tis-620 windows-874 "},
    {"iso-8859-8", " iso-8859-8-i "},
    {"gb18030", " gb2312 gb_2312-80 gbk x-gbk chinese "},
    {"cp932", " shift_jis shift-jis sjis x-sjis ms_kanji windows-31j "},
    {"euc-jp", " x-euc-jp "},
    {"cp949", " euc-kr ks_c_5601-1987 korean windows-949 "},
    {"macintosh", " x-mac-roman "},
    {"mac-cyrillic", " x-mac-cyrillic "},
};

// The label ends at a quote, a semicolon, a space or anything else that no name has.
static void append_name(Task *task, Bytes text, Buffer *name) {
    char label[MAX_LABEL_BYTES + 3] = " ";
    size_t size = 0;
    text = skip_white(text);
    for (; size < MIN(text.size, MAX_LABEL_BYTES); size++) {
        uint8_t byte = text.data[size];
        if (byte <= ' ' || byte > '~' || strchr("\"';,/>?", byte))
            break;
        label[size + 1] = (char)ascii_lower(byte);
    }
    label[size + 1] = ' ';
    for (size_t i = 0; i < LENGTH_OF(MEANINGS); i++) {
        if (strstr(MEANINGS[i].labels, label)) {
            buffer_append_text(task, name, MEANINGS[i].name);
            return;
        }
    }
    buffer_append(task, name, (Bytes){(const uint8_t *)label + 1, size});
}

// From `key = "label"`, in which the quotes are optional.
static void append_setting(Task *task, Bytes text, const char *key, Buffer *name) {
    Bytes value = value_after(text, key, '=');
    if (value.size > 0)
        append_name(task, bytes_from(value, value.data[0] == '"' || value.data[0] == '\''), name);
}

void read_xml_charset(Task *task, Bytes document, Buffer *name) {
    if (!bytes_start_with(document, bytes_of("<?xml")))
        return;
    const uint8_t *end = memchr(document.data, '>', MIN(document.size, MAX_DECLARATION_BYTES));
    if (end)
        append_setting(task, (Bytes){document.data, (size_t)(end - document.data)}, "encoding",
                       name);
}

typedef struct {
    Listener listener;
    Buffer *name;
    unsigned elements_past_head;
} MetaSearch;

// A stray tag or word before the <meta> ends the head early, so the search goes a little further.
static void look_for_meta(Task *task, Listener *listener, const Element *element) {
    MetaSearch *search = (MetaSearch *)listener;
    if (element_is(element, "meta")) {
        Bytes label = element_attribute(element, "charset");
        if (label.size > 0)
            append_name(task, label, search->name);
        else if (starts_with_word(element_attribute(element, "http-equiv"), "content-type"))
            append_setting(task, element_attribute(element, "content"), "charset", search->name);
    }
    search->elements_past_head += search->elements_past_head || element_is(element, "body");
    listener->has_enough =
        search->name->size > 0 || search->elements_past_head > ELEMENTS_PAST_HEAD;
}

void read_html_charset(Task *task, Bytes document, Buffer *name) {
    MetaSearch search = {{.start = look_for_meta}, name, 0};
    parse_html_as_ascii(task, document, &search.listener);
    if (name->size == 0)
        read_xml_charset(task, document, name);
}
