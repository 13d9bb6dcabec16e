/* A line that is written over, on standard error if that is a terminal, and otherwise nowhere. */
#ifndef ANYS_CLI_PROGRESS_H
#define ANYS_CLI_PROGRESS_H

__attribute__((format(printf, 1, 2))) void progress_show(const char *format, ...);

/* Comes before any other output. */
void progress_clear(void);

#endif
