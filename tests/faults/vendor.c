/* The vendor's functions. The plugin's dlsym gets a shim for each, so a new one needs no entry here
 * unless it makes or ends an object, or does not return a result code. */
#include "tests/faults/vendor.h"

#include "support/macros.h"
#include "tests/faults/inject.h"
#include "tests/faults/ledger.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* None takes a floating-point argument, so passing 16 words on serves them all, also the one that
 * takes a struct of 64 bytes. */
typedef uintptr_t word;
#define EIGHT(X, p) X(p##0), X(p##1), X(p##2), X(p##3), X(p##4), X(p##5), X(p##6), X(p##7)
#define SIXTEEN(X) EIGHT(X, 00), EIGHT(X, 01)
#define PARAMETER(n) word a##n
#define NAME(n) a##n
#define ELEMENT(n) arguments[n]
typedef word any_function(SIXTEEN(PARAMETER));

typedef struct vendor {
    const char *backend, *prefix;
    word unknown, no_memory;
} vendor;

static const vendor vendors[] = {
    {"cuda", "cu", 999, 2},
    {"hip", "hip", 999, 2},
    {"ze", "ze", 0x7ffffffe, 0x70000002},
};

typedef enum effect {
    PLAIN,
    ASKS,    /* about an event, which the core does again before it believes a failure */
    MAKES,   /* writes a handle through the argument */
    PINS,    /* the argument itself is the handle */
    ENDS,    /* likewise */
    FINDS,   /* writes the address of a function that the argument before names */
    SPARED,  /* only reads or restores what the thread has, which cannot fail */
    RETURNS, /* its result is a value, and the "argument" stands for none */
} effect;

typedef struct trait {
    const char *pattern;
    effect does;
    int argument;
} trait;

/* The first match counts. */
static const trait traits[] = {
    {"cu*Create*", MAKES, 0},
    {"cuMem*Alloc*", MAKES, 0},
    {"cuModuleLoad*", MAKES, 0},
    {"cuGraphInstantiate*", MAKES, 0},
    {"cuIpcOpen*", MAKES, 0},
    {"cuCtxPopCurrent*", SPARED},
    {"hip*Create*", MAKES, 0},
    {"hip*Malloc", MAKES, 0},
    {"hipModuleLoad*", MAKES, 0},
    {"hipGetLastError", SPARED},
    {"hipGetStreamDeviceId", RETURNS, -1},
    {"zeContextCreate", MAKES, 2},
    {"zeCommand*Create*", MAKES, 3},
    {"zeEventCreate", MAKES, 2},
    {"zeEventCounterBasedCreate", MAKES, 3},
    {"zeEventPoolCreate", MAKES, 4},
    {"zeKernelCreate", MAKES, 2},
    {"zeModuleCreate", MAKES, 3},
    {"zeMemAllocHost", MAKES, 4},
    {"zeMemAllocDevice", MAKES, 5},
    {"zeMemFreeExt", ENDS, 2},
    {"zexDriverImportExternalPointer", PINS, 1},
    {"zexDriverReleaseImportedPointer", ENDS, 1},
    {"zeDriverGetExtensionFunctionAddress", FINDS, 2},
    {"zeDriverGetDefaultContext", RETURNS, 0},
    {"*EventQuery*", ASKS},
    {"hipEventElapsedTime", ASKS},
    {"*HostRegister*", PINS, 0},
    {"*HostUnregister", ENDS, 0},
    {"*Destroy*", ENDS, 0},
    {"*Free*", ENDS, 0},
    {"*Unload", ENDS, 0},
    {"*GetError*", SPARED},
    {"*ThreadExchangeStreamCaptureMode", SPARED},
    {"*", PLAIN},
};

static const vendor *tested;
static void *tested_library;
static struct shimmed {
    any_function *real;
    const trait *is;
    char words[64];
} shimmed[MAX_SYMBOLS];

static void *shim_for(const char *name, void *real);

static word failure(const trait *is) {
    if (is->does == RETURNS)
        return (word)is->argument;
    return the_plan->way == NO_MEMORY ? tested->no_memory : tested->unknown;
}

static word pass(size_t index, const word *arguments, void *site) {
    const char *name = the_report->symbols[index];
    const trait *is = shimmed[index].is;
    bool fails =
        should_fail(is->does == ASKS ? EVENT_QUERY : VENDOR_CALL, name, shimmed[index].words);
    void **argument = is->does == RETURNS ? NULL : (void **)arguments[is->argument];
    /* An object that the driver has refused to end is no leak of the product's. */
    if (is->does == ENDS)
        ledger_remove(argument);
    if (fails)
        return failure(is);
    word result = shimmed[index].real(SIXTEEN(ELEMENT));
    if ((int)result == 0 && (is->does == MAKES || is->does == PINS))
        ledger_add(is->does == MAKES ? *argument : argument, 0, (origin){name, site});
    if ((int)result == 0 && is->does == FINDS)
        *argument = shim_for((const char *)arguments[is->argument - 1], *argument);
    return result;
}

#define SHIM(n)                                                                     \
    static word shim##n(SIXTEEN(PARAMETER)) {                                       \
        return pass(n, (const word[]){SIXTEEN(NAME)}, __builtin_return_address(0)); \
    }
#define ADDRESS(n) shim##n,
#define ROW(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7)
#define HALF(X, p) \
    ROW(X, p##0)   \
    ROW(X, p##1) ROW(X, p##2) ROW(X, p##3) ROW(X, p##4) ROW(X, p##5) ROW(X, p##6) ROW(X, p##7)
#define ALL(X) HALF(X, 00) HALF(X, 01)

ALL(SHIM)
static any_function *const shims[MAX_SYMBOLS] = {ALL(ADDRESS)};

static void *shim_for(const char *name, void *real) {
    size_t index = 0;
    while (the_report->symbols[index] && the_report->symbols[index] != name)
        index++;
    const trait *is = traits;
    while (fnmatch(is->pattern, name, 0) != 0)
        is++;
    if (!real || is->does == SPARED)
        return real;
    if (index == MAX_SYMBOLS - 1 || (is->does == PLAIN && strstr(name, "Create"))) {
        complain("%s needs room or a trait in %s", name, __FILE__);
        return real;
    }
    the_report->symbols[index] = name;
    shimmed[index].is = is;
    memcpy(&shimmed[index].real, &real, sizeof real);
    /* Messages leave out a version, as in cuMemAlloc_v2 and hipGetDevicePropertiesR0600. */
    int length = (int)strcspn(name, "_0");
    snprintf(shimmed[index].words, sizeof shimmed[index].words, "%.*s",
             length - (name[length] == '0'), name);
    memcpy(&real, &shims[index], sizeof real);
    return real;
}

void *__wrap_dlsym(void *library, const char *name) {
    void *real = dlsym(library, name);
    for (const vendor *each = vendors; each < vendors + ANYS_COUNT(vendors); each++) {
        if (strncmp(the_plan->device, each->backend, strlen(each->backend)) == 0 &&
            strncmp(name, each->prefix, strlen(each->prefix)) == 0) {
            tested = each;
            tested_library = library;
            return shim_for(name, real);
        }
    }
    return real;
}

void (*vendor_function(const char *name))(void) {
    char whole[64];
    void (*function)(void);
    snprintf(whole, sizeof whole, "%s%s", tested->prefix, name);
    void *address = dlsym(tested_library, whole);
    memcpy(&function, &address, sizeof address);
    return function;
}
