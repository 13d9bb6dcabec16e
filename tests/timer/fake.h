/* The fake backends, whose clock moves only when it is told to. They do their work at once:
 *
 *   events      has no holds
 *   held        has holds
 *   calibrated  has holds and empty kernels
 *
 * A copy moves nothing, and takes as many microseconds as the double at its source says. A
 * stream's native handle is a `double **` to the clock, in microseconds, for other code's work. */
#ifndef ANYS_TESTS_TIMER_FAKE_H
#define ANYS_TESTS_TIMER_FAKE_H

/* What a pair of events adds. It is no whole number of ticks, so that readings vary by one. */
#define FAKE_OFFSET_US 2.3003
#define FAKE_EMPTY_KERNEL_US 0.9
#define FAKE_FILL_US 500.0
#define FAKE_CACHE_BYTES 4096

#define FAKE_FINE_TICK_US 0.001 /* of device 0 */
#define FAKE_COARSE_TICK_US 1.0 /* of device 1 */

#endif
