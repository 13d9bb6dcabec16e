/* Moments in the process's life, for the parts that are built on the core. */
#ifndef ANYS_CORE_BUILTIN_H
#define ANYS_CORE_BUILTIN_H

/* At the library's first use. */
void anys_built_ins_start(void);

/* At exit, while library threads may still call the drivers. */
void anys_built_ins_exit(void);

void anys_built_ins_after_fork(void);

#endif
