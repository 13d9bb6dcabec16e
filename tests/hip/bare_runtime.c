/* A libamdhip64 with one function, so too old to use. $BARE_RUNTIME_RESULT is its error. */
#include <stdlib.h>

int hipGetDeviceCount(int *count) {
    const char *result = getenv("BARE_RUNTIME_RESULT");
    *count = !result;
    return result ? (int)strtol(result, NULL, 10) : 0;
}
