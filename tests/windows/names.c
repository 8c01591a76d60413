// What no file system under wine can show: names that are not valid UTF-16, and shares.
#include "os/windows/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

static int failures;

static void expect(bool holds, const char *what) {
    if (!holds && ++failures < 20)
        printf("wrong: %s\n", what);
}

static void check_name(const wchar_t *wide) {
    char name[16], system_name[16];
    wchar_t *back;
    name_from_wide(wide, wcslen(wide), name);
    expect(os_ok(wide_from_relative(bytes_of(name), &back)) && wcscmp(back, wide) == 0, name);
    if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, system_name, 16, NULL, NULL))
        expect(strcmp(name, system_name) == 0, name);
    free(back);
}

// `ours` is NULL if the path is to be refused.
static void check_typed(const char *typed, const wchar_t *theirs, const char *ours) {
    wchar_t *wide;
    char *path = NULL;
    OsError error = wide_from_typed(typed, &wide);
    expect(ours ? os_ok(error) && wcscmp(wide, theirs) == 0 &&
                      os_ok(absolute_from_wide(wide, &path)) && strcmp(path, ours) == 0
                : error.kind == OS_MISSING,
           typed);
    free(wide);
    free(path);
}

int main(void) {
    for (unsigned unit = 1; unit <= 0xffff; unit++) {
        if (unit == '/' || unit == '\\' || unit == ':')
            continue;
        check_name((wchar_t[]){(wchar_t)unit, 0});
        check_name((wchar_t[]){0xd83d, (wchar_t)unit, 0});
        check_name((wchar_t[]){(wchar_t)unit, 0xde00, 0});
    }
    const char *refused[] = {"..\\a",    "a:b",  "C:/a", "\xc0\xaf",
                             "\xc1\x9c", "\xe9", "\x80", "\xff"};
    for (size_t i = 0; i < ARRAYSIZE(refused); i++) {
        wchar_t *wide;
        expect(wide_from_relative(bytes_of(refused[i]), &wide).kind == OS_MISSING, refused[i]);
    }
    const wchar_t *share = L"\\\\?\\UNC\\server\\share\\a";
    check_typed("\\\\server\\share\\b\\..\\a", share, "//server/share/a");
    check_typed("//server/share/a", share, "//server/share/a");
    check_typed("\\\\?\\UNC\\server\\share\\a", share, "//server/share/a");
    check_typed("C:\\", L"\\\\?\\C:\\", "C:/");
    check_typed("C:/a./nul", L"\\\\?\\C:\\a.\\nul", "C:/a./nul");
    check_typed("nul", NULL, NULL);
    check_typed("\\\\.\\pipe\\a", NULL, NULL);
    check_typed("//?/GLOBALROOT/Device", NULL, NULL);
    return failures > 0;
}
