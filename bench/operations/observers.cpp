// Observers, ranges and the dump. bench/trace has the cost of a running trace.
#include "operation.hpp"

static uint64_t attach() {
    anys_observer observer = {sizeof observer, [](const anys_action *, void *) {},
                              [](const anys_action *, anys_status, void *) {}};
    uint64_t id;
    must(anys_observer_attach(&observer, &id));
    return id;
}

// One observer that does nothing, however many lanes there are. The last lane out detaches it.
static Entrant observed(Entrant entrant) {
    return [entrant = std::move(entrant)](Lane &lane) {
        static std::atomic<int> lanes_inside;
        static uint64_t id;
        if (lanes_inside++ == 0)
            id = attach();
        Stint stint = entrant(lane);
        if (--lanes_inside == 0)
            must(anys_observer_detach(id));
        return stint;
    };
}

static Stint records(Lane &lane) {
    Ours::Event event;
    return lane.time([&] { event.record(lane.index); });
}

static void dump() {
    char *text;
    must(anys_dump_unfinished(&text));
    std::free(text);
}

Operations observer_operations() {
    Entrant range = TIMED(must(anys_stream_range_begin(lane.stream, "range"));
                          must(anys_stream_range_end(lane.stream)));
    return {
        {"Attach, detach an observer",
         "anys_observer_attach anys_observer_detach",
         {TIMED(must(anys_observer_detach(attach())))}},
        {"Record, observed", "anys_event_record", {observed(records)}},
        {"Range", "anys_stream_range_begin anys_stream_range_end", {range}},
        {"Range, observed", "anys_stream_range_begin anys_stream_range_end", {observed(range)}},
        {"Dump", "anys_dump_unfinished", {TIMED(dump())}},
    };
}
