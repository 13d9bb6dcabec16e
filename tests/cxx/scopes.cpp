/* Each scope undoes its call, unless that failed. */
#include "tests/cxx/fixture.hpp"

#include <stdexcept>
#include <string>
#include <type_traits>

static_assert(!std::is_move_constructible_v<anys::StreamScope>);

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
