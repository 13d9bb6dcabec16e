/* The failures that the product may keep to itself. */
#ifndef ANYS_TESTS_FAULTS_EXCUSES_H
#define ANYS_TESTS_FAULTS_EXCUSES_H

typedef struct excuse {
    const char *stack;        /* a pattern for the stack, from the failed call outwards */
    const char *case_may_say; /* a pattern for how the case then fails; NULL if it must pass */
} excuse;

/* Ends with a zero. */
extern const excuse excuses[];

#endif
