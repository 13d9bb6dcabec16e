/* The test kernels. Every backend's module, BACKEND.module, has these four:
 *
 *   empty()
 *       Does nothing.
 *   add_value(uint32_t *data, uint32_t value, uint32_t count)
 *       data[i] += value, where i = block.x * threads.x + thread.x, if i < count.
 *   write_place(uint32_t *places)
 *       Each thread of a 3D launch stores TEST_PLACE of its block and thread at
 *       places[block number * threads in a block + thread number]. Numbers run along x first.
 *   reverse_blocks(uint32_t *data)
 *       Each block reverses its own threads.x values, through 4 * threads.x bytes of dynamic shared
 *       memory. */
#ifndef ANYS_TESTS_KERNELS_H
#define ANYS_TESTS_KERNELS_H

#define TEST_KERNEL_EMPTY "empty"
#define TEST_KERNEL_ADD_VALUE "add_value"
#define TEST_KERNEL_WRITE_PLACE "write_place"
#define TEST_KERNEL_REVERSE_BLOCKS "reverse_blocks"

/* One hexadecimal digit for each coordinate, so all must be below 16. */
#define TEST_PLACE(block_x, block_y, block_z, thread_x, thread_y, thread_z)                    \
    ((block_z) << 20 | (block_y) << 16 | (block_x) << 12 | (thread_z) << 8 | (thread_y) << 4 | \
     (thread_x))

#endif
