/* When each stage worked on each chunk, and how the demo shows that. */
#ifndef PIPELINE_TIMELINE_H
#define PIPELINE_TIMELINE_H

#define CHUNKS 16

enum {
    UPLOAD,
    COMPUTE,
    DOWNLOAD,
    STAGES
};

extern const char *const stage_names[STAGES];

/* Counted from the start of the first upload. */
typedef struct span {
    double began_ms, ended_ms;
} span;

typedef struct timeline {
    span spans[STAGES][CHUNKS];
} timeline;

double timeline_busy_ms(const timeline *times, int stage);

/* Prints the two runs' times side by side, and draws both to one scale. */
void timeline_compare(const timeline *serial, const timeline *overlapped);

#endif
