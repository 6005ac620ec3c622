# A module may use only those listed before it, and the headers in core/ and include/.
foreach(module calendar grid plan parquet io device analog search fit engine forecast report pages commands batch bench)
  add_subdirectory(${module})
endforeach()
