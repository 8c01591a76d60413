// Stands in for pdftotext. The document, after "%PDF ", says what it is to do.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static void start_sleeper(void) {
    char own_path[MAX_PATH], command[] = "pdftotext sleep";
    PROCESS_INFORMATION started = {0};
    GetModuleFileNameA(NULL, own_path, sizeof own_path);
    CreateProcessA(own_path, command, NULL, NULL, TRUE, 0, NULL, NULL,
                   &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &started);
    printf("%lu", started.dwProcessId);
}

int main(int count, char **arguments) {
    static char document[4 << 20];
    if (strcmp(arguments[count - 1], "sleep") == 0)
        Sleep(60000);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    size_t size = fread(document, 1, sizeof document - 1, stdin);
    const char *order = document + strlen("%PDF ");
    printf("<pre>\n");
    if (strcmp(order, "fork") == 0) {
        start_sleeper();
    } else if (strncmp(order, "signal ", 7) == 0) {
        SetEvent(LongToHandle(strtol(order + 7, NULL, 10))); // NOLINT(performance-no-int-to-ptr)
        printf("tried");
    } else if (strcmp(order, "flood") == 0) {
        while (fwrite(document, 1, sizeof document, stdout))
            continue;
    } else if (strcmp(order, "hang") == 0) {
        Sleep(60000);
    } else {
        printf("%zu", size);
        for (int i = 1; i < count; i++)
            printf(" %s", arguments[i]);
    }
    printf("</pre>\n</body>\n</html>\n");
    return strcmp(order, "fail") == 0;
}
