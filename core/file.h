/* Reading a whole file. */
#ifndef ANYS_CORE_FILE_H
#define ANYS_CORE_FILE_H

#include <anystream/status.h>

/* The caller frees `*contents`, which is followed by a zero byte. */
anys_status anys_file_read(const char *path, size_t max_bytes, char **contents, size_t *bytes);

#endif
