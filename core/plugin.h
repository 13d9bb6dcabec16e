/* Finding and loading plugin files. */
#ifndef ANYS_CORE_PLUGIN_H
#define ANYS_CORE_PLUGIN_H

#include "core/backend.h"

typedef anys_status anys_plugin_visitor(const char *name, const char *path);

/* Visits each anystream-NAME.so on $ANYS_PLUGIN_PATH, then in the library's own plugin folder. */
anys_status anys_plugins_find(anys_plugin_visitor *visit);

/* Notes why there is no backend of that name. */
void anys_plugin_note_missing(const char *name);

anys_status anys_plugin_load(const char *path, anys_backend_entry_point **entry);

/* The library's own plugin folder, in `folder` of PATH_MAX bytes. Shared and static builds each
 * have their own definition. */
void anys_plugin_folder(char *folder);

#endif
