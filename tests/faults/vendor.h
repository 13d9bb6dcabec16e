/* The vendor's library, for cases that call it as a program would. */
#ifndef ANYS_TESTS_FAULTS_VENDOR_H
#define ANYS_TESTS_FAULTS_VENDOR_H

/* The function of that name behind the vendor's prefix, with no shim; NULL if there is none. */
void (*vendor_function(const char *name))(void);

#endif
