#include "package.h"

#include <jansson.h>
#include <zip.h>

#include <err.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define MODEL_FILES "*data/aotinductor/*/*"
#define REFUSE(...) (warnx(__VA_ARGS__), false)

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
static bool copy_out(const char *path, zip_file_t *from, const char *target) {
    FILE *to = fopen(target, "wx");
    if (!to)
        return REFUSE("cannot unpack %s: %s", target, strerror(errno));
    char chunk[1 << 16];
    zip_int64_t bytes;
    while ((bytes = zip_fread(from, chunk, sizeof chunk)) > 0 &&
           fwrite(chunk, (size_t)bytes, 1, to))
        continue;
    if (fclose(to) || bytes > 0)
        return REFUSE("cannot unpack %s: %s", target, strerror(errno));
    return !bytes ||
           REFUSE("%s is damaged: %s: %s", path, basename(target), zip_file_strerror(from));
}

static bool extract(const char *path, zip_t *archive, zip_uint64_t index, const char *target) {
    zip_file_t *from = zip_fopen_index(archive, index, 0);
    if (!from)
        return REFUSE("%s is damaged: %s", path, zip_strerror(archive));
    bool copied = copy_out(path, from, target);
    zip_fclose(from);
    return copied;
}

static bool read_kind(const char *path, const char *metadata, bool *for_gpu) {
    json_error_t error;
    const char *kind = NULL;
    json_t *root = json_load_file(metadata, 0, &error);
    if (root)
        json_unpack_ex(root, &error, 0, "{s:s}", "AOTI_DEVICE_KEY", &kind);
    *for_gpu = kind && strcmp(kind, "cuda") == 0;
    bool known = *for_gpu || (kind && strcmp(kind, "cpu") == 0);
    if (!kind)
        warnx("%s is damaged: its metadata: %s", path, error.text);
    else if (!known)
        warnx("%s is for %s, and only cpu and cuda packages can be run", path, kind);
    json_decref(root);
    return known;
}

static bool unpack(const char *path, zip_t *archive, const char *folder, package *unpacked) {
    char target[PATH_MAX], metadata[PATH_MAX] = "";
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *entry = zip_get_name(archive, (zip_uint64_t)i, 0);
        /* Only the last part of a name is used, so none can lead out of the folder. */
        const char *name = entry && matches(MODEL_FILES, entry) ? basename(entry) : "";
        if (!*name)
            continue;
        for (size_t k = 0; k < sizeof unsupported / sizeof *unsupported; k++)
            if (matches(unsupported[k].pattern, name))
                return REFUSE("cannot run %s: %s", path, unsupported[k].reason);
        if (snprintf(target, sizeof target, "%s/%s", folder, name) >= PATH_MAX)
            return REFUSE("%s is damaged: a file's name is too long", path);
        if (matches("*.so", name)) {
            if (*unpacked->library)
                return REFUSE("cannot run %s: it holds more than one model", path);
            memcpy(unpacked->library, target, sizeof target);
        } else if (matches("*_metadata.json", name)) {
            memcpy(metadata, target, sizeof target);
        }
        if (!extract(path, archive, (zip_uint64_t)i, target))
            return false;
    }
    if (!*unpacked->library)
        return REFUSE("%s holds no compiled model; make it with aoti_compile_and_package", path);
    if (!*metadata)
        return REFUSE("%s is damaged: it has no metadata", path);
    return read_kind(path, metadata, &unpacked->for_gpu);
}

bool package_unpack(const char *path, const char *folder, package *unpacked) {
    int code;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        warnx("cannot open %s: %s", path, zip_error_strerror(&error));
        zip_error_fini(&error);
        return false;
    }
    *unpacked = (package){0};
    bool whole = unpack(path, archive, folder, unpacked);
    zip_discard(archive);
    return whole;
}
