/* A static library has no place of its own, so its plugins are in the install folder. */
#include "core/plugin.h"

#include <limits.h>
#include <stdio.h>

void anys_plugin_folder(char *folder) {
    snprintf(folder, PATH_MAX, "%s", ANYS_PLUGIN_INSTALL_FOLDER);
}
