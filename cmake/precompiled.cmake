# tenfold::precompiled, in tenfold's own tree and once it is installed. Its code depends on -march
# and on other flags, so it is built as a part of each target that links it.
function(tenfold_fill_precompiled target source)
  target_link_libraries(${target} INTERFACE tenfold::tenfold)
  target_sources(${target} INTERFACE ${source})
  target_compile_definitions(${target} INTERFACE TENFOLD_PRECOMPILED)
  # A precompiled header loses the pragma in simd/simd.hpp that keeps g++ 12 from warning of its
  # own AVX-512 intrinsics.
  target_compile_options(${target} INTERFACE
    "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>:-Wno-init-self>")
  target_precompile_headers(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:<tenfold/tenfold.hpp$<ANGLE-R>>")
endfunction()
