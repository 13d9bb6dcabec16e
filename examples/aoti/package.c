#include "package.h"

#include <jansson.h>
#include <zip.h>

#include <err.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODEL_FILES "*data/aotinductor/*/*"

static const struct {
    const char *pattern, *reason;
} unsupported[] = {
    {"*.wrapper.json", "its model calls operators that only PyTorch's C++ executor can run"},
    {"*_weights.blob", "its weights are outside the model's library"},
    {"weights_config.json", "its weights are outside the model's library"},
};

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, 0) == 0;
}

/* Reading to the end checks the entry's checksum. */
static void extract(const char *path, zip_t *archive, zip_uint64_t index, const char *target) {
    zip_file_t *from = zip_fopen_index(archive, index, 0);
    if (!from)
        errx(EXIT_FAILURE, "%s is damaged: %s", path, zip_strerror(archive));
    FILE *to = fopen(target, "wx");
    if (!to)
        err(EXIT_FAILURE, "cannot unpack %s", target);
    char chunk[1 << 16];
    zip_int64_t bytes;
    while ((bytes = zip_fread(from, chunk, sizeof chunk)) > 0 &&
           fwrite(chunk, (size_t)bytes, 1, to))
        continue;
    if (bytes < 0)
        errx(EXIT_FAILURE, "%s is damaged: %s: %s", path, basename(target),
             zip_file_strerror(from));
    if (fclose(to) || bytes)
        err(EXIT_FAILURE, "cannot unpack %s", target);
    zip_fclose(from);
}

static bool is_for_gpu(const char *path, const char *metadata) {
    json_error_t error;
    const char *kind;
    json_t *root = json_load_file(metadata, 0, &error);
    if (!root || json_unpack_ex(root, &error, 0, "{s:s}", "AOTI_DEVICE_KEY", &kind))
        errx(EXIT_FAILURE, "%s is damaged: its metadata: %s", path, error.text);
    bool for_gpu = strcmp(kind, "cuda") == 0;
    if (!for_gpu && strcmp(kind, "cpu") != 0)
        errx(EXIT_FAILURE, "%s is for %s, and only cpu and cuda packages can be run", path, kind);
    json_decref(root);
    return for_gpu;
}

package package_unpack(const char *path, const char *folder) {
    int code;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        errx(EXIT_FAILURE, "cannot open %s: %s", path, zip_error_strerror(&error));
    }

    package unpacked = {0};
    char target[PATH_MAX], metadata[PATH_MAX] = "";
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *entry = zip_get_name(archive, (zip_uint64_t)i, 0);
        /* Only the last part of a name is used, so none can lead out of the folder. */
        const char *name = entry && matches(MODEL_FILES, entry) ? basename(entry) : "";
        if (!*name)
            continue;
        for (size_t k = 0; k < sizeof unsupported / sizeof *unsupported; k++)
            if (matches(unsupported[k].pattern, name))
                errx(EXIT_FAILURE, "cannot run %s: %s", path, unsupported[k].reason);
        if (snprintf(target, sizeof target, "%s/%s", folder, name) >= PATH_MAX)
            errx(EXIT_FAILURE, "%s is damaged: a file's name is too long", path);
        if (matches("*.so", name)) {
            if (*unpacked.library)
                errx(EXIT_FAILURE, "cannot run %s: it holds more than one model", path);
            memcpy(unpacked.library, target, sizeof target);
        } else if (matches("*_metadata.json", name)) {
            memcpy(metadata, target, sizeof target);
        }
        extract(path, archive, (zip_uint64_t)i, target);
    }
    zip_discard(archive);

    if (!*unpacked.library)
        errx(EXIT_FAILURE, "%s holds no compiled model; make it with aoti_compile_and_package",
             path);
    if (!*metadata)
        errx(EXIT_FAILURE, "%s is damaged: it has no metadata", path);
    unpacked.for_gpu = is_for_gpu(path, metadata);
    return unpacked;
}
