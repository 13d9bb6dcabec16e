/* Hardware queues. */
#include "tests/hip/hsa/stand_in.h"

#define PACKET_BYTES 64
#define RING_TO_END (-2) /* no packet has this index */

/* AMD's one vendor packet, which ROCm 5.2's header lacks. */
typedef struct value_barrier {
    uint64_t header;
    hsa_signal_t signal;
    hsa_signal_value_t value, mask;
    uint32_t condition;
} value_barrier;

typedef union packet {
    _Atomic uint16_t header;
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier;
    value_barrier until;
} packet;
_Static_assert(sizeof(packet) == PACKET_BYTES, "AQL packets have one size");

typedef struct queue {
    hsa_queue_t public;
    _Atomic uint64_t read_index, write_index;
} queue;

static hsa_packet_type_t type_of(const packet *slot) {
    return slot->header & ((1 << HSA_PACKET_HEADER_WIDTH_TYPE) - 1);
}

static void execute(const packet *next) {
    switch (type_of(next)) {
    case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        kernel_run(&next->dispatch);
        break;
    case HSA_PACKET_TYPE_BARRIER_AND:
        for (size_t i = 0; i < ANYS_COUNT(next->barrier.dep_signal); i++)
            signal_await(next->barrier.dep_signal[i], HSA_SIGNAL_CONDITION_EQ, 0, -1);
        break;
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        signal_await(next->until.signal, next->until.condition, next->until.value,
                     next->until.mask);
        break;
    default:
        give_up("the packet type %d is not modelled", type_of(next));
    }
}

/* NULL once the queue is destroyed. Streams that share it ring in any order, so any ring counts. */
static packet *await_packet(queue *self) {
    packet *next = (packet *)self->public.base_address + self->read_index % self->public.size;
    while (type_of(next) == HSA_PACKET_TYPE_INVALID) {
        hsa_signal_value_t rung = hsa_signal_load_relaxed(self->public.doorbell_signal);
        if (rung == RING_TO_END)
            return NULL;
        if (type_of(next) == HSA_PACKET_TYPE_INVALID)
            signal_await(self->public.doorbell_signal, HSA_SIGNAL_CONDITION_NE, rung, -1);
    }
    return next;
}

static void *process(void *user) {
    queue *self = user;
    for (packet *next; (next = await_packet(self));) {
        uint64_t started = anys_now();
        execute(next);
        hsa_signal_t completion = next->barrier.completion_signal; /* in one place in all types */
        next->header = HSA_PACKET_TYPE_INVALID;
        self->read_index++;
        signal_complete(completion, started);
    }
    hsa_signal_destroy(self->public.doorbell_signal);
    free(self->public.base_address);
    free(self);
    return NULL;
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*callback)(hsa_status_t, hsa_queue_t *, void *), void *data,
                              uint32_t private_segment_size, uint32_t group_segment_size,
                              hsa_queue_t **created) {
    static _Atomic uint64_t count;
    packet *ring = zeroed(size * sizeof *ring);
    for (uint32_t i = 0; i < size; i++)
        atomic_init(&ring[i].header, HSA_PACKET_TYPE_INVALID);
    queue *made = zeroed(sizeof *made);
    made->public = (hsa_queue_t){.type = type,
                                 .features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
                                 .base_address = ring,
                                 .size = size,
                                 .id = count++};
    hsa_signal_create(-1, 0, NULL, &made->public.doorbell_signal);
    note_use(agent);
    start_thread(process, made);
    *created = &made->public;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *handle) {
    hsa_signal_store_relaxed(handle->doorbell_signal, RING_TO_END);
    return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t *handle, uint64_t value) {
    return atomic_fetch_add(&((queue *)handle)->write_index, value);
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t *handle) {
    return ((const queue *)handle)->write_index;
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t *handle) {
    return ((const queue *)handle)->read_index;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *handle) {
    return ((const queue *)handle)->read_index;
}
