/* Every table and segment of an ELF file that counts as whole can be read to its end. */
#include "tests/fuzz/fuzz.h"

#include "support/elf.h"

static void read_range(const volatile uint8_t *data, uint64_t offset, uint64_t length) {
    if (length) {
        (void)data[offset];
        (void)data[offset + length - 1];
    }
}

void fuzz(const uint8_t *data, size_t bytes) {
    if (!anys_is_elf(data, bytes))
        return;
    if (!anys_elf_is_whole(data, bytes)) {
        assert(!anys_elf_is_whole(data, bytes - 1));
        return;
    }
    const ElfW(Ehdr) *header = (const void *)data;
    read_range(data, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)));
    for (size_t i = 0; i < header->e_phnum; i++) {
        ElfW(Phdr) segment;
        memcpy(&segment, data + header->e_phoff + i * sizeof segment, sizeof segment);
        read_range(data, segment.p_offset, segment.p_filesz);
    }
}
