// Allocating, registering, copying and filling. c10's allocator is no rival: it keeps what is
// freed.
#include "operation.hpp"

static void *allocate(uint32_t kind, size_t bytes) {
    void *memory;
    must(anys_memory_allocate(gpu.device, kind, bytes, &memory));
    return memory;
}

static Entrants allocations(size_t bytes) {
    return {
        TIMED(must(anys_memory_free(gpu.device, allocate(ANYS_MEMORY_DEVICE, bytes)))),
            TIMED(CUdeviceptr memory; cu(cuMemAlloc(&memory, bytes)); cu(cuMemFree(memory)))
    };
}

static Entrants pinned_allocations(size_t bytes) {
    const unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    return {
        TIMED(must(anys_memory_free(gpu.device, allocate(ANYS_MEMORY_PINNED, bytes)))),
            TIMED(void *memory; cu(cuMemHostAlloc(&memory, bytes, flags));
                  cu(cuMemFreeHost(memory)))
    };
}

// Each lane has whole pages, since a driver refuses to register one twice.
template <class Use> static Entrant on_pages(size_t bytes, Use use) {
    return [=](Lane &lane) {
        size_t page = sysconf(_SC_PAGESIZE);
        void *pages = std::aligned_alloc(page, (bytes + page - 1) / page * page);
        std::fill_n(static_cast<char *>(pages), bytes, 1);
        Stint stint = lane.time([&] { use(pages); });
        std::free(pages);
        return stint;
    };
}

static Entrants registrations(size_t bytes) {
    auto ours = [=](void *pages) {
        must(anys_memory_register(gpu.device, pages, bytes));
        must(anys_memory_unregister(gpu.device, pages));
    };
    auto theirs = [=](void *pages) {
        cu(cuMemHostRegister(pages, bytes,
                             CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP));
        cu(cuMemHostUnregister(pages));
    };
    return {on_pages(bytes, ours), on_pages(bytes, theirs)};
}

Operations memory_operations() {
    void *host = allocate(ANYS_MEMORY_PINNED, large_bytes);
    void *memory = allocate(ANYS_MEMORY_DEVICE, large_bytes);
    auto address = CUdeviceptr(memory);
    static const uint32_t pattern = 0x01020304;
    Operations all = {
        {"Allocate, free later",
         "anys_memory_free_later",
         {TIMED(
             must(anys_memory_free_later(gpu.device, allocate(ANYS_MEMORY_DEVICE, small_bytes))))},
         100},
        {"Memory usage",
         "anys_memory_usage",
         {TIMED(uint64_t unused, total; must(anys_memory_usage(gpu.device, &unused, &total))),
          TIMED(size_t unused, total; cu(cuMemGetInfo(&unused, &total)))}},
    };
    for (size_t bytes : {small_bytes, large_bytes}) {
        std::string size = bytes == small_bytes ? " 256 B" : " 16 MiB";
        Operations sized = {
            {"Allocate, free" + size, "anys_memory_allocate anys_memory_free", allocations(bytes)},
            {"Pinned, free" + size, "anys_memory_allocate anys_memory_free",
             pinned_allocations(bytes)},
            {"Register, undo" + size, "anys_memory_register anys_memory_unregister",
             registrations(bytes), INT_MAX, ANYS_CAPABILITY_REGISTRATION},
            {"Copy" + size,
             "anys_stream_copy",
             {TIMED(must(anys_stream_copy(lane.stream, memory, host, bytes))),
              TIMED(cu(cuMemcpyHtoDAsync(address, host, bytes, lane.native)))},
             20},
            {"Fill" + size,
             "anys_stream_fill",
             {TIMED(must(anys_stream_fill(lane.stream, memory, &pattern, sizeof pattern, bytes))),
              TIMED(cu(cuMemsetD32Async(address, pattern, bytes / sizeof pattern, lane.native)))},
             gpu.context ? 100 : 20},
        };
        all.insert(all.end(), sized.begin(), sized.end());
    }
    return all;
}
