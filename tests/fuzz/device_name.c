/* A device's name is malformed exactly if a regular expression says so, and never gives another. */
#include "tests/fuzz/fuzz.h"

#include <anystream/anystream.h>

#include <regex.h>

#define BLANKS "[ \t\r\n]*"
#define CPU_DEVICES 12

void fuzz(const uint8_t *data, size_t bytes) {
    static regex_t grammar;
    if (!grammar.re_nsub) {
        regcomp(&grammar,
                "^" BLANKS "([a-z][a-z0-9_]{0,30})" BLANKS "(:" BLANKS "([0-9]+)" BLANKS ")?$",
                REG_EXTENDED | REG_ICASE);
        setenv("ANYS_CPU_DEVICES", "12", true);
    }
    const char *text = as_text(data, bytes);
    anys_device *device = NULL;
    anys_status status = anys_device_get(text, &device);
    assert((status == ANYS_OK) == (device != NULL));

    regmatch_t parts[4];
    if (regexec(&grammar, text, 4, parts, 0) != 0) {
        assert(status == ANYS_ERROR_INVALID_ARGUMENT);
        return;
    }
    assert(status != ANYS_ERROR_INVALID_ARGUMENT);
    if (parts[1].rm_eo - parts[1].rm_so != 3 || strncasecmp(text + parts[1].rm_so, "cpu", 3) != 0) {
        assert(!device || *anys_backend_plugin(anys_device_backend(device)));
        return;
    }
    unsigned long long index = parts[3].rm_so < 0 ? 0 : strtoull(text + parts[3].rm_so, NULL, 10);
    assert(index < CPU_DEVICES ? device && anys_device_index(device) == index
                               : status == ANYS_ERROR_NO_DEVICE);
}
