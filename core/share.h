/* What processes that share an event have in common: a page of an anonymous file, which the others
 * open through /proc. So a handle goes stale by itself, and a crash leaves no file behind. */
#ifndef ANYS_CORE_SHARE_H
#define ANYS_CORE_SHARE_H

#include "core/recording.h"

/* Records on different streams end in any order, so each of this many has a place of its own. */
#define ANYS_SHARE_RING 1024

typedef struct anys_share_name {
    uint8_t nonce[16];
    int32_t process, descriptor;
} anys_share_name;

typedef struct anys_share_page {
    anys_share_name name;
    char backend[ANYS_NAME_BYTES];
    uint8_t uuid[16];
    uint8_t native[ANYS_BACKEND_IPC_BYTES];            /* a vendor's handle */
    _Atomic uint64_t recorded, ended[ANYS_SHARE_RING]; /* for a backend with no driver */
} anys_share_page;

typedef struct anys_share {
    LIST_ENTRY(anys_share) among_ours;
    uint32_t refs; /* under anys_process_lock */
    int descriptor;
    _Atomic uint64_t last_ticket; /* this process's; it locks the file up to that offset */
    anys_share_name name;         /* a copy that other processes cannot change */
    anys_share_page *page;
    anys_recording *native; /* owns the vendor's event, if there is one */
} anys_share;

anys_status anys_share_create(const anys_device *device, anys_share **share);

/* Held from anys_share_find to anys_share_list, so that a process has one share of each name. */
extern anys_lock anys_share_opening;

/* A reference to the one that this process has of that name, or NULL. */
anys_share *anys_share_find(const anys_share_name *name);

/* Maps another process's. ANYS_ERROR_NOT_FOUND if it is stale. */
anys_status anys_share_open(const anys_share_name *name, anys_share **share);

/* Lets anys_share_find see it, once it is complete. */
void anys_share_list(anys_share *share);

anys_share *anys_share_retain(anys_share *share);
void anys_share_release(anys_share *share);

/* The number of a new record, which this process must end. */
uint64_t anys_share_take_ticket(anys_share *share);

/* Whether any process is left that took this ticket or a later one. */
bool anys_share_has_recorder(const anys_share *share, uint64_t ticket);

void anys_shares_after_fork(void);

#endif
