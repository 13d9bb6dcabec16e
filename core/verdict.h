/* Whether a stream has failed at some point in its order: a promise of its first error.
 *
 * Only host functions fail in ways that the driver does not know of, so a stream has a verdict only
 * downstream of one; NULL means no failure. A verdict has two inputs: the stream's earlier verdict,
 * and either a run of its own host functions or the verdict of an event that it waits for. The last
 * input to finish settles it, before that host function returns to its stream. So by the time the
 * device reaches a recording its verdict is in, and failures cross waits with no device work. */
#ifndef ANYS_CORE_VERDICT_H
#define ANYS_CORE_VERDICT_H

#include "support/refs.h"

#include <anystream/backend.h>

typedef struct anys_verdict anys_verdict;

/* The constructors borrow their arguments, and return NULL when out of memory. */
anys_verdict *anys_verdict_join(anys_verdict *earlier, anys_verdict *awaited);

/* Fails with `status` and this thread's noted cause, unless `earlier` fails. */
anys_verdict *anys_verdict_failure(anys_verdict *earlier, anys_status status);

/* The same as `earlier`, but downstream of a wait for another device: see lent.h. */
anys_verdict *anys_verdict_cross(anys_verdict *earlier);

/* One that the host settles, and must. Only the first decision counts, and only it returns true. A
 * failure takes this thread's noted cause. */
anys_verdict *anys_verdict_undecided(void);
bool anys_verdict_decide(anys_verdict *verdict, anys_status outcome);

/* Starts a run of host functions. They share one verdict, so that a call need not allocate. It
 * cannot settle until it is sealed with the number of calls that were queued. */
anys_verdict *anys_verdict_open(anys_verdict *earlier, const anys_stream *stream);
anys_host_call anys_verdict_call(anys_verdict *run, anys_status (*call)(anys_status, void *),
                                 void *user);
void anys_verdict_seal(anys_verdict *run, uint64_t calls);

/* ANYS_PENDING until it is settled; then ANYS_OK, or the failure with its cause noted. */
anys_status anys_verdict_status(anys_verdict *verdict);

/* Whether it is settled, and can never fail. Notes no cause. */
bool anys_verdict_passed(const anys_verdict *verdict);

/* Both accept NULL. */
anys_verdict *anys_verdict_retain(anys_verdict *verdict);
void anys_verdict_release(anys_verdict *verdict);

#endif
