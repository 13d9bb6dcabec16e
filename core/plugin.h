/* Finding and loading plugin files. */
#ifndef ANYS_CORE_PLUGIN_H
#define ANYS_CORE_PLUGIN_H

#include "core/backend.h"

/* Visits each anystream-NAME.so on $ANYS_PLUGIN_PATH, then in the library's own plugin folder. */
void anys_plugins_find(void (*visit)(const char *name, const char *path));

/* Notes why there is no backend of that name. */
void anys_plugin_note_missing(const char *name);

anys_status anys_plugin_load(const char *path, anys_backend_entry_point **entry);

/* The library's own plugin folder, in `folder` of PATH_MAX bytes. Shared and static builds each
 * have their own definition. */
void anys_plugin_folder(char *folder);

#endif
