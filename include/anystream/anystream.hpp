/* Owning handles and scopes for C++11 and later. Nothing here throws: call the C functions, and
 * check their statuses.
 *
 *     anys::Stream stream;
 *     if (anys_stream_create(device, nullptr, stream.put()) != ANYS_OK)
 *         return report(anys_last_error());
 *     anys::StreamScope scope(stream.get());
 *
 * A destructor has nobody to give a failure to. To see one, detach() and make the C call. */
#ifndef ANYSTREAM_ANYSTREAM_HPP
#define ANYSTREAM_ANYSTREAM_HPP

#include <anystream/anystream.h>

#include <utility>

namespace anys {

/* Owns an object, or is empty. It can be moved but not copied. */
template <class Object, class Result, Result (*release)(Object *)> class Unique {
  public:
    Unique() = default;
    /* Takes over what the caller had to release. */
    explicit Unique(Object *object) noexcept : object_(object) {
    }
    Unique(Unique &&other) noexcept : object_(other.detach()) {
    }
    Unique &operator=(Unique other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Unique() {
        reset();
    }

    Object *get() const noexcept {
        return object_;
    }
    Object *operator->() const noexcept {
        return object_;
    }
    explicit operator bool() const noexcept {
        return object_ != nullptr;
    }
    /* Empties the handle, and gives the place for a C call to write its output. */
    Object **put() noexcept {
        reset();
        return &object_;
    }
    /* Empties the handle, and leaves the object for the caller to release. */
    Object *detach() noexcept {
        Object *object = object_;
        object_ = nullptr;
        return object;
    }
    void reset() noexcept {
        release(detach());
    }

  private:
    Object *object_ = nullptr;
};

/* The same for a counted object: each copy has a reference of its own. */
template <class Object, Object *(*add_reference)(Object *), void (*release)(Object *)>
class Counted : public Unique<Object, void, release> {
    using Base = Unique<Object, void, release>;

  public:
    using Base::Base;
    Counted() = default;
    Counted(const Counted &other) noexcept : Base(add_reference(other.get())) {
    }
    Counted(Counted &&) noexcept = default;
    Counted &operator=(Counted other) noexcept {
        Base::operator=(std::move(other));
        return *this;
    }

    /* A new reference to a borrowed object. */
    static Counted retain(Object *object) noexcept {
        return Counted(add_reference(object));
    }
};

using Stream = Counted<anys_stream, anys_stream_retain, anys_stream_release>;
using Event = Counted<anys_event, anys_event_retain, anys_event_release>;
using Port = Unique<anys_port, void, anys_port_release>;
using Measurement = Unique<anys_measurement, void, anys_measurement_release>;
/* Unloading comes after the work queued on the device, but does not wait for it. */
using Module = Unique<anys_module, anys_status, anys_module_unload_later>;

/* Owns a result of anys_memory_allocate, as Unique does. The free does not wait either, so an
 * exception that is thrown for a stuck stream reaches its handler. */
class Memory {
  public:
    Memory() = default;
    Memory(anys_device *device, void *pointer) noexcept : device_(device), pointer_(pointer) {
    }
    Memory(Memory &&other) noexcept : device_(other.device_), pointer_(other.detach()) {
    }
    Memory &operator=(Memory other) noexcept {
        std::swap(device_, other.device_);
        std::swap(pointer_, other.pointer_);
        return *this;
    }
    ~Memory() {
        reset();
    }

    void *get() const noexcept {
        return pointer_;
    }
    anys_device *device() const noexcept {
        return device_;
    }
    explicit operator bool() const noexcept {
        return pointer_ != nullptr;
    }
    /* `device` is the one that allocates. */
    void **put(anys_device *device) noexcept {
        reset();
        device_ = device;
        return &pointer_;
    }
    void *detach() noexcept {
        void *pointer = pointer_;
        pointer_ = nullptr;
        return pointer;
    }
    void reset() noexcept {
        if (pointer_)
            anys_memory_free_later(device_, detach());
    }

  private:
    anys_device *device_ = nullptr;
    void *pointer_ = nullptr;
};

/* What scopes share. Each makes one C call, and its destructor undoes that if it succeeded. */
class Scope {
  public:
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;

    /* The result of that call. */
    anys_status status() const noexcept {
        return status_;
    }

  protected:
    explicit Scope(anys_status status) noexcept : status_(status) {
    }
    ~Scope() = default;

  private:
    anys_status status_;
};

/* Makes a stream this thread's current one. It must end on the same thread. */
class StreamScope : public Scope {
  public:
    explicit StreamScope(anys_stream *stream) noexcept
        : Scope(anys_stream_enter(stream)), stream_(Stream::retain(stream)) {
    }
    ~StreamScope() {
        if (status() == ANYS_OK)
            anys_stream_leave(stream_.get());
    }

  private:
    Stream stream_;
};

/* Names the work queued on a stream, for the timeline and other observers. */
class Range : public Scope {
  public:
    Range(anys_stream *stream, const char *name) noexcept
        : Scope(anys_stream_range_begin(stream, name)), stream_(Stream::retain(stream)) {
    }
    ~Range() {
        if (status() == ANYS_OK)
            anys_stream_range_end(stream_.get());
    }

  private:
    Stream stream_;
};

/* Keeps an observer attached. It must not end in an observer's function. */
class Observation : public Scope {
  public:
    explicit Observation(const anys_observer &observer) noexcept : Observation(observer, 0) {
    }
    ~Observation() {
        if (status() == ANYS_OK)
            anys_observer_detach(id_);
    }

  private:
    /* The base is made before the members, so the id goes through a parameter. */
    Observation(const anys_observer &observer, uint64_t id) noexcept
        : Scope(anys_observer_attach(&observer, &id)), id_(id) {
    }

    uint64_t id_;
};

} // namespace anys

#endif
