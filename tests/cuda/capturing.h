/* For tests in which other code captures one of our streams into a graph. */
#ifndef ANYS_TESTS_CUDA_CAPTURING_H
#define ANYS_TESTS_CUDA_CAPTURING_H

#include "tests/cuda/rig.h"

#define CAPTURING ANYS_ERROR_CAPTURING

#define REFUSED(call)           \
    do {                        \
        GIVES(CAPTURING, call); \
        ERROR_SAYS("captur");   \
        check_intact(#call);    \
    } while (0)

#define HARMLESS(call)       \
    do {                     \
        OK(call);            \
        check_intact(#call); \
    } while (0)

extern anys_kernel *add;
extern anys_stream *stream, *side;
extern CUstream native; /* the one that is captured; at first `stream`'s */
extern uint32_t *total; /* pinned */

void prepare_capture(void);
void unload_kernels(void);

/* In global mode, the strictest. The graph starts by adding 1 to the total. */
void begin_capture(void);
void check_intact(const char *call);
CUgraphExec end_capture(void);
void expect_each_replay_to_add(uint32_t amount);
void expect_ruined(void);

#endif
