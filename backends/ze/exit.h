/* Keeps the plugin's own jobs out of the driver once the process has begun to tear that down. */
#ifndef ANYS_BACKENDS_ZE_EXIT_H
#define ANYS_BACKENDS_ZE_EXIT_H

#include "backends/common/host.h"

/* Call after the driver has started, so that our exit handler runs before its own. It ends by
 * calling `farewell`. */
void xpu_watch_exit(void (*farewell)(void));
bool xpu_exiting(void);
anys_status xpu_too_late(void);

/* Call before letting a stream past what it waits for. */
void xpu_exit_note_skip(void);
/* Passes on a query's answer, unless such a skip may have made it untrue. */
anys_status xpu_exit_check(anys_status queried);

/* Brackets a job's short use of the driver. False, with no end needed, if it is too late. */
bool xpu_background_begin(void);
void xpu_background_end(void);

#endif
