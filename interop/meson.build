interop_sources = files('library.c', 'pytorch.c', 'tvm_ffi.c')
