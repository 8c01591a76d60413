#include "source/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_directory(int directory, const struct dirent *entry, bool follows_links) {
    if (entry->d_type != DT_UNKNOWN && !(entry->d_type == DT_LNK && follows_links))
        return entry->d_type == DT_DIR;
    struct stat status;
    return fstatat(directory, entry->d_name, &status, follows_links ? 0 : AT_SYMLINK_NOFOLLOW) ==
               0 &&
           S_ISDIR(status.st_mode);
}

int listing_read(Task *task, int directory, bool follows_links, StringList *names) {
    int copy = fcntl(directory, F_DUPFD_CLOEXEC, 0); // closedir closes it
    DIR *stream = copy < 0 ? NULL : fdopendir(copy);
    int error_number = errno;
    if (!stream) {
        if (copy >= 0)
            close(copy);
        return error_number;
    }
    Buffer name = {0};
    error_number = 0;
    for (size_t turn = 0; task_tick(task, turn); turn++) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            error_number = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        buffer_set(task, &name, bytes_of(entry->d_name));
        if (!is_directory(directory, entry, false))
            string_list_add(task, names, buffer_bytes(&name));
        if (is_directory(directory, entry, follows_links) && buffer_append_byte(task, &name, '/'))
            string_list_add(task, names, buffer_bytes(&name));
    }
    buffer_free(&name);
    closedir(stream);
    string_list_sort_distinct(task, names, compare_strings);
    return error_number;
}
