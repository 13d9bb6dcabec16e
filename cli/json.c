#include "json.h"

#include "command.h"
#include "support/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void write_quoted(const char *text) {
    size_t bytes = strlen(text);
    char *escaped = resized(NULL, bytes + 1, ANYS_JSON_GROWTH);
    escaped[anys_json_escape(escaped, text, bytes)] = 0;
    printf("\"%s\"", escaped);
    free(escaped);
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
