#include "backends/common/vendor.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct loaded_copies {
    const char *stem;
    size_t count;
    char paths[2][PATH_MAX];
} loaded_copies;

static int note_copy(struct dl_phdr_info *object, size_t size, void *user) {
    loaded_copies *copies = user;
    if (strncmp(basename(object->dlpi_name), copies->stem, strlen(copies->stem)) == 0)
        snprintf(copies->paths[copies->count++], PATH_MAX, "%s", object->dlpi_name);
    return copies->count == ANYS_COUNT(copies->paths);
}

/* The loader's message starts with the name as asked for only if it found no such file. Otherwise
 * it starts with the file's path, or with the name of a missing dependency. */
static bool was_not_found(const char *candidate, const char *error) {
    size_t length = strlen(candidate);
    return strncmp(error, candidate, length) == 0 && error[length] == ':' &&
           (candidate[0] != '/' || access(candidate, F_OK) != 0);
}

static anys_status load_candidate(const char *const *candidates, void **handle) {
    for (const char *const *candidate = candidates; *candidate; candidate++) {
        *handle = dlopen(*candidate, RTLD_NOW | RTLD_LOCAL);
        if (*handle)
            return ANYS_OK;
        const char *error = dlerror();
        if (!was_not_found(*candidate, error))
            return ANYS_HOST_FAIL(ANYS_ERROR_DRIVER, "the vendor library %s cannot be loaded: %s",
                                  *candidate, error);
    }
    return ANYS_HOST_FAIL(ANYS_ERROR_NO_DEVICE,
                          "the vendor library is missing: the loader finds no %s%s", candidates[0],
                          candidates[1] ? " or other version of it" : "");
}

static anys_status note_path(anys_vendor_library *library) {
    struct link_map *object;
    dlinfo(library->handle, RTLD_DI_LINKMAP, &object);
    snprintf(library->path, sizeof library->path, "%s", object->l_name);
    return ANYS_OK;
}

anys_status anys_vendor_load(const char *stem, const char *const *candidates,
                             anys_vendor_library *library) {
    loaded_copies copies = {.stem = stem};
    dl_iterate_phdr(note_copy, &copies);
    if (copies.count > 1)
        return ANYS_HOST_FAIL(
            ANYS_ERROR_DRIVER,
            "two copies of the vendor library are loaded, which share no objects: "
            "%s and %s",
            copies.paths[0], copies.paths[1]);
    library->handle = copies.count ? dlopen(copies.paths[0], RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (!library->handle)
        ANYS_TRY(load_candidate(candidates, &library->handle));
    return note_path(library);
}

anys_status anys_vendor_load_chosen(const char *variable, const char *path,
                                    anys_vendor_library *library) {
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle)
        return ANYS_HOST_FAIL(ANYS_ERROR_DRIVER, "the library in $%s cannot be loaded: %s",
                              variable, dlerror());
    return note_path(library);
}

const char *anys_vendor_bind(const anys_vendor_library *library, const anys_vendor_symbol *symbols,
                             size_t count) {
    const char *missing = NULL;
    for (const anys_vendor_symbol *symbol = symbols; symbol < symbols + count; symbol++) {
        void *address = dlsym(library->handle, symbol->name);
        memcpy(symbol->pointer, &address, sizeof address);
        if (!address && symbol->required && !missing)
            missing = symbol->name;
    }
    return missing;
}

anys_status anys_vendor_too_old(const anys_vendor_library *library, const char *missing) {
    return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED, "the symbol %s is missing: %s is too old",
                          missing, library->path);
}
