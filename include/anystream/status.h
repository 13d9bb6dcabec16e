/* Statuses and error messages. */
#ifndef ANYSTREAM_STATUS_H
#define ANYSTREAM_STATUS_H

#include <anystream/base.h>

/* Every failure is negative. Only queries return ANYS_PENDING. */
typedef int32_t anys_status;

enum {
    ANYS_OK = 0,
    ANYS_PENDING = 1,
    ANYS_ERROR_INVALID_ARGUMENT = -1,
    ANYS_ERROR_NO_DEVICE = -2,   /* the plugin, vendor library, a symbol or the device is missing */
    ANYS_ERROR_UNSUPPORTED = -3, /* the device or backend cannot do this */
    ANYS_ERROR_OUT_OF_MEMORY = -4,
    ANYS_ERROR_TIMEOUT = -5, /* the wait gave up; the work goes on, and can be waited for again */
    ANYS_ERROR_NOT_READY = -6,
    ANYS_ERROR_NOT_RECORDED = -7,
    ANYS_ERROR_TIMING_DISABLED = -8,
    ANYS_ERROR_DEVICE_MISMATCH = -9,
    ANYS_ERROR_CAPTURING = -10, /* not possible in a graph capture, which stays intact */
    ANYS_ERROR_FORKED = -11,    /* the object belongs to the parent process */
    ANYS_ERROR_DEVICE_FAULT =
        -12,                     /* work crashed on the device; the process has lost that device */
    ANYS_ERROR_DRIVER = -13,     /* the driver is broken, or failed in a way not listed here */
    ANYS_ERROR_DEADLOCK = -14,   /* a host function made a call that could never return */
    ANYS_ERROR_BAD_MODULE = -15, /* the bytes are no module that this device can load */
    ANYS_ERROR_NOT_FOUND = -16,  /* no such kernel, or no file at that path */
    ANYS_ERROR_BAD_PLUGIN = -17, /* the backend's plugin is there but cannot be used */
    ANYS_ERROR_DEVICE_RESET = -18, /* the object is older than a reset of its device */
    ANYS_ERROR_NO_WORK = -19,      /* the function to be timed queued nothing on its stream */
    ANYS_ERROR_INTERRUPTED = -20,  /* for a callback to return when the user asks to stop */
    ANYS_ERROR_ABANDONED = -21,    /* whoever had to end the event has gone without doing so */
    ANYS_ERROR_USER = -22,   /* for a user's function to return; the library never does by itself */
    ANYS_ERROR_IO = -23,     /* a file cannot be read or written */
    ANYS_ERROR_EXPIRED = -24 /* the work has failed for good, because something in it timed out */
};

/* The constant's name, such as "ANYS_ERROR_TIMEOUT", or "unknown status". Never NULL. */
ANYS_API const char *anys_status_name(anys_status status);

/* Makes `cause` this thread's last error, and returns `status`. A host function, or one given to
 * the timer, returns this to have its own words in the failure that others see. */
ANYS_API anys_status anys_fail(anys_status status, const char *cause);

/* This OS thread's last failure: call, device, cause and vendor code. It is "" before the first
 * one, and stays valid and unchanged until the thread's next failure. */
ANYS_API const char *anys_last_error(void);

#endif
