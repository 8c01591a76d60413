#include "build/progress.h"

#include "base/clock.h"

#include <stdio.h>

#define SECONDS_BETWEEN_DRAWINGS 0.1

void progress_start(Progress *progress) {
    if (progress)
        progress->started = progress->drawn = monotonic_seconds();
}

static double share_done(const Progress *progress) {
    if (progress->expected_bytes > 0)
        return (double)progress->bytes / (double)progress->expected_bytes;
    return (double)progress->files / (double)(progress->expected_files + 1);
}

static void draw(Progress *progress, bool is_final) {
    progress->drawn = monotonic_seconds();
    double elapsed = progress->drawn - progress->started + 1e-9, done = share_done(progress);
    double megabytes = (double)progress->bytes / 1e6;
    double left = is_final || done <= 0 || done >= 1 ? 0 : elapsed * (1 - done) / done;
    char line[160];
    int width = snprintf(
        line, sizeof line, "%.40s: %llu/%llu files, %.1f MB, %.0f MB/s, %.0f s left",
        progress->name, (unsigned long long)progress->files,
        (unsigned long long)progress->expected_files, megabytes, megabytes / elapsed, left);
    // Spaces, not an escape code, wipe the rest of a longer line: this may be going to a file.
    fprintf(stderr, "\r%-*s%s", progress->width, line, is_final ? "\n" : "");
    fflush(stderr);
    progress->width = width;
}

void progress_add(Progress *progress, uint64_t files, uint64_t bytes) {
    if (!progress)
        return;
    progress->files += files;
    progress->bytes += bytes;
    if (monotonic_seconds() - progress->drawn >= SECONDS_BETWEEN_DRAWINGS)
        draw(progress, false);
}

void progress_end(Progress *progress) {
    if (progress && progress->files > 0)
        draw(progress, true);
}
