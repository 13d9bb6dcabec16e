#include <anystream/base.h>

#define DOTTED(major, minor, patch) #major "." #minor "." #patch
#define VERSION(major, minor, patch) DOTTED(major, minor, patch)

const char *anys_version(void) {
    return VERSION(ANYS_VERSION_MAJOR, ANYS_VERSION_MINOR, ANYS_VERSION_PATCH);
}
