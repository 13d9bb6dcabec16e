/* Whatever `anystream trace` takes for a timeline, its figures agree with each other. */
#include "tests/fuzz/fuzz.h"

#include "cli/trace/report.h"

static void check_figures(const summary *read) {
    const overlap *found = &read->overlap;
    assert(found->several_ns <= found->any_ns && found->any_ns <= read->active_ns);
    assert(found->peak <= read->stream_count && (found->peak > 1) == (found->several_ns > 0));
    assert(found->several_ns || found->any_ns == read->busy_ns);
    for (size_t i = 0; i < read->lane_count; i++) {
        const lane *each = read->lanes[i];
        assert(each->busy_ns <= found->any_ns &&
               each->busy_ns + each->waiting_ns <= read->active_ns);
    }
    for (size_t i = 0; i < read->wait_count; i++) {
        const span *wait = &read->waits[i];
        assert(wait->start_ns >= read->start_ns &&
               wait->start_ns + wait->length_ns <= read->end_ns);
        assert(i == 0 || wait->length_ns <= wait[-1].length_ns);
    }
}

void fuzz(const uint8_t *data, size_t bytes) {
    summary read;
    if (summary_read(&read, as_file(data, bytes), 0)) {
        check_figures(&read);
        print_summary(&read, "input");
        write_summary(&(json_writer){0}, &read, "input");
    }
    summary_free(&read);
}
