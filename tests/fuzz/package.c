/* A model's package unpacks into plain files of its folder, and nowhere else. Checksums would stop
 * nearly every change to a zip, so an input that is none is zipped first: its lines are names and
 * contents in turn. */
#include "tests/fuzz/fuzz.h"

#include "examples/aoti/package.h"

#include <zip.h>

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the working folder, which ./run makes for the purpose. */
#define FOLDER "outer/unpacked"

static const char *zip_lines(char *lines) {
    zip_t *archive = zip_open("input.zip", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (const char *name, *contents;
         (name = strsep(&lines, "\n")) && (contents = strsep(&lines, "\n"));) {
        zip_source_t *source = zip_source_buffer(archive, contents, strlen(contents), false);
        zip_int64_t index = zip_file_add(archive, name, source, 0);
        if (index < 0)
            zip_source_free(source);
        else
            zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive))
        zip_discard(archive);
    return "input.zip";
}

static void remove_plain_files(const char *folder) {
    DIR *listing = opendir(folder);
    for (const struct dirent *file; (file = readdir(listing));)
        unlinkat(dirfd(listing), file->d_name, 0);
    closedir(listing);
}

/* Even a broken reader must not get out of the working folder. */
static bool climbs_too_far(const uint8_t *data, size_t bytes) {
    int climbs = 0;
    for (size_t i = 1; i < bytes; i++)
        climbs += data[i - 1] == '.' && data[i] == '.';
    return climbs > 2;
}

void fuzz(const uint8_t *data, size_t bytes) {
    if (climbs_too_far(data, bytes))
        return;
    char *lines = strndup((const char *)data, bytes);
    const char *path = strncmp(lines, "PK", 2) == 0 ? as_file(data, bytes) : zip_lines(lines);
    free(lines);

    mkdir("outer", 0700);
    mkdir(FOLDER, 0700);
    package unpacked;
    if (package_unpack(path, FOLDER, &unpacked))
        assert(strrchr(unpacked.library, '/') == unpacked.library + strlen(FOLDER) &&
               access(unpacked.library, R_OK) == 0);
    remove_plain_files(FOLDER);
    bool left_nothing = rmdir(FOLDER) == 0 && rmdir("outer") == 0;
    assert(left_nothing);
}
