#ifndef ANYS_TESTS_CXX_FIXTURE_HPP
#define ANYS_TESTS_CXX_FIXTURE_HPP

#include <anystream/anystream.hpp>

#include <criterion/criterion.h>

#define assert_ok(call) cr_assert_eq(call, ANYS_OK, "%s", anys_last_error())

inline anys_device *device_named(const char *name) {
    anys_device *device = nullptr;
    assert_ok(anys_device_get(name, &device));
    return device;
}

inline anys::Stream new_stream() {
    anys::Stream stream;
    assert_ok(anys_stream_create(device_named("cpu"), nullptr, stream.put()));
    return stream;
}

#endif
