// Which file a name or a descriptor leads to.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    dev_t device;
    ino_t inode;
} FileId;

static inline bool is_same_file(FileId id, const struct stat *status) {
    return id.device == status->st_dev && id.inode == status->st_ino;
}

static inline FileId file_id_of(const struct stat *status) {
    return (FileId){status->st_dev, status->st_ino};
}
