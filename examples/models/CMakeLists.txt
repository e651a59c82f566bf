set(TENFOLD_MODELS_DIR "" CACHE PATH "Has PUBLISHER/MODEL/ for each model; else they are downloaded")
tenfold_find_eigen()
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

add_custom_target(models)
foreach(name encoder generator)
  add_executable(${name} ${name}.cpp)
  # Tuned for Zen 3, g++ 12 loads a factor anew for each multiplication of Eigen's product.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-mtune=generic>)
  target_link_libraries(${name}
    PRIVATE tenfold::precompiled tenfold_flags tenfold_eigen_headers nlohmann_json::nlohmann_json)
  add_dependencies(models ${name})
endforeach()

set(environment ${CMAKE_CURRENT_BINARY_DIR}/venv)
add_custom_command(OUTPUT ${environment}/complete DEPENDS requirements.txt
  COMMAND Python::Interpreter -m venv ${environment}
  COMMAND ${environment}/bin/pip install --quiet -r ${CMAKE_CURRENT_SOURCE_DIR}/requirements.txt
  COMMAND ${CMAKE_COMMAND} -E touch ${environment}/complete)
target_sources(models PRIVATE ${environment}/complete)

add_test(NAME models COMMAND ${environment}/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                             ${CMAKE_CURRENT_BINARY_DIR} ${TENFOLD_MODELS_DIR})
