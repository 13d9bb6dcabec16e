/* A .pt2 package: a zip, with the model's library, metadata and cubins side by side. */
#ifndef AOTI_PACKAGE_H
#define AOTI_PACKAGE_H

#include <limits.h>
#include <stdbool.h>

typedef struct package {
    char library[PATH_MAX];
    bool for_gpu;
} package;

/* Writes the model's files straight into `folder`; or explains and returns false. */
bool package_unpack(const char *path, const char *folder, package *unpacked);

#endif
