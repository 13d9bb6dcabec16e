/* Keeps the plugin's own jobs out of the driver once the process has begun to tear that down. */
#ifndef ANYS_BACKENDS_ZE_EXIT_H
#define ANYS_BACKENDS_ZE_EXIT_H

#include <stdbool.h>

/* Call after the driver has started, so that our exit handler runs before its own. It ends by
 * calling `farewell`. */
void xpu_watch_exit(void (*farewell)(void));
bool xpu_exiting(void);

/* Brackets a job's short use of the driver. False, with no end needed, if it is too late. */
bool xpu_background_begin(void);
void xpu_background_end(void);

#endif
