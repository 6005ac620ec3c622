/* A level's static initializers may use its instructions, so the loader must not run them. They
   become a list that ends in a null pointer, for device::start_level. Only instrumented builds have
   finalizers: destructors are registered by the initializers. */
SECTIONS {
  .data.rel.ro.initializers 0 : ALIGN(8) {
    emmsp_initializers = .;
    *(SORT_BY_INIT_PRIORITY(.init_array.*)) *(.init_array)
    QUAD(0)
  }
  /DISCARD/ : { *(.fini_array*) }
}
