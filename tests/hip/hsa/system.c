/* The system and its agents. The figures are made up. */
#include "tests/hip/hsa/stand_in.h"

#include <stdarg.h>
#include <stdio.h>

/* Newer than ROCm 5.2's header. */
enum {
    AGENT_INFO_MEMORY_AVAILABLE = 0xA015,
    AGENT_INFO_TIMESTAMP_FREQUENCY = 0xA016,
    AGENT_INFO_COPY_ENGINES = 0xA10A,
    AGENT_INFO_MEMORY_PROPERTIES = 0xA114
};

static const char isa_name[] = "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-";
static atomic_uint uses[MAX_AGENTS];

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("HSA stand-in: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void *zeroed(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        give_up("out of memory");
    return memory;
}

pthread_t start_thread(void *(*run)(void *), void *user) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, user))
        give_up("cannot start a thread");
    pthread_detach(thread);
    return thread;
}

void note_use(hsa_agent_t agent) {
    uses[agent.handle]++;
}

/* For tests: how many queues and allocations a GPU has had. */
unsigned hsa_stand_in_uses(unsigned gpu) {
    return uses[FIRST_GPU_AGENT + gpu];
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **status_string) {
    *status_string = "an error of the HSA stand-in";
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
    if (attribute == HSA_SYSTEM_INFO_TIMESTAMP)
        ANSWER(uint64_t, anys_now());
    if (attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY)
        ANSWER(uint64_t, ANYS_SECOND);
    /* From here on, each asks whether a feature is there. */
    if (attribute >= HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED)
        ANSWER(bool, false);
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void *), void *data) {
    const char *chosen = getenv("HSA_STAND_IN_GPUS");
    uint64_t end = FIRST_GPU_AGENT + (chosen ? strtoul(chosen, NULL, 10) : 2);
    hsa_status_t status = HSA_STATUS_SUCCESS;
    for (uint64_t agent = HOST_AGENT; agent < end && agent < MAX_AGENTS && !status; agent++)
        status = callback((hsa_agent_t){agent}, data);
    return status;
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent, hsa_status_t (*callback)(hsa_isa_t, void *),
                                    void *data) {
    return callback((hsa_isa_t){1}, data);
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
    if (attribute == HSA_ISA_INFO_NAME_LENGTH)
        ANSWER(uint32_t, sizeof isa_name);
    if (attribute != HSA_ISA_INFO_NAME)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    memcpy(value, isa_name, sizeof isa_name);
    return HSA_STATUS_SUCCESS;
}

#define FACT(attribute, type, ...) \
    { attribute, &(const type){__VA_ARGS__}, sizeof(const type) }
#define TEXT(attribute, text) \
    { attribute, text, sizeof(text) }

typedef uint16_t block_shape[3];
typedef uint32_t cache_sizes[4];
typedef uint8_t extension_bits[128];

static const struct {
    int attribute;
    const void *value;
    size_t bytes;
} same_for_all[] = {
    TEXT(HSA_AGENT_INFO_NAME, "gfx90a"),
    TEXT(HSA_AMD_AGENT_INFO_PRODUCT_NAME, "HSA stand-in (no GPU)"),
    FACT(HSA_AGENT_INFO_PROFILE, hsa_profile_t, HSA_PROFILE_BASE),
    FACT(HSA_AGENT_INFO_VERSION_MAJOR, uint16_t, 1),
    FACT(HSA_AGENT_INFO_VERSION_MINOR, uint16_t, 1),
    FACT(HSA_AGENT_INFO_WAVEFRONT_SIZE, uint32_t, 64),
    FACT(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, uint32_t, 1024),
    FACT(HSA_AGENT_INFO_WORKGROUP_MAX_DIM, block_shape, 1024, 1024, 1024),
    FACT(HSA_AGENT_INFO_QUEUE_MAX_SIZE, uint32_t, 1 << 17),
    FACT(HSA_AGENT_INFO_CACHE_SIZE, cache_sizes, 16 << 10, 8 << 20),
    FACT(HSA_AGENT_INFO_EXTENSIONS, extension_bits, 0),
    FACT(HSA_AMD_AGENT_INFO_CHIP_ID, uint32_t, 0),
    FACT(HSA_AMD_AGENT_INFO_ASIC_REVISION, uint32_t, 0),
    FACT(HSA_AMD_AGENT_INFO_DOMAIN, uint32_t, 0),
    FACT(HSA_AMD_AGENT_INFO_CACHELINE_SIZE, uint32_t, 64),
    FACT(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, uint32_t, 32),
    FACT(HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT, uint32_t, 32),
    FACT(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU, uint32_t, 32),
    FACT(HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU, uint32_t, 4),
    FACT(HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, uint32_t, 1700),
    FACT(HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY, uint32_t, 1600),
    FACT(HSA_AMD_AGENT_INFO_MEMORY_WIDTH, uint32_t, 4096),
    FACT(HSA_AMD_AGENT_INFO_HDP_FLUSH, hsa_amd_hdp_flush_t, NULL, NULL),
    FACT(HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES, bool, false),
    FACT(HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS, bool, false),
    FACT(AGENT_INFO_TIMESTAMP_FREQUENCY, uint64_t, 100000000),
    FACT(AGENT_INFO_COPY_ENGINES, uint32_t, 2),
    FACT(AGENT_INFO_MEMORY_PROPERTIES, uint64_t, 0),
};

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
    for (size_t i = 0; i < ANYS_COUNT(same_for_all); i++) {
        if (same_for_all[i].attribute == (int)attribute) {
            memcpy(value, same_for_all[i].value, same_for_all[i].bytes);
            return HSA_STATUS_SUCCESS;
        }
    }
    uint32_t node = (uint32_t)agent.handle - HOST_AGENT;
    switch ((int)attribute) {
    case HSA_AGENT_INFO_DEVICE:
        ANSWER(hsa_device_type_t, node ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
    case HSA_AGENT_INFO_NODE:
    case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID:
        ANSWER(uint32_t, node);
    case HSA_AMD_AGENT_INFO_BDFID:
        ANSWER(uint32_t, node << 8);
    case AGENT_INFO_MEMORY_AVAILABLE:
        ANSWER(uint64_t, free_bytes_of(agent));
    case HSA_AMD_AGENT_INFO_UUID:
        sprintf(value, "GPU-%016x", node);
        return HSA_STATUS_SUCCESS;
    default:
        give_up("the agent attribute %#x is not modelled", attribute);
    }
}
