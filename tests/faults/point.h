/* What the sweep and its runs tell each other. Each run is a fork of the sweep, which has loaded
 * the plugins, so code addresses and names mean the same to all. */
#ifndef ANYS_TESTS_FAULTS_POINT_H
#define ANYS_TESTS_FAULTS_POINT_H

#include "conformance/conformance.h"

#define MAX_FRAMES 24
#define MAX_POINTS 4096
#define MAX_BLOWS 64
#define MAX_SYMBOLS 128

typedef enum point_kind {
    ALLOCATION,
    RESOURCE, /* a descriptor, a mapping and the like */
    THREAD_START,
    VENDOR_CALL,
    EVENT_QUERY, /* a vendor's too */
    POINT_KINDS
} point_kind;

/* A call stack of the product's that ends in a call that can fail. */
typedef struct point {
    uint64_t key;
    point_kind kind;
    const char *callee;
    const char *caller; /* the public function; NULL on a library thread */
    size_t depth;
    void *frames[MAX_FRAMES];
} point;

typedef enum failure_way {
    ONCE,        /* for a vendor, with its code for an unknown error */
    NO_MEMORY,   /* with the vendor's code for that; an event query, for the rest of the call */
    FOR_A_WHILE, /* with every later request to the host, until a call has reported one */
} failure_way;

typedef struct plan {
    const char *device;
    size_t case_index;
    unsigned patience_s; /* for a case to end, and for its clean-up */
    bool traced;         /* with ANYS_TRACE */
    bool thorough;       /* the case and its own frames tell points apart too */
    const point *target; /* NULL to fail nothing, and list the points that are met */
    failure_way way;
} plan;

/* A failure that was injected. */
typedef struct blow {
    point place;
    bool reported;      /* by a public call, with the right status and cause */
    anys_status answer; /* otherwise, what its caller returned */
} blow;

typedef struct report {
    bool finished, opened;
    conformance_result result;
    conformance_result again; /* of a second go with no failures, if the first did not pass */
    char complaint[1024];     /* the first broken rule that the run itself could see */
    void *leaked_at;
    size_t blow_count, point_count;
    blow blows[MAX_BLOWS];
    const char *symbols[MAX_SYMBOLS]; /* the vendor's, as far as the plugin has bound them */
    point points[MAX_POINTS];
} report;

#endif
