/* Hazard pointers: core/hazard.[ch], with one slot for each thread. */

byte slots[THREADS];
local byte retired[THREADS]; /* a bit for each recording */

inline retire(r) {
    assert(LIVE(r) && !(retired[self] & BIT(r)));
    retired[self] = retired[self] | BIT(r)
}

/* It runs before every replacement here, as if a thread had room to retire only one. */
inline drop_unnamed() {
    unnamed = retired[self];
#ifndef FAULT_IGNORES_SLOTS
    do
    :: atomic { unnamed && other < THREADS -> unnamed = unnamed & ~BIT(slots[other]); other++ }
    :: atomic { !unnamed || other == THREADS -> other = 0 }; break
    od;
#endif
    do
    :: atomic {
           unnamed ->
           do
           :: unnamed & BIT(dropped) -> break
           :: else -> dropped++
           od;
           unnamed = unnamed & ~BIT(dropped);
           retired[self] = retired[self] & ~BIT(dropped)
       };
       release(dropped)
    :: else -> break
    od
}
