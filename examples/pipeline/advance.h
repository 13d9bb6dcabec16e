/* The demo's kernel, advance(uint32_t *values, uint32_t rounds), takes each value that many steps
 * along a linear congruential sequence. A thread has one value. */
#ifndef PIPELINE_ADVANCE_H
#define PIPELINE_ADVANCE_H

#define MULTIPLIER 1664525U
#define INCREMENT 1013904223U

#endif
