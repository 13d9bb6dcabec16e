/* Memory pools, all of them host memory, and the copy engines. */
#include "tests/hip/hsa/stand_in.h"

#include <search.h>
#include <sys/mman.h>

#define PAGE_BYTES 4096

/* A pool's handle is its agent's times POOL_KINDS, plus its kind. */
enum {
    POOL_FINE,
    POOL_ARGUMENTS, /* the host's only */
    POOL_COARSE,
    POOL_SHARED, /* the GPUs' only */
    POOL_KINDS
};

typedef struct allocation {
    char *start;
    size_t bytes;
    hsa_amd_memory_pool_t pool;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* a <search.h> tree */
static _Atomic uint64_t used_bytes[MAX_AGENTS];

static hsa_agent_t owner_of(hsa_amd_memory_pool_t pool) {
    return (hsa_agent_t){pool.handle / POOL_KINDS};
}

static uint32_t flags_of(hsa_amd_memory_pool_t pool) {
    if (pool.handle % POOL_KINDS == POOL_COARSE)
        return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
    bool arguments = pool.handle % POOL_KINDS == POOL_ARGUMENTS;
    return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
           (arguments ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT : 0);
}

uint64_t free_bytes_of(hsa_agent_t agent) {
    return POOL_BYTES - used_bytes[agent.handle];
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t, void *), void *data) {
    hsa_status_t status = HSA_STATUS_SUCCESS;
    for (uint64_t kind = 0; kind < POOL_KINDS && !status; kind++)
        if (kind != (agent.handle == HOST_AGENT ? POOL_SHARED : POOL_ARGUMENTS))
            status = callback((hsa_amd_memory_pool_t){agent.handle * POOL_KINDS + kind}, data);
    return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
    bool shared = memory_pool.handle % POOL_KINDS == POOL_SHARED;
    switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
        ANSWER(hsa_amd_segment_t, shared ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
        ANSWER(uint32_t, flags_of(memory_pool));
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
        ANSWER(size_t, shared ? 64 << 10 : POOL_BYTES);
    default: /* HIP asks for nothing else but granules and alignments */
        ANSWER(size_t, PAGE_BYTES);
    }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
                                                hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value) {
    bool own = agent.handle == owner_of(memory_pool).handle;
    switch (attribute) {
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
        ANSWER(hsa_amd_memory_pool_access_t,
               agent.handle == HOST_AGENT && !own
                   ? HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED
                   : HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT);
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS:
        ANSWER(uint32_t, !own);
    default:
        ANSWER(hsa_amd_memory_pool_link_info_t, .atomic_support_32bit = true,
               .atomic_support_64bit = true, .link_type = HSA_AMD_LINK_INFO_TYPE_PCIE,
               .numa_distance = 20);
    }
}

static int compare(const void *first, const void *second) {
    const allocation *a = first, *b = second;
    return (a->start >= b->start + b->bytes) - (b->start >= a->start + a->bytes);
}

static allocation *containing(const void *address) {
    allocation **node = tfind(&(allocation){(char *)address, 1}, &allocations, compare);
    return node ? *node : NULL;
}

/* Mapped, so that work which outlives its memory crashes. */
hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                          uint32_t flags, void **ptr) {
    hsa_agent_t owner = owner_of(memory_pool);
    char *start = size > free_bytes_of(owner)
                      ? MAP_FAILED
                      : mmap(NULL, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    allocation *made = zeroed(sizeof *made);
    *made = (allocation){start, size, memory_pool};
    used_bytes[owner.handle] += size;
    note_use(owner);
    pthread_mutex_lock(&lock);
    tsearch(made, &allocations, compare);
    pthread_mutex_unlock(&lock);
    *ptr = start;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr) {
    pthread_mutex_lock(&lock);
    allocation *found = containing(ptr);
    if (found)
        tdelete(found, &allocations, compare);
    pthread_mutex_unlock(&lock);
    if (!found)
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    used_bytes[owner_of(found->pool).handle] -= found->bytes;
    munmap(found->start, found->bytes);
    free(found);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                  void *(*alloc)(size_t), uint32_t *num_agents_accessible,
                                  hsa_agent_t **accessible) {
    hsa_amd_pointer_info_t known = {.size = info->size < sizeof known ? info->size : sizeof known};
    pthread_mutex_lock(&lock);
    const allocation *found = containing(ptr);
    if (found) {
        known.type = HSA_EXT_POINTER_TYPE_HSA;
        known.agentBaseAddress = known.hostBaseAddress = found->start;
        known.sizeInBytes = found->bytes;
        known.agentOwner = owner_of(found->pool);
        known.global_flags = flags_of(found->pool);
    }
    pthread_mutex_unlock(&lock);
    memcpy(info, &known, known.size);
    if (num_agents_accessible)
        *num_agents_accessible = 0;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *host_ptr, size_t size, hsa_agent_t *agents,
                                         int num_agent, hsa_amd_memory_pool_t pool, uint32_t flags,
                                         void **agent_ptr) {
    static atomic_uintptr_t count;
    *agent_ptr = (void *)((uintptr_t)host_ptr | (1 + count++ % 127) << ALIAS_SHIFT);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size) {
    memmove(host_address(dst), host_address(src), size);
    return HSA_STATUS_SUCCESS;
}

typedef struct copy {
    void *to;
    const void *from;
    size_t bytes;
    hsa_signal_t completion;
    uint32_t unmet;
    hsa_signal_t dependencies[];
} copy;

static bool advance_copy(hsa_signal_value_t unused, void *user) {
    copy *self = user;
    if (self->unmet) {
        signal_watch(WATCHER_OF_COPIES, self->dependencies[--self->unmet], HSA_SIGNAL_CONDITION_EQ,
                     0, advance_copy, self);
        return false;
    }
    uint64_t started = anys_now();
    memmove(self->to, self->from, self->bytes);
    signal_complete(self->completion, started);
    free(self);
    return false;
}

hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                       hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                       const hsa_signal_t *dep_signals,
                                       hsa_signal_t completion_signal) {
    copy *queued = zeroed(sizeof *queued + num_dep_signals * sizeof *dep_signals);
    *queued =
        (copy){host_address(dst), host_address(src), size, completion_signal, num_dep_signals};
    for (uint32_t i = 0; i < num_dep_signals; i++)
        queued->dependencies[i] = dep_signals[i];
    /* A condition that holds at once, to get onto the copying thread. */
    signal_watch(WATCHER_OF_COPIES, completion_signal, HSA_SIGNAL_CONDITION_GTE, INT64_MIN,
                 advance_copy, queued);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(void *to, hsa_agent_t to_agent, const void *from,
                                                 hsa_agent_t from_agent, size_t bytes,
                                                 uint32_t dependency_count,
                                                 const hsa_signal_t *dependencies,
                                                 hsa_signal_t completion, int engine, bool force) {
    return hsa_amd_memory_async_copy(to, to_agent, from, from_agent, bytes, dependency_count,
                                     dependencies, completion);
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t to, hsa_agent_t from,
                                               uint32_t *idle_engines) {
    *idle_engines = 1 | 2;
    return HSA_STATUS_SUCCESS;
}
