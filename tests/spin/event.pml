/* One event, on which THREADS threads each make any CALLS calls, and then release it. It follows
 * core/event.h, event_record.c, event_query.c and event_native.c, with every access sequentially
 * consistent. It asserts that
 * - no query calls a record complete that the device has not reached, however late it answers;
 * - a published record is newer than the one it replaces, and when a record returns, the event has
 *   one that is no older than the call;
 * - no recording is used after it was freed or handed out again;
 * - no reference is dropped twice, and none is left in the end;
 * - every export gives the same native event, which gets every later record, and is never pooled.
 *
 * Each FAULT_* plants a mistake that one of these must catch. ./run tries them all. */
#include "recording.pml"
#include "hazard.pml"

#define TAG_COMPLETE 1
#define TAG_PINNED 4
#define TAG_CONTESTED 8
#define WORD(r) ((r) << 4)
#define RECORDING(w) ((w) >> 4)

byte event = TAG_COMPLETE;
byte first_recorder;
byte published; /* the number of the last record that was; only the checks know it */
byte users = THREADS, running = THREADS;
byte handle; /* the owner of the native event that an export has returned */

/* anys_event_protect, which sets `word`, and `found` to its recording. */
inline protect() {
    do
    :: atomic {
           word = event;
           found = RECORDING(word);
           mark = MARK(found);
           assert(!(word & TAG_COMPLETE) || finished & BIT(mark))
       };
       if
       :: found == slots[self] -> break
       :: else ->
           slots[self] = found;
#ifdef FAULT_NAMES_WITHOUT_LOOKING_AGAIN
           break
#endif
       fi
    od
}

inline query() {
    protect();
    if
    :: word & TAG_COMPLETE
    :: else ->
        reach(found, mark);
        atomic {
            if
#ifdef FAULT_COMPLETES_ANY_WORD
            :: ok && !(word & TAG_PINNED) ->
#else
            :: ok && !(word & TAG_PINNED) && event == word ->
#endif
                event = event | TAG_COMPLETE
            :: else
            fi
        }
    fi
}

/* anys_event_keep_recording, for a watcher that outlasts the slot. */
inline watch() {
    protect();
    if
    :: found ->
        retain(found);
        slots[self] = NONE;
        reach(found, mark);
        release(found)
    :: else
    fi
}

/* Sets `ok`, and `word` if it fails. The loop of exchanges ends at one that succeeds or finds more
 * than TAG_COMPLETE changed, and those before it change nothing. */
inline publish(tags) {
    atomic {
#if defined(FAULT_PUBLISHES_OVER_A_PIN)
        ok = (event | TAG_COMPLETE) == (word | TAG_COMPLETE) || event & TAG_PINNED && !pinned;
#elif defined(FAULT_PUBLISHES_OVER_A_RECORD)
        ok = (event & TAG_PINNED) == pinned;
#else
        ok = (event | TAG_COMPLETE) == (word | TAG_COMPLETE);
#endif
        if
        :: ok ->
            assert(!pinned_owner || OWNER(made) == pinned_owner);
            assert(mark > published);
            if
            :: RECORDING(event) -> retire(RECORDING(event))
            :: else
            fi;
            event = WORD(made) | tags;
            published = mark;
            made = NONE
        :: else -> word = event
        fi
    };
#ifndef FAULT_LEAKS_A_LOST_RECORD
    release(made)
#endif
}

/* anys_record, which sets `made`, and `mark` to its number. */
inline make_recording() {
    atomic {
        allocate(made, POOLED);
#ifndef FAULT_KEEPS_THE_LAST_OUTCOME
        recordings[made].reached = false;
#endif
        record_natively(made);
        mark = records_made
    }
}

inline record_with_care() {
    do
    :: ok -> break
    :: else ->
        protect();
        pinned = word & TAG_PINNED;
        if
        :: pinned ->
            pin_recording(made, found);
            atomic { record_natively(made); mark = records_made }
        :: else -> make_recording()
        fi;
        publish(pinned | TAG_CONTESTED);
#ifdef FAULT_GIVES_UP_AT_ONCE
        again = true;
#endif
        ok = ok || again && (word & TAG_PINNED) == pinned;
        again = true
    od
}

inline record() {
    drop_unnamed();
    atomic { word = event; earlier = records_made };
    if
#ifdef FAULT_IGNORES_OTHER_RECORDERS
    :: !(word & TAG_PINNED) ->
#else
    :: !(word & (TAG_PINNED | TAG_CONTESTED)) && (!RECORDING(word) || first_recorder == self + 1) ->
#endif
        make_recording();
        slots[self] = made;
        publish(0);
        if
        :: ok && !RECORDING(word) -> first_recorder = self + 1
        :: else
        fi;
        again = true
    :: else
    fi;
    record_with_care();
    atomic { assert(published > earlier); earlier = 0; pinned = 0; again = false }
}

/* Sets `ok`. The pinned native event must have the record that the event stood for until now. */
inline pin() {
#ifndef FAULT_POOLS_AN_EXPORTED_EVENT
    recordings[found].kind = EXPORTED;
#endif
    pin_recording(made, found);
    atomic {
#ifdef FAULT_PINS_ANY_WORD
        ok = !(event & TAG_PINNED);
#else
        ok = (event == word);
#endif
        if
        :: ok ->
            assert(MARK(made) == MARK(RECORDING(event)));
            event = WORD(made) | TAG_PINNED;
            pinned_owner = OWNER(made);
            made = NONE;
            if
#ifdef FAULT_RETIRES_WHAT_IT_NEVER_HELD
            :: true -> retire(found)
#else
            :: RECORDING(word) -> retire(found)
#endif
            :: else
            fi
        :: else
        fi
    };
    release(made)
}

inline export() {
    drop_unnamed();
    do
    :: ok -> break
    :: else ->
        protect();
        if
        :: found -> retain(found)
        :: else -> atomic { allocate(found, POOLED); recordings[found].reached = false }
        fi;
        if
        :: word & TAG_PINNED -> ok = true
        :: else -> pin()
        fi;
        atomic {
            assert(!ok || OWNER(found) == pinned_owner);
            handle = (ok -> pinned_owner : handle)
        };
        release(found)
    od
}

proctype thread(byte self; byte call) {
    byte calls, word, found, made, mark, unnamed, dropped, other, next, pinned, earlier;
    bool ok, last, again;
    do
    :: calls < CALLS ->
        if
        :: calls || call == 0 -> call = 0; record()
        :: calls || call == 1 -> call = 0; export()
        :: calls || call == 2 -> call = 0; query()
        :: calls || call == 3 -> call = 0; watch()
        :: atomic { calls && handle -> record_natively(handle) } /* by other code */
        fi;
        atomic { calls++; word = 0; found = NONE; mark = 0; ok = false }
    :: else -> break
    od;

    /* anys_event_release, which drops the recording whatever the slots name. */
    atomic { calls = 0; users--; found = (users -> NONE : RECORDING(event)) };
    release(found);

    /* anys_hazards_give_up */
    slots[self] = NONE;
    drop_unnamed();
    running--
}

init {
    byte self, unnamed, dropped, other, next;
    bool last;
    atomic {
        if
        :: skip
        :: atomic {
               allocate(next, POOLED);
               recordings[next].reached = false;
               record_natively(next);
               event = WORD(next);
               published = records_made;
               next = NONE
           }
        fi;
        /* The threads are alike but for the first recorder, so their first calls need to be tried
         * in only one order, with any of them or none as that. */
        if
        :: published -> select (first_recorder : 0 .. THREADS)
        :: else
        fi;
        for (self : 0 .. THREADS - 1) {
            select (other : other .. 3);
            run thread(self, other)
        };
        other = 0
    };

    /* What a thread could not drop at its end is left to the next that takes its place. */
    atomic {
        running == 0;
        for (self : 0 .. THREADS - 1) { drop_unnamed() };
        for (other : 0 .. RECORDINGS - 1) { assert(!LIVE(other)) }
    }
}
