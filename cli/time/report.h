/* What `anystream time` prints. */
#ifndef ANYS_CLI_TIME_REPORT_H
#define ANYS_CLI_TIME_REPORT_H

#include "workload.h"

/* Adds a histogram on a terminal. */
void print_timing(const workload *load, anys_device *device, const anys_measure_options *options,
                  const anys_measurement *result);

/* As one JSON object, which always has every key. */
void write_timing(const workload *load, anys_device *device, const anys_measurement *result);

#endif
