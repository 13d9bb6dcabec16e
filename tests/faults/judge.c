#include "tests/faults/judge.h"

#include "tests/faults/cases.h"
#include "tests/faults/excuses.h"
#include "tests/faults/product.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#define TEXT_BYTES 2048

const char *describe_point(const point *place) {
    static char text[TEXT_BYTES];
    char functions[TEXT_BYTES / 2];
    product_name_frames(place->frames, place->depth, functions, sizeof functions);
    const char *caller = place->caller ? place->caller : "a library thread";
    /* The public function has no frame if it ends in a jump. */
    char *own_frame = strstr(functions, caller);
    if (own_frame && strlen(own_frame) == strlen(caller) + strlen(" < "))
        *own_frame = 0;
    snprintf(text, sizeof text, "%s < %s%s", place->callee, functions, caller);
    return text;
}

/* With a `reason`, the excuse must also cover the case's failing for that. */
static bool is_excused(const point *place, const char *reason) {
    const char *stack = describe_point(place);
    for (const excuse *each = excuses; each->stack; each++)
        if (fnmatch(each->stack, stack, FNM_EXTMATCH) == 0 &&
            (!reason ||
             (each->case_may_say && fnmatch(each->case_may_say, reason, FNM_EXTMATCH) == 0)))
            return true;
    return false;
}

/* Observers see both tries of a call, and the timer's functions run in both. */
static bool sees_repetition(const blow *struck, const char *reason) {
    const char *caller = struck->place.caller;
    return struck->reported && (fnmatch("observer.c:*", reason, 0) == 0 ||
                                (fnmatch("timer.c:* is *, not *", reason, 0) == 0 && caller &&
                                 fnmatch("anys_measure*", caller, 0) == 0));
}

static bool finds_swallowed(const report *outcome, char *why) {
    for (const blow *each = outcome->blows; each < outcome->blows + outcome->blow_count; each++)
        if (each->place.caller && !each->reported && !is_excused(&each->place, NULL))
            return snprintf(why, TEXT_BYTES, "the call gave %s, and did not report %s",
                            anys_status_name(each->answer), describe_point(&each->place));
    return false;
}

static bool finds_failed_case(const report *outcome, char *why) {
    if (outcome->result.outcome < CONFORMANCE_FAILED && outcome->opened)
        return false;
    bool excused = false;
    const char *reason = outcome->result.reason;
    for (const blow *each = outcome->blows; each < outcome->blows + outcome->blow_count; each++)
        excused = excused || sees_repetition(each, reason) || is_excused(&each->place, reason);
    if (!excused || outcome->result.outcome == CONFORMANCE_STUCK)
        return snprintf(why, TEXT_BYTES, "the case fails: %.1900s", outcome->result.reason);
    return outcome->again.outcome >= CONFORMANCE_FAILED &&
           snprintf(why, TEXT_BYTES, "the case fails ever after: %.1900s", outcome->again.reason);
}

static bool finds_complaint(const report *outcome, char *why) {
    if (!outcome->complaint[0])
        return false;
    char site[TEXT_BYTES / 4];
    product_name_frames(&outcome->leaked_at, outcome->leaked_at != NULL, site, sizeof site);
    return snprintf(why, TEXT_BYTES, "%s%s%.*s", outcome->complaint, *site ? " in " : "",
                    *site ? (int)strlen(site) - 3 : 0, site);
}

static bool finds_crash(const report *outcome, int status, char *why) {
    if (WIFSIGNALED(status))
        return snprintf(why, TEXT_BYTES, "the process dies: %s", strsignal(WTERMSIG(status)));
    return (status || !outcome->finished) &&
           snprintf(why, TEXT_BYTES, "the process exits with %d", WEXITSTATUS(status));
}

bool judge(const plan *wanted, const report *outcome, int status) {
    static const char *const ways[] = {"once", "for lack of memory", "for a while"};
    char why[TEXT_BYTES];
    if (!finds_crash(outcome, status, why) && !finds_failed_case(outcome, why) &&
        !finds_swallowed(outcome, why) && !finds_complaint(outcome, why))
        return true;
    printf("FAILED %s\n", swept_case_at(wanted->case_index)->name);
    if (wanted->target)
        printf("  failing %s: %s\n", ways[wanted->way], describe_point(wanted->target));
    printf("  %s\n", why);
    return false;
}
