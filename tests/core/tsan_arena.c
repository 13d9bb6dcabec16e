/* Lets Criterion start under TSan on x86-64. Its sandbox maps an arena at a random place,
 * 0x200000000000 + (rand_r() << 24), and TSan reserves nearly all of that range. These numbers land
 * in the part that TSan leaves to the program. */
#include <stdlib.h>

#if defined(__SANITIZE_THREAD__) && defined(__x86_64__)
int rand_r(unsigned *seed) {
    return 0x351000 + (int)(++*seed % 0x1000);
}
#endif
