/* Ports: outcomes behind a file descriptor. */
#include "core/event.h"
#include "core/outcome.h"

#include <anystream/notify.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

typedef struct entry {
    anys_outcome outcome;
    STAILQ_ENTRY(entry) among_ready;
    anys_port *port;
    void *user;
} entry;

struct anys_port {
    uint64_t id;    /* tells a parent process's port */
    anys_refs refs; /* the owner's, and one for each watch */
    anys_lock lock;
    int descriptor; /* its counter is nonzero while `ready` has entries; -1 once released */
    STAILQ_HEAD(, entry) ready;
};

static anys_status create(anys_port **port) {
    ANYS_REQUIRE(port);
    anys_first_use();
    anys_port *created = malloc(sizeof *created);
    if (!created)
        return ANYS_FAIL_NO_MEMORY();
    *created = (anys_port){anys_ids_take(&anys_event_ids, 1), .refs = 1,
                           .descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (created->descriptor < 0) {
        anys_note_cause("cannot make a file descriptor: %s", strerror(errno));
        free(created);
        return ANYS_ERROR_OUT_OF_MEMORY;
    }
    STAILQ_INIT(&created->ready);
    *port = created;
    return ANYS_OK;
}

anys_status anys_port_create(anys_port **port) {
    return ANYS_REPORT(NULL, create(port));
}

static void drop(anys_port *port) {
    if (anys_refs_drop(&port->refs))
        free(port);
}

static void discard(entry *unread) {
    anys_outcome_discard(&unread->outcome);
    free(unread);
}

void anys_port_release(anys_port *port) {
    if (!port || port->id <= anys_event_ids.inherited)
        return;
    anys_lock_acquire(&port->lock);
    close(port->descriptor);
    port->descriptor = -1;
    anys_lock_release(&port->lock);
    for (entry *unread = STAILQ_FIRST(&port->ready), *next; unread; unread = next) {
        next = STAILQ_NEXT(unread, among_ready);
        discard(unread);
    }
    drop(port);
}

int32_t anys_port_descriptor(const anys_port *port) {
    return port ? port->descriptor : -1;
}

static anys_status admit(const anys_port *port) {
    ANYS_REQUIRE(port);
    return port->id > anys_event_ids.inherited ? ANYS_OK : ANYS_FAIL_INHERITED("port");
}

static void arrive(anys_outcome *outcome) {
    entry *arrived = ANYS_OWNER(outcome, entry, outcome);
    anys_port *port = arrived->port;
    anys_lock_acquire(&port->lock);
    bool wanted = port->descriptor >= 0;
    if (wanted && STAILQ_EMPTY(&port->ready))
        eventfd_write(port->descriptor, 1);
    if (wanted)
        STAILQ_INSERT_TAIL(&port->ready, arrived, among_ready);
    anys_lock_release(&port->lock);
    if (!wanted)
        discard(arrived);
    drop(port);
}

static anys_status watch(anys_port *port, anys_event *event, uint64_t timeout_ns, void *user) {
    ANYS_TRY(admit(port));
    entry *watched = malloc(sizeof *watched);
    if (!watched)
        return ANYS_FAIL_NO_MEMORY();
    *watched = (entry){.outcome.known = arrive, .port = port, .user = user};
    anys_refs_add(&port->refs);
    anys_status status = anys_outcome_watch(&watched->outcome, event, timeout_ns);
    if (status < 0) {
        atomic_fetch_sub(&port->refs, 1);
        free(watched);
    }
    return status;
}

anys_status anys_port_watch(anys_port *port, anys_event *event, uint64_t timeout_ns, void *user) {
    const anys_device *device = anys_event_owner(event);
    return ANYS_REPORT(device, watch(port, event, timeout_ns, user));
}

static anys_status take(anys_port *port, anys_status *outcome, void **user) {
    ANYS_TRY(admit(port));
    ANYS_REQUIRE(outcome);
    ANYS_REQUIRE(user);
    anys_lock_acquire(&port->lock);
    entry *first = STAILQ_FIRST(&port->ready);
    if (first)
        STAILQ_REMOVE_HEAD(&port->ready, among_ready);
    if (first && STAILQ_EMPTY(&port->ready))
        eventfd_read(port->descriptor, &(eventfd_t){0});
    anys_lock_release(&port->lock);
    if (!first)
        return ANYS_PENDING;
    *outcome = anys_outcome_report(&first->outcome, "anys_port_watch");
    *user = first->user;
    free(first);
    return ANYS_OK;
}

anys_status anys_port_take(anys_port *port, anys_status *outcome, void **user) {
    return ANYS_REPORT(NULL, take(port, outcome, user));
}
