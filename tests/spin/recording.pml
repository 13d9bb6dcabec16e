/* Recordings, their references and their native events: core/recording.[ch], core/pool.c and
 * support/refs.h. An atomic block is one operation of the C, with any bookkeeping that only checks it.
 *
 * A pool and malloc are one thing here, which hands out the lowest free address at once. That is
 * the most reuse that either can bring about. */

#define NONE 0
#define RECORDINGS 8 /* addresses, with NONE */

mtype = {POOLED, EXPORTED, PINNED};

typedef Recording {
    byte refs; /* 0 while it is spare or freed */
    mtype kind;
    bool reached;
    byte owner; /* of its native event: itself, unless it is pinned */
    byte mark;  /* the number of that native event's last record, or 0 */
};
Recording recordings[RECORDINGS];

#define BIT(number) (1 << (number))
#define LIVE(r) (recordings[r].refs > 0)
#define OWNER(r) recordings[r].owner
#define MARK(r) recordings[OWNER(r)].mark

/* What only the checks know. */
byte records_made;
short finished = BIT(0); /* the records that the device has reached */
byte pinned_owner;       /* of the native event that the event is pinned to */
short pinned_records;    /* those made on it since */

/* A spare recording is taken to be reached, as after its last use. */
inline allocate(r, new_kind) {
    r = 1;
    do
    :: LIVE(r) -> r++
    :: else -> break
    od;
    recordings[r].refs = 1;
    recordings[r].kind = new_kind;
    recordings[r].reached = (new_kind == POOLED);
    OWNER(r) = r
}

inline retain(r) {
    atomic { assert(LIVE(r)); recordings[r].refs++ }
}

/* anys_recording_pin */
inline pin_recording(pinned, other) {
    atomic {
        assert(LIVE(other) && LIVE(OWNER(other)));
        allocate(pinned, PINNED);
        OWNER(pinned) = OWNER(other);
        recordings[OWNER(other)].refs++
    }
}

/* Leaves in `r` the owner whose reference is to be dropped next, if any. */
inline dispose(r) {
    assert(r != pinned_owner || recordings[r].kind == EXPORTED);
    next = (recordings[r].kind == PINNED -> OWNER(r) : NONE);
    recordings[r].refs = 0;
    recordings[r].kind = 0;
    recordings[r].reached = false;
    recordings[r].owner = NONE;
    recordings[r].mark = 0;
    r = next;
    next = NONE
}

/* anys_recording_release. Clears `r`. A sole owner only reads the count, so nobody may add to it
 * before the recording is gone. */
inline release(r) {
    do
    :: r == NONE -> break
    :: else ->
        atomic { assert(LIVE(r)); last = (recordings[r].refs == 1) };
        atomic {
            assert(LIVE(r) && (!last || recordings[r].refs == 1));
            if
            :: recordings[r].refs == 1 -> dispose(r)
            :: else -> recordings[r].refs--; r = NONE
            fi;
            last = false
        }
    od
}

/* The driver's record. */
inline record_natively(r) {
    assert(LIVE(r) && LIVE(OWNER(r)));
    records_made++;
    MARK(r) = records_made;
    pinned_records = pinned_records | (OWNER(r) == pinned_owner -> BIT(records_made) : 0)
}

/* `mark` is what the recording stood for when the caller found it. That must be finished, or else a
 * later record of the same pinned native event. */
#define IS_OVER(r, mark) \
    (finished & BIT(mark) || OWNER(r) == pinned_owner && (finished & pinned_records) >> mark)

/* anys_recording_reach, which sets `ok`. The device finishes records in any order, and only a query
 * can tell when. */
inline reach(r, mark) {
    atomic { assert(LIVE(r)); ok = recordings[r].reached; assert(!ok || IS_OVER(r, mark)) };
    if
    :: !ok ->
        atomic {
            assert(LIVE(r) && LIVE(OWNER(r)));
            if
            :: finished = finished | BIT(MARK(r))
            :: skip
            fi;
            ok = (finished & BIT(MARK(r))) != 0;
            assert(!ok || IS_OVER(r, mark))
        };
        atomic {
            assert(LIVE(r));
#ifdef FAULT_CACHES_PINNED
            recordings[r].reached = recordings[r].reached || ok
#else
            recordings[r].reached = recordings[r].reached || ok && recordings[r].kind != PINNED
#endif
        }
    :: else
    fi
}
