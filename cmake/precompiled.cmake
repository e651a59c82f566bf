# tenfold::precompiled, in tenfold's own tree and once it is installed. Its code depends on -march
# and on other flags, so it is built as a part of each target that links it.
function(tenfold_fill_precompiled target source)
  target_link_libraries(${target} INTERFACE tenfold::tenfold)
  target_sources(${target} INTERFACE ${source})
  target_compile_definitions(${target} INTERFACE TENFOLD_PRECOMPILED)
  target_precompile_headers(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:<tenfold/tenfold.hpp$<ANGLE-R>>")
endfunction()
