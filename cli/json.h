/* Writes one indented JSON value to standard output.
 *
 * `key` names a member of the open object. It is NULL in an array, and for the outermost value. */
#ifndef ANYS_CLI_JSON_H
#define ANYS_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct json_writer {
    int depth;
    bool has_items; /* the open object or array does */
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* Bytes that are not UTF-8 become U+FFFD. NULL is written as null. */
void json_string(json_writer *json, const char *key, const char *text);
void json_unsigned(json_writer *json, const char *key, uint64_t number);
/* NaN and the infinities, which JSON lacks, are written as null. */
void json_number(json_writer *json, const char *key, double number);
void json_null(json_writer *json, const char *key);

#endif
