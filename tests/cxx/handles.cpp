/* Each handle gives its object back exactly once. */
#include "tests/cxx/fixture.hpp"

#include <map>
#include <type_traits>
#include <vector>

static std::map<const void *, int> releases;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define COUNT_CALLS(Result, name, Object)             \
    extern "C" Result __real_##name(Object *object);  \
    extern "C" Result __wrap_##name(Object *object) { \
        releases[object]++;                           \
        return __real_##name(object);                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
COUNT_CALLS(void, anys_stream_release, anys_stream)
COUNT_CALLS(void, anys_event_release, anys_event)
COUNT_CALLS(void, anys_port_release, anys_port)
COUNT_CALLS(void, anys_measurement_release, anys_measurement)
COUNT_CALLS(anys_status, anys_module_unload_later, anys_module)

extern "C" anys_status __real_anys_memory_free_later(anys_device *device, void *pointer);
extern "C" anys_status __wrap_anys_memory_free_later(anys_device *device, void *pointer) {
    releases[pointer]++;
    assert_ok(__real_anys_memory_free_later(device, pointer));
    return ANYS_OK;
}

static_assert(sizeof(anys::Stream) == sizeof(void *) && sizeof(anys::Port) == sizeof(void *));
static_assert(!std::is_copy_constructible_v<anys::Port> && !std::is_copy_assignable_v<anys::Port>);
static_assert(!std::is_copy_constructible_v<anys::Memory>);
static_assert(!std::is_convertible_v<anys_stream *, anys::Stream>,
              "a borrowed pointer is no owner");
static_assert(!std::is_convertible_v<anys::Stream, anys_stream *>);
static_assert(std::is_nothrow_move_constructible_v<anys::Event> &&
              std::is_nothrow_move_assignable_v<anys::Event>);

/* `create` fills a handle through put(). */
template <class Handle, class Create> static void assert_owns(Create create) {
    const void *kept = nullptr;
    {
        Handle first, second;
        cr_assert(!first && !first.get());
        assert_ok(create(first));
        assert_ok(create(second));
        kept = first.get();
        const void *replaced = second.get();
        cr_assert(first && kept != replaced);

        Handle moved(std::move(first));
        second = std::move(moved);
        Handle &itself = second;
        second = std::move(itself);
        cr_assert(!first && !moved); // NOLINT(*-use-after-move,*.Move)
        cr_assert(second.get() == kept && releases[kept] == 0 && releases[replaced] == 1);
    }
    cr_assert_eq(releases[kept], 1);

    releases.clear();
    Handle handle;
    assert_ok(create(handle));
    const void *earlier = handle.get();
    assert_ok(create(handle));
    cr_assert_eq(releases[earlier], 1);

    releases.clear();
    const void *later = handle.get();
    handle.reset();
    handle.reset();
    cr_assert(!handle && releases[later] == 1);
}

Test(handles, stream) {
    assert_owns<anys::Stream>([](anys::Stream &stream) {
        return anys_stream_create(device_named("cpu"), nullptr, stream.put());
    });
}

Test(handles, event) {
    assert_owns<anys::Event>(
        [](anys::Event &event) { return anys_event_create(device_named("cpu"), 0, event.put()); });
}

Test(handles, port) {
    assert_owns<anys::Port>([](anys::Port &port) { return anys_port_create(port.put()); });
}

Test(handles, module) {
    assert_owns<anys::Module>([](anys::Module &loaded) {
        return anys_module_load_file(device_named("cpu"), CPU_MODULE, loaded.put());
    });
}

Test(handles, measurement) {
    anys::Stream stream = new_stream();
    anys_measure_work work{};
    work.size = sizeof work;
    work.queue = [](anys_stream *on, void *) {
        auto nothing = [](anys_status status, void *) { return status; };
        return anys_stream_call(on, nothing, nullptr);
    };
    anys_measure_options options{};
    options.size = sizeof options;
    options.min_samples = options.max_samples = 3;
    assert_owns<anys::Measurement>([&](anys::Measurement &measurement) {
        assert_ok(anys_measure(stream.get(), &work, &options, measurement.put()));
        cr_assert_eq(measurement->size, sizeof(anys_measurement));
        return ANYS_OK;
    });
}

Test(handles, memory_goes_back_to_its_own_device) {
    bool second = false;
    assert_owns<anys::Memory>([&](anys::Memory &memory) {
        anys_device *device = device_named((second = !second) ? "cpu:1" : "cpu:0");
        assert_ok(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 64, memory.put(device)));
        cr_assert_eq(memory.device(), device);
        return ANYS_OK;
    });
}

Test(handles, none_waits_for_a_stuck_stream) {
    anys_device *cpu = device_named("cpu");
    anys::Event input;
    assert_ok(anys_event_create_manual(cpu, 60000000000, input.put()));
    {
        anys::Stream stream = new_stream();
        anys::Memory memory;
        assert_ok(anys_memory_allocate(cpu, ANYS_MEMORY_DEVICE, 64, memory.put(cpu)));
        assert_ok(anys_stream_wait_event(stream.get(), input.get()));
        assert_ok(anys_stream_fill(stream.get(), memory.get(), "x", 1, 64));
    }
    assert_ok(anys_event_signal(input.get(), ANYS_OK));
    assert_ok(anys_device_synchronize(cpu));
}

Test(handles, each_copy_has_a_reference) {
    anys::Stream stream = new_stream();
    anys_stream *borrowed = stream.get();
    uint64_t id = anys_stream_id(borrowed);
    anys::Stream last;
    {
        std::vector<anys::Stream> copies(3, stream);
        last = copies[0];
        const anys::Stream &itself = last;
        last = itself;
        copies[1] = anys::Stream::retain(borrowed);
        stream.reset();
    }
    cr_assert_eq(releases[borrowed], 6);
    cr_assert_eq(anys_stream_id(last.get()), id);
}

Test(handles, only_the_last_copy_abandons_a_manual_event) {
    anys::Event event;
    anys::Stream stream = new_stream();
    assert_ok(anys_event_create_manual(device_named("cpu"), ANYS_FOREVER, event.put()));
    assert_ok(anys_stream_wait_event(stream.get(), event.get()));
    anys::Event copy = event;
    event.reset();
    cr_assert_eq(anys_event_query(copy.get()), ANYS_PENDING);
    copy.reset();
    cr_assert_eq(anys_stream_synchronize(stream.get()), ANYS_ERROR_ABANDONED);
}

Test(handles, empty_ones_copy_and_leave_the_last_error_alone) {
    {
        anys::Stream stream;
        anys::Event event;
        anys::Memory memory;
        anys::Module loaded;
        cr_assert(!anys::Stream(stream) && !anys::Event(event));
    }
    cr_assert_str_empty(anys_last_error());
}

Test(handles, a_failed_call_leaves_one_empty) {
    anys::Stream stream = new_stream();
    cr_assert_eq(anys_stream_create(nullptr, nullptr, stream.put()), ANYS_ERROR_INVALID_ARGUMENT);
    cr_assert(!stream);
}

Test(handles, a_detached_object_can_be_adopted) {
    anys_stream *stream = new_stream().detach();
    cr_assert_eq(releases[stream], 0);
    anys::Stream(stream).reset();
    cr_assert_eq(releases[stream], 1);

    anys_device *cpu = device_named("cpu");
    anys::Memory memory;
    assert_ok(anys_memory_allocate(cpu, ANYS_MEMORY_PINNED, 64, memory.put(cpu)));
    void *pointer = memory.detach();
    releases.clear();
    anys::Memory(cpu, pointer).reset();
    cr_assert(!memory && releases[pointer] == 1);
}
