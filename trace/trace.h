/* The timeline. The witness, an observer, queues timing marks around the program's work and leaves
 * notes in the inbox. A library thread turns notes into points on lanes, waits for the marks, puts
 * them on the host's clock, and writes the file. */
#ifndef ANYS_TRACE_TRACE_H
#define ANYS_TRACE_TRACE_H

void anys_trace_start_by_environment(void);
void anys_trace_before_drivers_end(void);
void anys_trace_after_fork(void);

#endif
