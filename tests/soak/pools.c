#include "tests/soak/pools.h"

#include "conformance/fixtures.h"
#include "core/device.h"
#include "core/recording.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static bool is_librarys(const char *name_path) {
    char name[32];
    FILE *file = fopen(name_path, "re");
    if (!file)
        return false;
    bool named = fgets(name, sizeof name, file) && strcmp(name, "anystream\n") == 0;
    fclose(file);
    return named;
}

static bool library_has_threads(void) {
    glob_t names;
    EXPECT(glob("/proc/self/task/*/comm", GLOB_NOSORT, NULL, &names) == 0);
    bool found = false;
    for (size_t i = 0; !found && i < names.gl_pathc; i++)
        found = is_librarys(names.gl_pathv[i]);
    globfree(&names);
    return found;
}

int64_t count_pooled_events(anys_device *device) {
    for (; library_has_threads(); sleep_for(20 * ANYS_MILLISECOND))
        CHECKPOINT();
    anys_context *context = device->context;
    int64_t count = 0;
    for (anys_pool *pool = context->pools; pool < context->pools + ANYS_COUNT(context->pools);
         pool++) {
        anys_lock_acquire(&pool->lock);
        count += pool->spare_count;
        for (const anys_recording *doomed = pool->doomed; doomed; doomed = doomed->next)
            count++;
        anys_lock_release(&pool->lock);
    }
    return count;
}
