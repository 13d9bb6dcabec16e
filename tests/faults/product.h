/* The library and its plugins, as they lie in memory. */
#ifndef ANYS_TESTS_FAULTS_PRODUCT_H
#define ANYS_TESTS_FAULTS_PRODUCT_H

#include <stdbool.h>
#include <stddef.h>

/* Loads the plugins without calling the library, and gives the ledger their static data. */
void product_load(void);

bool in_product(const void *address);
bool in_program(const void *address);

/* Gives the ledger this thread's thread-local data, until the thread ends. */
void product_note_thread(void);

/* Writes the functions at the return addresses, inlined ones too, as "inner < outer < ". */
void product_name_frames(void *const *frames, size_t count, char *text, size_t room);

#endif
