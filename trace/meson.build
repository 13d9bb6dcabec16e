trace_sources = files('claim.c', 'clock.c', 'file.c', 'fit.c', 'inbox.c', 'lanes.c', 'mark.c',
  'timeline.c', 'trace.c', 'witness.c')
