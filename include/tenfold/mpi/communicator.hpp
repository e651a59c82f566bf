// MPI's handles, owned and checked.
#pragma once

#include <tenfold/core/error.hpp>

// Only the C interface is used, and the C++ one needs a library of its own.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#endif
#include <mpi.h>

#include <climits>

namespace tenfold::detail::sharding {

inline void check_mpi(int status, const char* doing) {
    if (status == MPI_SUCCESS) return;
    char cause[MPI_MAX_ERROR_STRING] = "an unknown error";
    int length = 0;
    MPI_Error_string(status, cause, &length);
    fail<mpi_error>(doing, ": ", std::string(cause));
}

inline bool is_running() {
    int has_started = 0, has_ended = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    return has_started != 0 && has_ended == 0;
}

/// MPI counts in ints.
inline int checked_count(const char* op, index_t count, const char* what) {
    if (count > INT_MAX)
        fail<shape_error>(op, ": ", count, " ", what, " pass MPI's limit of ", INT_MAX);
    return static_cast<int>(count);
}

template <class Handle, int (*Free)(Handle*)> class owned {
  public:
    template <std::invocable<Handle*> F> owned(const char* doing, F create) {
        check_mpi(create(&handle_), doing);
    }
    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;
    // A policy in main usually outlives MPI_Finalize, which has freed everything.
    ~owned() {
        if (is_running()) Free(&handle_);
    }

    operator Handle() const { return handle_; }

  private:
    Handle handle_{};
};

/// Some bytes that MPI moves as one item.
struct record_type : owned<MPI_Datatype, MPI_Type_free> {
    explicit record_type(int bytes)
        : owned("making an MPI type", [=](MPI_Datatype* type) {
              const int status = MPI_Type_contiguous(bytes, MPI_BYTE, type);
              return status == MPI_SUCCESS ? MPI_Type_commit(type) : status;
          }) {}
};

/// A duplicate, so that its messages meet none of the user's, and its errors are returned.
struct communicator : owned<MPI_Comm, MPI_Comm_free> {
    int rank = 0, size = 0;

    explicit communicator(MPI_Comm parent)
        : owned("mpi::over", [=](MPI_Comm* copy) { return MPI_Comm_dup(usable(parent), copy); }) {
        check_mpi(MPI_Comm_set_errhandler(*this, MPI_ERRORS_RETURN), "mpi::over");
        check_mpi(MPI_Comm_rank(*this, &rank), "mpi::over");
        check_mpi(MPI_Comm_size(*this, &size), "mpi::over");
    }

    /// Whether they have the same processes in the same order.
    bool matches(const communicator& other) const {
        int relation = MPI_IDENT;
        if (this != &other)
            check_mpi(MPI_Comm_compare(*this, other, &relation), "comparing communicators");
        return relation == MPI_IDENT || relation == MPI_CONGRUENT;
    }

  private:
    static MPI_Comm usable(MPI_Comm parent) {
        if (!is_running()) fail<mpi_error>("mpi::over: call it between MPI_Init and MPI_Finalize");
        if (parent == MPI_COMM_NULL) fail<value_error>("mpi::over: the communicator is null");
        int is_inter = 0;
        check_mpi(MPI_Comm_test_inter(parent, &is_inter), "mpi::over");
        if (is_inter != 0) fail<value_error>("mpi::over: it does not take an intercommunicator");
        return parent;
    }
};

} // namespace tenfold::detail::sharding
