#include "core/share.h"

#include "core/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

/* The file is named after the nonce, so that a stale name is known before anything is opened. */
#define TITLE_BYTES 64

anys_lock anys_share_opening;
static LIST_HEAD(, anys_share) ours;

static void title_of(const anys_share_name *name, char title[TITLE_BYTES]) {
    int length = snprintf(title, TITLE_BYTES, "anystream-event-");
    for (size_t i = 0; i < sizeof name->nonce; i++)
        length += snprintf(title + length, (size_t)(TITLE_BYTES - length), "%02x", name->nonce[i]);
}

static anys_status out_of_room(void) {
    return ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "cannot make the event's shared page: %s",
                     strerror(errno));
}

/* Takes over the descriptor, even if it fails. */
static anys_status map(int descriptor, const anys_share_name *name, anys_share **share) {
    anys_share *mapped = malloc(sizeof *mapped);
    void *page =
        mapped ? mmap(NULL, sizeof *mapped->page, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
               : MAP_FAILED;
    if (page == MAP_FAILED) {
        anys_status status = out_of_room();
        free(mapped);
        close(descriptor);
        return status;
    }
    *mapped = (anys_share){.refs = 1, .descriptor = descriptor, .name = *name, .page = page};
    *share = mapped;
    return ANYS_OK;
}

anys_status anys_share_create(const anys_device *device, anys_share **share) {
    anys_share_name name = {.process = getpid()};
    char title[TITLE_BYTES];
    if (getentropy(name.nonce, sizeof name.nonce))
        return out_of_room();
    title_of(&name, title);
    name.descriptor = memfd_create(title, MFD_CLOEXEC);
    if (name.descriptor < 0)
        return out_of_room();
    anys_share_page page = {name};
    memcpy(page.backend, device->backend->name, sizeof page.backend);
    memcpy(page.uuid, device->properties.uuid, sizeof page.uuid);
    if (write(name.descriptor, &page, sizeof page) != sizeof page) {
        anys_status status = out_of_room();
        close(name.descriptor);
        return status;
    }
    return map(name.descriptor, &name, share);
}

static bool leads_to(const char *link, const anys_share_name *name) {
    char title[TITLE_BYTES], target[2 * TITLE_BYTES] = "";
    title_of(name, title);
    return readlink(link, target, sizeof target - 1) > 0 && strncmp(target, "/memfd:", 7) == 0 &&
           strstr(target, title);
}

anys_status anys_share_open(const anys_share_name *name, anys_share **share) {
    char theirs[64], mine[64];
    snprintf(theirs, sizeof theirs, "/proc/%d/fd/%d", name->process, name->descriptor);
    errno = ENOENT;
    int descriptor =
        leads_to(theirs, name) ? open(theirs, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;
    if (descriptor < 0 && errno != ENOENT)
        return errno == EMFILE || errno == ENFILE || errno == ENOMEM
                   ? out_of_room()
                   : ANYS_FAIL(ANYS_ERROR_NOT_FOUND, "cannot reach the event in process %d: %s",
                               name->process, strerror(errno));
    /* Again, since the other process may have reused its descriptor in between. */
    snprintf(mine, sizeof mine, "/proc/self/fd/%d", descriptor);
    if (descriptor >= 0 && leads_to(mine, name))
        return map(descriptor, name, share);
    if (descriptor >= 0)
        close(descriptor);
    return ANYS_FAIL(ANYS_ERROR_NOT_FOUND,
                     "the handle is stale: process %d has released the event, has ended, or cannot "
                     "be seen from here",
                     name->process);
}

anys_share *anys_share_find(const anys_share_name *name) {
    anys_process_lock();
    anys_share *share = LIST_FIRST(&ours);
    while (share && memcmp(&share->name, name, sizeof *name) != 0)
        share = LIST_NEXT(share, among_ours);
    if (share)
        share->refs++;
    anys_process_unlock();
    return share;
}

void anys_share_list(anys_share *share) {
    anys_process_lock();
    LIST_INSERT_HEAD(&ours, share, among_ours);
    anys_process_unlock();
}

anys_share *anys_share_retain(anys_share *share) {
    anys_process_lock();
    share->refs++;
    anys_process_unlock();
    return share;
}

void anys_share_release(anys_share *share) {
    anys_process_lock();
    bool last = --share->refs == 0;
    if (last && share->among_ours.le_prev)
        LIST_REMOVE(share, among_ours);
    /* Closing any descriptor drops the process's locks, so it is done before another can be opened.
     */
    if (last)
        close(share->descriptor);
    anys_process_unlock();
    if (!last)
        return;
    anys_recording_release(share->native);
    munmap(share->page, sizeof *share->page);
    free(share);
}

/* A process's own lock, which the kernel drops when it dies and which a fork does not inherit. It
 * grows first, so that nobody sees a ticket without its recorder. */
uint64_t anys_share_take_ticket(anys_share *share) {
    anys_process_lock();
    uint64_t taken = atomic_load(&share->page->recorded);
    do {
        fcntl(share->descriptor, F_SETLK,
              &(struct flock){.l_type = F_RDLCK, .l_start = 1, .l_len = (off_t)taken + 1});
        atomic_store(&share->last_ticket, taken + 1);
    } while (!atomic_compare_exchange_strong(&share->page->recorded, &taken, taken + 1));
    anys_process_unlock();
    return taken + 1;
}

bool anys_share_has_recorder(const anys_share *share, uint64_t ticket) {
    struct flock other = {.l_type = F_WRLCK, .l_start = (off_t)ticket, .l_len = 1};
    return atomic_load(&share->last_ticket) >= ticket ||
           fcntl(share->descriptor, F_GETLK, &other) || other.l_type != F_UNLCK;
}

void anys_shares_after_fork(void) {
    LIST_INIT(&ours);
    anys_lock_release(&anys_share_opening);
}
