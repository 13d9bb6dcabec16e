#ifndef ANYS_CLI_DURATION_H
#define ANYS_CLI_DURATION_H

typedef struct phrase {
    char text[32];
} phrase;

/* Four digits and a unit, such as "12.35 ms". */
phrase duration(double us);

#endif
