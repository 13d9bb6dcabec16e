/* The version, and the handles that the other headers share. */
#ifndef ANYSTREAM_BASE_H
#define ANYSTREAM_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ANYS_API extern "C" __attribute__((visibility("default")))
#else
#define ANYS_API extern __attribute__((visibility("default")))
#endif

#define ANYS_VERSION_MAJOR 0
#define ANYS_VERSION_MINOR 1
#define ANYS_VERSION_PATCH 0

/* A timeout that never ends. */
#define ANYS_FOREVER UINT64_MAX

typedef struct anys_backend anys_backend; /* lives as long as the process */
typedef struct anys_device anys_device;   /* lives as long as the process */
typedef struct anys_stream anys_stream;   /* counted: retain, release */
typedef struct anys_event anys_event;     /* counted: retain, release */
typedef struct anys_module anys_module;   /* loaded, then unloaded */
typedef struct anys_kernel anys_kernel;   /* lives as long as its module */

/* The running library's version, as "major.minor.patch". */
ANYS_API const char *anys_version(void);

#endif
