#include "mock.h"

/* sycl::queue::getNative(int32_t &) const */
uintptr_t _ZNK4sycl3_V15queue9getNativeERi(const mock_queue *queue, int32_t *is_immediate_list) {
    *is_immediate_list = queue->is_immediate_list;
    return (uintptr_t)queue->native;
}
