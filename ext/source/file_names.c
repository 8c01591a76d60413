#include "source/file_names.h"

#include "source/path.h"

const Format *const ALL_FORMATS[FORMAT_COUNT] = {&HTML_FORMAT, &DOCX_FORMAT, &ODT_FORMAT,
                                                 &EPUB_FORMAT, &XML_FORMAT,  &PDF_FORMAT};

// In lower case. One that is too long to be known is empty.
typedef struct {
    char text[12];
    size_t size;
} Extension;

static Extension extension_of(Bytes file) {
    Extension extension = {0};
    size_t start = file.size;
    while (start > 0 && file.size - start < sizeof extension.text && file.data[start - 1] != '.')
        start--;
    if (start == 0 || file.data[start - 1] != '.')
        return extension;
    for (; start < file.size; start++) {
        uint8_t byte = file.data[start];
        extension.text[extension.size++] = (char)(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
    }
    return extension;
}

// `list` is parted by spaces.
static bool is_among(const Extension *extension, const char *list) {
    size_t size = extension->size;
    for (const char *at = list; size > 0 && (at = strchr(at, extension->text[0])) && *at; at++)
        if ((at == list || at[-1] == ' ') && strncmp(at, extension->text, size) == 0 &&
            strcspn(at, " ") == size)
            return true;
    return false;
}

#define PACKED "gz bz2 xz zst"

static Extension extension_when_unpacked(Bytes file) {
    Extension last = extension_of(file);
    return is_among(&last, PACKED) ? extension_of(bytes_slice(file, 0, file.size - last.size - 1))
                                   : last;
}

const Format *format_of_name(Bytes file) {
    Extension extension = extension_when_unpacked(file);
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (is_among(&extension, ALL_FORMATS[i]->extensions))
            // Word keeps the name of whoever has "a.docx" open in "~$a.docx".
            return ALL_FORMATS[i] == &DOCX_FORMAT &&
                           bytes_start_with(path_base_name(file), bytes_of("~$"))
                       ? NULL
                       : ALL_FORMATS[i];
    return NULL;
}

bool name_is_of_archive(Bytes file) {
    Extension last = extension_of(file), unpacked = extension_when_unpacked(file);
    return is_among(&last, "zip tgz tbz tbz2 txz tzst") || is_among(&unpacked, "tar");
}

bool name_is_of_zip(Bytes file) {
    Extension last = extension_of(file);
    return is_among(&last, "zip");
}

bool name_is_of_packed_file(Bytes file) {
    Extension last = extension_of(file);
    return is_among(&last, PACKED);
}
