/* A CPU module that is built twice, with different values of ANSWER. */
#include <anystream/cpu_kernel.h>

ANYS_CPU_KERNEL(answer) {
    **(int *const *)arguments[0] = ANSWER;
}
