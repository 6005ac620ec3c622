# A portable x86-64 CPU build holds some modules once for each level of vector instructions, and
# device/level.cpp chooses among them when the program starts. docs/architecture.md has the design.

if(EMMSP_CPU_ARCH STREQUAL portable AND EMMSP_BACKEND MATCHES "^(serial|openmp)$"
   AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(EMMSP_LEVELS sse2 avx2 avx512)
endif()

# device/level.cpp asks the processor for exactly these.
set(emmsp_flags_sse2)
set(emmsp_flags_avx2 -mavx2 -mfma -mbmi -mbmi2)
set(emmsp_flags_avx512 ${emmsp_flags_avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)

# Makes the static library emmsp_NAME from the object libraries emmsp_NAME_sse2 and so on.
function(emmsp_join_levels name)
  set(scripts ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/levels)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}-levels)
  foreach(level ${EMMSP_LEVELS})
    # Sealing needs machine code, and objcopy cannot make one of GCC's unique symbols local.
    target_compile_options(emmsp_${name}_${level} PRIVATE
      ${emmsp_flags_${level}} -fno-lto $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    set(objects $<TARGET_OBJECTS:emmsp_${name}_${level}>)
    add_custom_command(OUTPUT ${folder}/${level}.o ${folder}/${level}.entries
      COMMAND ${scripts}/seal.sh ${folder} ${name} ${level} ${objects}
      DEPENDS emmsp_${name}_${level} ${objects} ${scripts}/seal.sh ${scripts}/seal.ld
      COMMENT "Sealing ${name} for ${level}" COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND sealed ${folder}/${level}.o)
    list(APPEND entries ${folder}/${level}.entries)
  endforeach()
  add_custom_command(OUTPUT ${folder}/entries.cpp
    COMMAND ${scripts}/entries.sh ${folder}/entries.cpp ${name} ${entries}
    DEPENDS ${entries} ${scripts}/entries.sh VERBATIM)
  add_library(emmsp_${name} STATIC ${folder}/entries.cpp ${sealed})
  target_compile_options(emmsp_${name} PRIVATE -fno-lto)
  target_link_libraries(emmsp_${name} PRIVATE emmsp_device)
endfunction()
