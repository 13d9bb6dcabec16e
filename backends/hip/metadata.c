#include "backends/hip/metadata.h"

#include "support/elf.h"

#define NOTE_AMDGPU_METADATA 32

/* The rest of a document. Reading past its end empties it. */
typedef struct reader {
    const unsigned char *next, *end;
} reader;

typedef enum {
    NOTHING,
    NUMBER,
    TEXT,
    ARRAY,
    MAP
} value_kind;

typedef struct value {
    value_kind kind;
    uint64_t number; /* or the count of bytes, items or pairs */
    reader inside;   /* where those start */
} value;

static bool advance(reader *from, uint64_t bytes) {
    bool fits = bytes <= (uint64_t)(from->end - from->next);
    from->next = fits ? from->next + bytes : from->end;
    return fits;
}

static uint64_t read_number(reader *from, unsigned bytes) {
    uint64_t number = 0;
    for (; bytes && from->next < from->end; bytes--)
        number = number << 8 | *from->next++;
    return number;
}

/* Stops before the items of an array or map. A type that compilers do not emit ends the reading. */
static value read_head(reader *from) {
    if (from->next == from->end)
        return (value){NOTHING};
    unsigned tag = *from->next++;
    value head = {NOTHING};
    if (tag < 0x80 || tag == 0xc2 || tag == 0xc3) /* those two are false and true */
        head = (value){NUMBER, tag < 0x80 ? tag : tag & 1};
    else if (tag < 0xa0)
        head = (value){tag < 0x90 ? MAP : ARRAY, tag & 0xf};
    else if (tag < 0xc0)
        head = (value){TEXT, tag & 0x1f};
    else if (tag >= 0xcc && tag <= 0xd3)
        head = (value){NUMBER, read_number(from, 1U << (tag & 3))};
    else if (tag >= 0xd9 && tag <= 0xdb)
        head = (value){TEXT, read_number(from, 1U << (tag - 0xd9))};
    else if (tag >= 0xdc && tag <= 0xdf)
        head = (value){tag < 0xde ? ARRAY : MAP, read_number(from, 2U << (tag & 1))};
    else
        from->next = from->end;
    head.inside = *from;
    return head.kind != TEXT || advance(from, head.number) ? head : (value){NOTHING};
}

static uint64_t items_in(value container) {
    if (container.kind == MAP)
        return 2 * container.number;
    return container.kind == ARRAY ? container.number : 0;
}

static value read_value(reader *from) {
    value head = read_head(from);
    for (uint64_t left = items_in(head); left; left--) {
        value item = read_head(from);
        if (item.kind == NOTHING)
            return item;
        left += items_in(item);
    }
    return head;
}

static bool starts_with(value text, const char *start) {
    return text.kind == TEXT && text.number >= strlen(start) &&
           memcmp(text.inside.next, start, strlen(start)) == 0;
}

static bool equals(value text, const char *other) {
    return text.number == strlen(other) && starts_with(text, other);
}

static value member(value map, const char *name) {
    for (uint64_t i = 0; map.kind == MAP && i < map.number; i++) {
        value key = read_value(&map.inside), item = read_value(&map.inside);
        if (equals(key, name))
            return item;
    }
    return (value){NOTHING};
}

static value find_note(reader notes) {
    for (ElfW(Nhdr) note; advance(&notes, sizeof note);) {
        memcpy(&note, notes.next - sizeof note, sizeof note);
        advance(&notes, (note.n_namesz + UINT64_C(3)) / 4 * 4);
        if (note.n_type == NOTE_AMDGPU_METADATA)
            return read_value(&notes);
        advance(&notes, (note.n_descsz + UINT64_C(3)) / 4 * 4);
    }
    return (value){NOTHING};
}

static value find_metadata(const unsigned char *code) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    value metadata = {NOTHING};
    memcpy(&header, code, sizeof header);
    for (size_t i = 0; i < header.e_phnum && metadata.kind == NOTHING; i++) {
        memcpy(&segment, code + header.e_phoff + i * sizeof segment, sizeof segment);
        const unsigned char *start = code + segment.p_offset;
        if (segment.p_type == PT_NOTE)
            metadata = find_note((reader){start, start + segment.p_filesz});
    }
    return metadata;
}

static int64_t list_parameters(value parameters, size_t room, size_t *sizes, size_t *offsets) {
    size_t count = 0;
    for (uint64_t i = 0; i < items_in(parameters); i++) {
        value parameter = read_value(&parameters.inside), size = member(parameter, ".size");
        if (starts_with(member(parameter, ".value_kind"), "hidden_"))
            continue;
        if (count == room || size.kind != NUMBER)
            return -1;
        if (offsets)
            offsets[count] = member(parameter, ".offset").number;
        sizes[count++] = size.number;
    }
    return (int64_t)count;
}

int64_t hip_kernel_parameters(const void *code, size_t bytes, const char *kernel, size_t room,
                              size_t *sizes, size_t *offsets) {
    if (!anys_elf_is_whole(code, bytes))
        return -1;
    value kernels = member(find_metadata(code), "amdhsa.kernels");
    for (uint64_t i = 0; i < items_in(kernels); i++) {
        value described = read_value(&kernels.inside);
        if (equals(member(described, ".name"), kernel))
            return list_parameters(member(described, ".args"), room, sizes, offsets);
    }
    return -1;
}
