#ifndef AOTI_RUN_H
#define AOTI_RUN_H

#include <stddef.h>

typedef struct request {
    const char *package, *output_folder;
    const char *device, *torch_folder; /* may be NULL */
    char *const *inputs;
    size_t input_count;
} request;

/* Unpacks the package into `folder`, runs it and saves its outputs; or explains and exits. */
void run(const request *asked, const char *folder);

#endif
