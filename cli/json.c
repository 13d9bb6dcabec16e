#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* The length of the UTF-8 sequence at `text`, or 0 if it is malformed. */
static size_t sequence_length(const unsigned char *text) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t point = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3f);
    }
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < smallest[length] || point > 0x10ffff || surrogate ? 0 : length;
}

static void write_quoted(const char *text) {
    putchar('"');
    for (const unsigned char *rest = (const unsigned char *)text; *rest;) {
        size_t length = sequence_length(rest);
        if (!length)
            fputs("\\ufffd", stdout);
        else if (*rest == '"' || *rest == '\\')
            printf("\\%c", *rest);
        else if (*rest < ' ')
            printf("\\u%04x", *rest);
        else
            fwrite(rest, 1, length, stdout);
        rest += length ? length : 1;
    }
    putchar('"');
}

static void new_line(const json_writer *json) {
    printf("\n%*s", 2 * json->depth, "");
}

static void begin_item(json_writer *json, const char *key) {
    if (json->has_items)
        putchar(',');
    json->has_items = true;
    if (json->depth)
        new_line(json);
    if (key) {
        write_quoted(key);
        fputs(": ", stdout);
    }
}

static void begin_group(json_writer *json, const char *key, char bracket) {
    begin_item(json, key);
    putchar(bracket);
    json->depth++;
    json->has_items = false;
}

static void end_group(json_writer *json, char bracket) {
    json->depth--;
    if (json->has_items)
        new_line(json);
    json->has_items = true;
    putchar(bracket);
    if (!json->depth)
        putchar('\n');
}

void json_begin_object(json_writer *json, const char *key) {
    begin_group(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_group(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_group(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_group(json, ']');
}

void json_string(json_writer *json, const char *key, const char *text) {
    begin_item(json, key);
    if (text)
        write_quoted(text);
    else
        fputs("null", stdout);
}

void json_unsigned(json_writer *json, const char *key, uint64_t number) {
    begin_item(json, key);
    printf("%" PRIu64, number);
}

void json_number(json_writer *json, const char *key, double number) {
    begin_item(json, key);
    if (isfinite(number))
        printf("%.9g", number);
    else
        fputs("null", stdout);
}

void json_null(json_writer *json, const char *key) {
    json_string(json, key, NULL);
}
