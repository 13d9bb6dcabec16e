/* Any bytes as the inside of a JSON string. */
#ifndef ANYS_SUPPORT_JSON_H
#define ANYS_SUPPORT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define ANYS_JSON_GROWTH 6 /* bytes out for each byte in, at most */

/* The length of the UTF-8 sequence at `text`, or 0 if it is malformed. */
static inline size_t anys_utf8_length(const unsigned char *text, size_t bytes) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return 1;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    if (text[0] < 0xc0 || text[0] >= 0xf8 || length > bytes)
        return 0;
    uint32_t point = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3f);
    }
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < smallest[length] || point > 0x10ffff || surrogate ? 0 : length;
}

/* Bytes that are not UTF-8 become U+FFFD. Writes no quotes and no zero, and returns the length. */
static inline size_t anys_json_escape(char *to, const char *text, size_t bytes) {
    const unsigned char *rest = (const unsigned char *)text, *end = rest + bytes;
    char *out = to;
    while (rest < end) {
        size_t length = anys_utf8_length(rest, (size_t)(end - rest));
        if (!length || *rest < ' ') {
            unsigned point = length ? *rest : 0xfffd;
            *out++ = '\\';
            *out++ = 'u';
            for (int shift = 12; shift >= 0; shift -= 4)
                *out++ = "0123456789abcdef"[point >> shift & 15];
            rest++;
            continue;
        }
        if (*rest == '"' || *rest == '\\')
            *out++ = '\\';
        while (length--)
            *out++ = (char)*rest++;
    }
    return (size_t)(out - to);
}

#endif
