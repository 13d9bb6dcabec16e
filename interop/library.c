#include "interop/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads) {
    *(unsigned long long *)loads = object->dlpi_adds;
    return 1;
}

typedef struct search {
    const char *stem;
    char path[PATH_MAX];
} search;

static int match(struct dl_phdr_info *object, size_t size, void *user) {
    search *wanted = user;
    if (strncmp(basename(object->dlpi_name), wanted->stem, strlen(wanted->stem)) != 0)
        return 0;
    snprintf(wanted->path, sizeof wanted->path, "%s", object->dlpi_name);
    return 1;
}

static anys_function *find(void *handle, const char *names) {
    anys_function *function = NULL;
    while (names && *names && !function) {
        char name[128];
        size_t length = strcspn(names, "|");
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        *(void **)&function = dlsym(handle, name);
        names += length + (names[length] == '|');
    }
    return function;
}

/* Python loads frameworks with local scope, so their symbols are found only through a handle. */
__attribute__((noinline)) static bool bind_if_loaded(anys_library *library) {
    search wanted = {library->stem};
    void *handle =
        dl_iterate_phdr(match, &wanted) ? dlopen(wanted.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle)
        return false;
    for (size_t i = ANYS_LIBRARY_SYMBOLS; i-- > 0;)
        atomic_store(&library->functions[i], find(handle, library->names[i]));
    return atomic_load(&library->functions[0]);
}

/* Looks again only when the loader has added something. */
bool anys_library_search(anys_library *library) {
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (loads == atomic_load(&library->loads_seen))
        return false;
    if (bind_if_loaded(library))
        return true;
    atomic_store(&library->loads_seen, loads);
    return false;
}
