/* What a test can do to a mock framework, as that framework's own users would. */
#ifndef ANYS_TESTS_INTEROP_MOCK_H
#define ANYS_TESTS_INTEROP_MOCK_H

#include <stdbool.h>
#include <stdint.h>

#define MOCK_DEVICES 2

typedef struct mock_stream {
    void *handle;
    int pool_id; /* PyTorch's own name for it, which setting it by its handle loses */
} mock_stream;

/* Each thread has its own, from the library's `mock_state`. */
typedef struct mock {
    mock_stream current[MOCK_DEVICES];
    int open_guards;
    bool fail_get, fail_set;
} mock;

mock *mock_state(void);

/* What PyTorch's XPU build gives for a stream. */
typedef struct mock_queue {
    void *native;
    bool is_immediate_list;
} mock_queue;

#endif
