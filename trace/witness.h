/* The trace's observer. It runs on the program's threads, so it does as little as it can. */
#ifndef ANYS_TRACE_WITNESS_H
#define ANYS_TRACE_WITNESS_H

#include "trace/inbox.h"

#include <anystream/observer.h>

void anys_witness_before(anys_inbox *inbox, const anys_action *action);
void anys_witness_after(anys_inbox *inbox, const anys_action *action, anys_status result);
void anys_witness_after_fork(void);

#endif
