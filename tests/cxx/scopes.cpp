/* Each scope undoes its call, unless that failed. */
#include "tests/cxx/fixture.hpp"

#include <stdexcept>
#include <string>
#include <type_traits>

static_assert(!std::is_move_constructible_v<anys::StreamScope> &&
              !std::is_move_constructible_v<anys::Range> &&
              !std::is_move_constructible_v<anys::Observation>);

static uint64_t current_id() {
    anys::Stream stream;
    assert_ok(anys_stream_current(device_named("cpu"), stream.put()));
    return anys_stream_id(stream.get());
}

Test(scopes, streams_nest_and_outlive_their_handles) {
    uint64_t outside = current_id();
    {
        anys::Stream stream = new_stream();
        anys::StreamScope outer(stream.get());
        assert_ok(outer.status());
        {
            anys::StreamScope inner(new_stream().get());
            cr_assert(current_id() != outside && current_id() != anys_stream_id(stream.get()));
        }
        cr_assert_eq(current_id(), anys_stream_id(stream.get()));
    }
    cr_assert_eq(current_id(), outside);
}

Test(scopes, an_exception_leaves_the_stream) {
    uint64_t outside = current_id();
    try {
        anys::StreamScope scope(new_stream().get());
        cr_assert_neq(current_id(), outside);
        throw std::runtime_error("thrown");
    } catch (const std::runtime_error &) {
        cr_assert_eq(current_id(), outside);
    }
}

Test(scopes, a_stream_that_was_not_entered_is_not_left) {
    cr_assert_eq(anys::StreamScope(nullptr).status(), ANYS_ERROR_INVALID_ARGUMENT);
    cr_assert_neq(std::string(anys_last_error()).find("anys_stream_enter"), std::string::npos);
}

/* Writes ranges as they nest: "outer(inner())". */
static anys_observer range_writer(std::string &text) {
    anys_observer observer{};
    observer.size = sizeof observer;
    observer.user = &text;
    observer.before = [](const anys_action *action, void *user) {
        if (action->kind == ANYS_ACTION_RANGE_BEGIN)
            static_cast<std::string *>(user)->append(action->name).append("(");
        if (action->kind == ANYS_ACTION_RANGE_END)
            static_cast<std::string *>(user)->append(")");
    };
    return observer;
}

Test(scopes, ranges_nest_and_outlive_their_handles) {
    std::string text;
    anys::Observation observation(range_writer(text));
    {
        anys::Stream stream = new_stream();
        anys::Range outer(stream.get(), "outer");
        assert_ok(outer.status());
        assert_ok(anys::Range(stream.get(), "first").status());
        anys::Range second(stream.get(), "second");
        stream.reset();
    }
    cr_assert_str_eq(text.c_str(), "outer(first()second())");
}

Test(scopes, a_range_that_did_not_begin_ends_no_other) {
    std::string text;
    anys::Observation observation(range_writer(text));
    anys::Stream stream = new_stream();
    anys::Range outer(stream.get(), "outer");
    std::string too_long(ANYS_MAX_LABEL_BYTES + 1, 'x');
    cr_assert_eq(anys::Range(stream.get(), too_long.c_str()).status(), ANYS_ERROR_INVALID_ARGUMENT);
    cr_assert_str_eq(text.c_str(), "outer(");
}

Test(scopes, an_observation_detaches_its_own_observer) {
    std::string brief, lasting;
    anys::Stream stream = new_stream();
    anys::Observation outer(range_writer(lasting));
    {
        anys::Observation inner(range_writer(brief));
        assert_ok(inner.status());
        anys::Range range(stream.get(), "both");
    }
    anys::Range range(stream.get(), "one");
    cr_assert_str_eq(brief.c_str(), "both()");
    cr_assert_str_eq(lasting.c_str(), "both()one(");
}

Test(scopes, an_observer_that_was_refused_is_not_detached) {
    cr_assert_eq(anys::Observation(anys_observer{}).status(), ANYS_ERROR_INVALID_ARGUMENT);
    cr_assert_neq(std::string(anys_last_error()).find("anys_observer_attach"), std::string::npos);
}
