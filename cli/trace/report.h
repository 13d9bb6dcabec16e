#ifndef ANYS_CLI_TRACE_REPORT_H
#define ANYS_CLI_TRACE_REPORT_H

#include "cli/json.h"
#include "summary.h"

void print_summary(const summary *self, const char *path);
void write_summary(json_writer *json, const summary *self, const char *path);

#endif
