/* Interprocess events. Each record draws a ticket from a page that the processes share, and writes
 * it to a slot of its own once it is reached. A wait is for one ticket, and so takes a snapshot. */
#include "driver.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SLOTS 16384 /* the most records of one event that can be pending at once */

/* It is never unmapped, since queued operations may outlast their event. */
typedef struct shared_page {
    uint32_t tickets;
    uint32_t reached[SLOTS];
} shared_page;

typedef struct page_name {
    pid_t process;
    int descriptor;
    ino_t inode;
} page_name;

static shared_page *map(int descriptor) {
    void *page = mmap(NULL, sizeof(shared_page), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (page == MAP_FAILED)
        die("cannot map an interprocess event");
    return page;
}

static ino_t inode_of(int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) ? 0 : file.st_ino;
}

void ipc_create(CUevent event) {
    event->descriptor = memfd_create("stand-in-cuda-event", MFD_CLOEXEC);
    if (event->descriptor < 0 || ftruncate(event->descriptor, sizeof(shared_page)))
        die("cannot make an interprocess event");
    event->page = map(event->descriptor);
}

operation ipc_next_mark(CUevent event) {
    uint32_t ticket = __atomic_add_fetch(&event->page->tickets, 1, __ATOMIC_SEQ_CST);
    return (operation){MARK, .address = &event->page->reached[ticket % SLOTS], .value = ticket};
}

operation ipc_latest_wait(CUevent event) {
    uint32_t ticket = __atomic_load_n(&event->page->tickets, __ATOMIC_SEQ_CST);
    return (operation){WAIT_VALUE, .address = &event->page->reached[ticket % SLOTS],
                       .value = ticket};
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
    ENTER();
    TRY(object_check(event, EVENT));
    REQUIRE(handle);
    if (!event->page || event->descriptor < 0)
        return CUDA_ERROR_INVALID_HANDLE;
    page_name name = {getpid(), event->descriptor, inode_of(event->descriptor)};
    *handle = (CUipcEventHandle){0};
    memcpy(handle, &name, sizeof name);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
    ENTER();
    engine_await_turn();
    CUcontext context;
    TRY(context_current(&context));
    page_name name;
    memcpy(&name, &handle, sizeof name);
    REQUIRE(event && name.process > 0);
    if (name.process == getpid())
        return CUDA_ERROR_INVALID_CONTEXT;

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", name.process, name.descriptor);
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return CUDA_ERROR_MAP_FAILED;
    shared_page *page = inode_of(descriptor) == name.inode ? map(descriptor) : NULL;
    close(descriptor);
    if (!page)
        return CUDA_ERROR_MAP_FAILED;
    *event = object_create(EVENT, sizeof **event, context);
    (*event)->flags = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING;
    (*event)->page = page;
    (*event)->descriptor = -1;
    counts.device[context->device].events_made++;
    return CUDA_SUCCESS;
}
