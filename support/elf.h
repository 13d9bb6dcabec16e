/* Loaders trust an ELF file's offsets, and crash on one that was cut short. */
#ifndef ANYS_SUPPORT_ELF_H
#define ANYS_SUPPORT_ELF_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool anys_is_elf(const void *image, size_t bytes) {
    return bytes >= SELFMAG && memcmp(image, ELFMAG, SELFMAG) == 0;
}

static inline bool anys_range_fits(uint64_t offset, uint64_t length, size_t bytes) {
    return offset <= bytes && length <= bytes - offset;
}

/* Whether the tables and segments of an ELF image all lie within its `bytes`. */
static inline bool anys_elf_is_whole(const void *image, size_t bytes) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    if (bytes < sizeof header)
        return false;
    memcpy(&header, image, sizeof header);
    if (!anys_range_fits(header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)), bytes) ||
        !anys_range_fits(header.e_phoff, header.e_phnum * sizeof segment, bytes))
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        memcpy(&segment, (const char *)image + header.e_phoff + i * sizeof segment, sizeof segment);
        if (!anys_range_fits(segment.p_offset, segment.p_filesz, bytes))
            return false;
    }
    return true;
}

#endif
