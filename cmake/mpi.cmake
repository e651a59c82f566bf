# Finds MPI for tenfold's own programs, and runs them on this machine alone.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

# add_mpi_test(name processes target [arguments...])
function(add_mpi_test name processes target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${processes}
                                ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN})
  set(environment
    # Open MPI: shared memory and loopback only, more processes than cores, and as root in a container.
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    # The same for MPICH.
    HYDRA_IFACE=lo UCX_TLS=self,sm
    OMP_WAIT_POLICY=passive)
  # Processes that wait by spinning crawl beside other work. A deadlock fails the test.
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    LABELS mpi RUN_SERIAL ON TIMEOUT 600)
endfunction()
