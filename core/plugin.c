#include "core/plugin.h"

#include "core/file.h"
#include "support/elf.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define PREFIX "anystream-"
#define SUFFIX ".so"

static const char *search_path(void) {
    const char *path = secure_getenv("ANYS_PLUGIN_PATH");
    return path ? path : "";
}

static anys_status find_in(const char *folder, anys_plugin_visitor *visit) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOMEM ? ANYS_FAIL_NO_MEMORY() : ANYS_OK;
    anys_status status = ANYS_OK;
    for (const struct dirent *file; status == ANYS_OK && (file = readdir(listing));) {
        char name[ANYS_NAME_BYTES], path[PATH_MAX + NAME_MAX + 1];
        int end = 0;
        if (sscanf(file->d_name, PREFIX "%31[a-z0-9_]" SUFFIX "%n", name, &end) == 1 && end &&
            !file->d_name[end]) {
            snprintf(path, sizeof path, "%s/%s", folder, file->d_name);
            status = visit(name, path);
        }
    }
    closedir(listing);
    return status;
}

anys_status anys_plugins_find(anys_plugin_visitor *visit) {
    char folder[PATH_MAX];
    for (const char *rest = search_path(); *rest;) {
        size_t length = strcspn(rest, ":");
        snprintf(folder, sizeof folder, "%.*s", (int)length, rest);
        ANYS_TRY(find_in(folder, visit));
        rest += length + (rest[length] == ':');
    }
    anys_plugin_folder(folder);
    return find_in(folder, visit);
}

void anys_plugin_note_missing(const char *name) {
    char folder[PATH_MAX];
    anys_plugin_folder(folder);
    anys_note_cause("the plugin is missing: no " PREFIX "%s" SUFFIX
                    ", nor one with that alias, in %s%s%s",
                    name, search_path(), *search_path() ? " or " : "", folder);
}

anys_status anys_plugin_load(const char *path, anys_backend_entry_point **entry) {
    char *image;
    size_t bytes;
    ANYS_TRY(anys_file_read(path, ANYS_MAX_MODULE_BYTES, &image, &bytes));
    bool cut_short = anys_is_elf(image, bytes) && !anys_elf_is_whole(image, bytes);
    free(image);
    if (cut_short)
        return ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "the file is truncated");

    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "%s", dlerror());
    *(void **)entry = dlsym(library, "anys_backend_entry");
    if (*entry)
        return ANYS_OK;
    dlclose(library);
    return ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "it does not export anys_backend_entry");
}
