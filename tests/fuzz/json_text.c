/* Any label or name becomes a JSON string that Jansson reads, unchanged if it was UTF-8. */
#include "tests/fuzz/fuzz.h"

#include "support/json.h"

#include <jansson.h>

void fuzz(const uint8_t *data, size_t bytes) {
    char *quoted = malloc(ANYS_JSON_GROWTH * bytes + 2);
    size_t length = anys_json_escape(quoted + 1, (const char *)data, bytes) + 2;
    assert(length <= ANYS_JSON_GROWTH * bytes + 2);
    quoted[0] = quoted[length - 1] = '"';
    json_t *read = json_loadb(quoted, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    json_t *given = json_stringn((const char *)data, bytes);
    assert(json_is_string(read));
    assert(given ? json_equal(read, given)
                 : memmem(json_string_value(read), json_string_length(read), "\xef\xbf\xbd", 3) !=
                       NULL);
    json_decref(read);
    json_decref(given);
    free(quoted);
}
