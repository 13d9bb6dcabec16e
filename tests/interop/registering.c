/* Frameworks that a program registers. */
#include "tests/interop/rig.h"

#include <stdio.h>

TestSuite(registering, .init = open_devices, .timeout = 60);

typedef struct toy {
    void *stream, *refused, *restored;
} toy;

static anys_status get(anys_device *device, void **native, void *user) {
    *native = ((toy *)user)->stream;
    return device == gpu ? ANYS_OK : ANYS_PENDING;
}

static anys_status set(anys_device *device, void *native, void **token, void *user) {
    toy *self = user;
    if (native && native == self->refused)
        return anys_fail(ANYS_ERROR_USER, "not that one");
    self->stream = native;
    return ANYS_OK;
}

static anys_status restore(anys_device *device, void *token, void *user) {
    toy *self = user;
    self->stream = self->restored = token;
    return ANYS_OK;
}

#define REGISTER(...) \
    anys_framework_register(&(anys_framework){sizeof(anys_framework), __VA_ARGS__})

static toy first, second;

Test(registering, they_follow_the_built_in_ones_in_order) {
    OK(REGISTER("first", get, .user = &first));
    OK(REGISTER("second", get, .user = &second));
    void **slots[] = {&second.stream, &first.stream, &load("libtvm_ffi.so")->current[0].handle};
    for (size_t i = 0; i < 3; i++) {
        *slots[i] = handle_of(new_stream(gpu));
        cr_assert_eq(current_handle(gpu), *slots[i]);
    }
    cr_assert_null(current_handle(second_gpu));
}

Test(registering, one_with_no_setter_wins_only_by_changing) {
    OK(REGISTER("first", get, .user = &first));
    anys_stream *ours = new_stream(gpu);
    first.stream = handle_of(new_stream(gpu));
    OK(anys_stream_enter(ours));
    cr_assert_eq(current(gpu), ours);
    first.stream = handle_of(new_stream(gpu));
    cr_assert_eq(current_handle(gpu), first.stream);
}

Test(registering, the_token_goes_to_restore_or_else_to_set) {
    OK(REGISTER("first", get, set, restore, &first));
    OK(REGISTER("second", get, set, .user = &second));
    anys_stream *ours = new_stream(gpu);
    void *before = first.stream = second.stream = handle_of(new_stream(gpu));
    OK(anys_stream_enter(new_stream(second_gpu)));
    cr_assert_eq(first.stream, before);
    OK(anys_stream_enter(ours));
    cr_assert(first.stream == handle_of(ours) && second.stream == handle_of(ours));
    OK(anys_stream_leave(ours));
    cr_assert(first.restored == before && second.stream == before && !second.restored);
}

Test(registering, a_refusal_rolls_everything_back) {
    OK(REGISTER("first", get, set, .user = &first));
    OK(REGISTER("second", get, set, .user = &second));
    mock *torch = load(torch_file);
    anys_stream *accepted = new_stream(gpu), *refused = new_stream(gpu);
    second.refused = handle_of(refused);
    FAILS(ANYS_ERROR_USER, "second", anys_stream_enter(refused));
    cr_assert(strstr(anys_last_error(), "not that one"));
    cr_assert(!first.stream && !torch->current[0].handle && !current_handle(gpu));

    OK(anys_stream_enter(accepted));
    FAILS(ANYS_ERROR_USER, "not that one", anys_stream_set_current(refused));
    cr_assert(first.stream == handle_of(accepted) && torch->current[0].handle == first.stream);
    cr_assert_eq(current(gpu), accepted);
    OK(anys_stream_leave(accepted));
    cr_assert(!first.stream && !second.stream && !torch->open_guards);
}

Test(registering, bad_registrations_are_refused) {
    const anys_status invalid = ANYS_ERROR_INVALID_ARGUMENT;
    FAILS(invalid, "NULL", anys_framework_register(NULL));
    FAILS(invalid, "size", anys_framework_register(&(anys_framework){0, "sizeless", get}));
    FAILS(invalid, "name", REGISTER(NULL, get));
    FAILS(invalid, "get", REGISTER("no getter"));
    FAILS(invalid, "already", REGISTER("PyTorch", get));
}

Test(registering, the_limit_counts_the_built_in_ones) {
    static char names[ANYS_MAX_FRAMEWORKS - 2][24];
    static toy toys[ANYS_MAX_FRAMEWORKS - 2];
    for (int i = 0; i < ANYS_MAX_FRAMEWORKS - 2; i++) {
        snprintf(names[i], sizeof names[i], "toy %d", i);
        OK(REGISTER(names[i], get, set, .user = &toys[i]));
    }
    FAILS(ANYS_ERROR_INVALID_ARGUMENT, "limit", REGISTER("one more", get));
    anys_stream *ours = new_stream(gpu);
    OK(anys_stream_enter(ours));
    cr_assert_eq(toys[ANYS_MAX_FRAMEWORKS - 3].stream, handle_of(ours));
    cr_assert_eq(current(gpu), ours);
    OK(anys_stream_leave(ours));
    cr_assert_null(toys[ANYS_MAX_FRAMEWORKS - 3].stream);
}
