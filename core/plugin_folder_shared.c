/* A shared library's plugins are beside it, so that the installed tree can be moved. */
#include "core/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void anys_plugin_folder(char *folder) {
    static const char inside_library = 0;
    Dl_info symbol;
    void *library;
    *folder = 0;
    /* The origin is absolute, where the file's name may be relative to a folder long since left. */
    if (dladdr1(&inside_library, &symbol, &library, RTLD_DL_LINKMAP) &&
        dlinfo(library, RTLD_DI_ORIGIN, folder) == 0) {
        size_t length = strlen(folder);
        snprintf(folder + length, PATH_MAX - length, "/%s", ANYS_PLUGIN_FOLDER_NAME);
    }
}
