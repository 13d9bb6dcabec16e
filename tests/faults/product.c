#include "tests/faults/product.h"

#include "tests/faults/ledger.h"
#include "tests/support/paths.h"

#include <dlfcn.h>
#include <err.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct object {
    const char *path;
    uintptr_t start, end;
} object;

static object program, objects[16];
static size_t object_count;
static pthread_key_t thread_key;

static bool is_product(const char *path) {
    const char *name = strrchr(path, '/');
    return fnmatch("*anystream-*.so", name ? name : path, 0) == 0;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *unused) {
    bool ours = is_product(info->dlpi_name);
    object found = {info->dlpi_name, info->dlpi_addr};
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        found.end = found.start + part->p_vaddr + part->p_memsz;
        if (ours && part->p_flags & PF_W)
            ledger_add_root((void *)(found.start + part->p_vaddr), part->p_memsz);
    }
    if (ours)
        objects[object_count++] = found;
    else if (!program.path)
        program = found;
    return 0;
}

static void forget_thread(void *data) {
    ledger_remove(data);
}

void product_load(void) {
    const char *chosen = getenv("ANYS_PLUGIN_PATH");
    char beside[PATH_MAX], pattern[2 * PATH_MAX];
    beside_program(".", beside);
    snprintf(pattern, sizeof pattern, "%s/anystream-*.so", chosen ? chosen : beside);
    glob_t plugins = {0};
    glob(pattern, 0, NULL, &plugins);
    snprintf(pattern, sizeof pattern, "%s/anystream-*.so", beside);
    glob(pattern, GLOB_APPEND, NULL, &plugins);
    for (size_t i = 0; i < plugins.gl_pathc; i++)
        if (!dlopen(plugins.gl_pathv[i], RTLD_NOW))
            errx(EXIT_FAILURE, "%s", dlerror());
    globfree(&plugins);
    dl_iterate_phdr(note_object, NULL);
    pthread_key_create(&thread_key, forget_thread);
}

static bool holds(const object *each, const void *address) {
    return (uintptr_t)address >= each->start && (uintptr_t)address < each->end;
}

static const object *object_at(const void *address) {
    for (size_t i = 0; i < object_count; i++)
        if (holds(&objects[i], address))
            return &objects[i];
    return NULL;
}

bool in_product(const void *address) {
    return object_at(address);
}

bool in_program(const void *address) {
    return holds(&program, address);
}

/* Only the library has any, and it comes first. */
static int note_thread_data(struct dl_phdr_info *info, size_t size, void *unused) {
    if (!is_product(info->dlpi_name))
        return 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_TLS)
            ledger_add_root(info->dlpi_tls_data, info->dlpi_phdr[i].p_memsz);
    pthread_setspecific(thread_key, info->dlpi_tls_data);
    return 1;
}

void product_note_thread(void) {
    static _Thread_local bool noted;
    if (!noted)
        dl_iterate_phdr(note_thread_data, NULL);
    noted = true;
}

typedef struct named_frame {
    const void *address;
    char functions[512];
} named_frame;

static int by_address(const void *first, const void *second) {
    const named_frame *a = first, *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

/* For each function, addr2line prints its name and then its place. */
static void look_up(named_frame *frame) {
    const object *owner = object_at(frame->address);
    if (!owner)
        return;
    char command[128], name[128];
    setenv("OBJECT", owner->path, true);
    snprintf(command, sizeof command, "addr2line --functions --inlines --exe \"$OBJECT\" %zx",
             (uintptr_t)frame->address - owner->start - 1);
    FILE *lines = popen(command, "re"); /* NOLINT(cert-env33-c) */
    while (lines && fscanf(lines, " %127s %*[^\n]", name) == 1) {
        size_t used = strlen(frame->functions);
        snprintf(frame->functions + used, sizeof frame->functions - used, "%.*s < ",
                 (int)strcspn(name, "."), name);
    }
    if (!lines || pclose(lines))
        errx(EXIT_FAILURE, "addr2line has failed");
}

void product_name_frames(void *const *frames, size_t count, char *text, size_t room) {
    static void *known;
    *text = 0;
    for (size_t i = 0; i < count; i++) {
        named_frame wanted = {frames[i]}, **found = tfind(&wanted, &known, by_address);
        if (!found) {
            look_up(&wanted);
            found =
                tsearch(memcpy(malloc(sizeof wanted), &wanted, sizeof wanted), &known, by_address);
        }
        size_t used = strlen(text);
        snprintf(text + used, room - used, "%s", (*found)->functions);
    }
}
