timer_sources = files('calibration.c', 'guard.c', 'measure.c', 'measurement.c', 'sampler.c',
  'statistics.c')
