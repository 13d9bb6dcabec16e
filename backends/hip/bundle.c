#include "backends/hip/bundle.h"

#include "support/elf.h"

#include <stdio.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"
#define TRIPLE "amdgcn-amd-amdhsa-"

static bool starts_with(hip_bytes image, const char *magic) {
    return image.count >= strlen(magic) && memcmp(image.start, magic, strlen(magic)) == 0;
}

static bool read_at(hip_bytes image, uint64_t offset, void *value, size_t bytes) {
    if (!anys_range_fits(offset, bytes, image.count))
        return false;
    memcpy(value, image.start + offset, bytes);
    return true;
}

static anys_status truncated(void) {
    return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE, "the module is a truncated offload bundle");
}

/* The total size follows the version and the method: 32 bits in version 2, then 64. HIP cannot load
 * version 1, which has none. */
static anys_status check_compressed(hip_bytes image) {
    uint16_t version;
    uint64_t total = 0;
    bool whole = read_at(image, 4, &version, sizeof version) &&
                 read_at(image, 8, &total, version > 2 ? sizeof(uint64_t) : sizeof(uint32_t)) &&
                 total <= image.count;
    return whole ? ANYS_OK : truncated();
}

/* "gfx90a:xnack-" suits "gfx90a:sramecc+:xnack-": a feature that it leaves out may be either. */
static bool suits(const char *built_for, const char *target) {
    size_t length = strcspn(built_for, ":");
    if (length != strcspn(target, ":") || strncmp(built_for, target, length) != 0)
        return false;
    for (const char *feature = built_for + length; *feature; feature += length) {
        length = 1 + strcspn(feature + 1, ":");
        if (!memmem(target, strlen(target), feature, length))
            return false;
    }
    return true;
}

/* An entry's id is KIND-TRIPLE-TARGET, where the triple's last part is empty or missing. */
static const char *target_in(const char *id) {
    const char *triple = strstr(id, TRIPLE);
    if (!triple)
        return "";
    triple += strlen(TRIPLE);
    return triple + (*triple == '-');
}

static anys_status select_entry(hip_bytes image, const char *target, hip_bytes *code) {
    uint64_t entries, at = strlen(BUNDLE_MAGIC);
    char offered[256] = "";
    bool portable = false;
    if (!read_at(image, at, &entries, sizeof entries))
        return truncated();
    for (at += sizeof entries; entries; entries--) {
        struct {
            uint64_t offset, bytes, id_bytes;
        } entry;
        char id[256] = "";
        if (!read_at(image, at, &entry, sizeof entry) || entry.id_bytes >= sizeof id ||
            !read_at(image, at + sizeof entry, id, entry.id_bytes) ||
            !anys_range_fits(entry.offset, entry.bytes, image.count))
            return truncated();
        at += sizeof entry + entry.id_bytes;

        const char *built_for = target_in(id);
        if (!code->count && suits(built_for, target))
            *code = (hip_bytes){image.start + entry.offset, entry.bytes};
        portable |= strstr(id, "generic") || strstr(id, "spirv");
        size_t used = strlen(offered);
        if (*built_for)
            snprintf(offered + used, sizeof offered - used, "%s%s", used ? ", " : "", built_for);
    }
    if (code->count && !anys_elf_is_whole(code->start, code->count))
        return truncated();
    if (code->count || portable)
        return ANYS_OK;
    return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE, "the module is built for %s, not for %s",
                          *offered ? offered : "no AMD GPU", target);
}

anys_status hip_bundle_select(hip_bytes image, const char *target, hip_bytes *code) {
    *code = (hip_bytes){0};
    if (starts_with(image, BUNDLE_MAGIC))
        return select_entry(image, target, code);
    if (starts_with(image, COMPRESSED_MAGIC))
        return check_compressed(image);
    if (anys_is_elf(image.start, image.count))
        *code = image;
    return ANYS_OK;
}
