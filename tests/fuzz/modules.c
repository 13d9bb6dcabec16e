/* Modules made by hand, for what the test kernels' compilers do not emit. */
#include "backends/hip/bundle.h"
#include "backends/hip/metadata.h"
#include "backends/ze/spirv.h"
#include "support/elf.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define TRIPLE "hipv4-amdgcn-amd-amdhsa--"

static char cause[1024];

static anys_status note_cause(anys_status status, const char *text) {
    snprintf(cause, sizeof cause, "%s", text);
    return status;
}

typedef struct code_object {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    ElfW(Nhdr) other_note;
    char other_name[4], other_text[8];
    ElfW(Nhdr) note;
    char name[8], metadata[128];
} code_object;

/* MessagePack, in which \xa0 + N begins a text of N bytes. */
#define KERNEL(name, count, parameters) \
    "\x81\xae"                          \
    "amdhsa.kernels"                    \
    "\x91\x82\xa5.name\xa1" name "\xa5.args" count parameters
#define PARAMETER(size) "\x81\xa5.size" size

static code_object code_with(const char *metadata) {
    code_object code = {{ELFMAG, .e_phoff = offsetof(code_object, segment), .e_phnum = 1},
                        {PT_NOTE, .p_offset = offsetof(code_object, other_note),
                         .p_filesz = offsetof(code_object, metadata) + strlen(metadata) -
                                     offsetof(code_object, other_note)},
                        {4, 5, NT_GNU_BUILD_ID},
                        "GNU",
                        "12345",
                        {7, (uint32_t)strlen(metadata), 32},
                        "AMDGPU"};
    snprintf(code.metadata, sizeof code.metadata, "%s", metadata);
    return code;
}

static struct bundle {
    char magic[24];
    uint64_t count;
    struct {
        uint64_t offset, bytes, id_bytes;
        char id[64];
    } entries[2];
    code_object codes[2];
} bundle;

static void bundle_for(const char *first, const char *second) {
    static const anys_backend_host host = {sizeof host, note_cause};
    anys_host = &host;
    bundle = (struct bundle){"__CLANG_OFFLOAD_BUNDLE__", 2};
    for (size_t i = 0; i < 2; i++) {
        bundle.entries[i].offset = offsetof(struct bundle, codes) + i * sizeof(code_object);
        bundle.entries[i].bytes = sizeof(code_object);
        bundle.entries[i].id_bytes = sizeof bundle.entries[i].id;
        snprintf(bundle.entries[i].id, sizeof bundle.entries[i].id, TRIPLE "%s",
                 i ? second : first);
        bundle.codes[i] = code_with("");
    }
}

/* The entry's index, or the failure. */
static int chosen_for(const char *target) {
    hip_bytes code;
    anys_status status =
        hip_bundle_select((hip_bytes){(void *)&bundle, sizeof bundle}, target, &code);
    return status < 0 ? status : (int)((const code_object *)code.start - bundle.codes);
}

Test(bundle, a_feature_must_match_unless_it_is_left_out) {
    bundle_for("gfx90a:xnack+", "gfx90a:xnack-");
    cr_assert_eq(chosen_for("gfx90a:sramecc+:xnack+"), 0);
    cr_assert_eq(chosen_for("gfx90a:sramecc+:xnack-"), 1);
    bundle_for("gfx90a:sramecc-:xnack-", "gfx90");
    cr_assert_eq(chosen_for("gfx90a:sramecc+:xnack-"), ANYS_ERROR_BAD_MODULE);
    cr_assert(strstr(cause, "built for gfx90a:sramecc-:xnack-, gfx90, not for"), "%s", cause);
}

Test(bundle, a_code_object_cut_short_inside_it_is_refused) {
    bundle_for("gfx908", "gfx942");
    bundle.codes[1].segment.p_filesz = sizeof(code_object);
    cr_assert_eq(chosen_for("gfx908"), 0);
    cr_assert_eq(chosen_for("gfx942"), ANYS_ERROR_BAD_MODULE);
    cr_assert(strstr(cause, "truncated"), "%s", cause);
}

static size_t sizes[2];

static int64_t parameters_in(const char *metadata) {
    code_object code = code_with(metadata);
    return hip_kernel_parameters(&code, sizeof code, "k", ANYS_COUNT(sizes), sizes, NULL);
}

Test(metadata, is_found_behind_another_note) {
    cr_assert_eq(parameters_in(KERNEL("k", "\x92", PARAMETER("\x08") PARAMETER("\xcd\x01\x02"))),
                 2);
    cr_assert(sizes[0] == 8 && sizes[1] == 258);
}

Test(metadata, that_is_not_understood_tells_nothing) {
    cr_assert_eq(parameters_in(""), -1);
    cr_assert_eq(parameters_in(KERNEL("j", "\x91", PARAMETER("\x08"))), -1);
    cr_assert_eq(parameters_in(KERNEL("k", "\x92", PARAMETER("\x08"))), -1);
    cr_assert_eq(parameters_in(KERNEL("k", "\x91", PARAMETER("\xc0"))), -1);
    cr_assert_eq(parameters_in(KERNEL("k", "\x91", "\x80")), -1);
    cr_assert_eq(
        parameters_in(KERNEL("k", "\x93", PARAMETER("\x01") PARAMETER("\x01") PARAMETER("\x01"))),
        -1);
}

Test(spirv, for_32_bits_is_refused_with_the_remedy) {
    enum {
        MEMORY_MODEL = 3 << 16 | 14,
        FUNCTION_END = 1 << 16 | 56,
        ADDRESSING = 6
    };
    uint32_t words[] = {0x07230203, 0x10000, 0, 1, 0, MEMORY_MODEL, 2, 2, FUNCTION_END};
    cr_assert_null(spirv_flaw(words, sizeof words));
    words[ADDRESSING] = 1;
    cr_assert(strstr(spirv_flaw(words, sizeof words), "compile it for spir64"));
}
