#include "progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

void progress_show(const char *format, ...) {
    struct winsize terminal;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0)
        return;
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A line that wraps could not be taken back. A terminal of unknown width says 0: no limit. */
    fprintf(stderr, "\r%.*s\033[K", terminal.ws_col - 1, line);
}

void progress_clear(void) {
    progress_show("%s", "");
}
