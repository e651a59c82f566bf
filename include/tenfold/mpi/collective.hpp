// One call that all processes make, and its collectives.
//
// A process that fails cannot join the next collective. So every collective is preceded by a poll,
// and so is the return. The failed process answers whichever poll comes next, and then all throw.
#pragma once

#include <tenfold/mpi/communicator.hpp>
#include <tenfold/mpi/failure.hpp>

#include <cstring>
#include <optional>
#include <span>
#include <vector>

namespace tenfold::detail::sharding {

class collective_call {
  public:
    const char* const op;
    const communicator& group;

    /// Returns body(the call), or throws on every process.
    template <std::invocable<collective_call&> F>
    static auto run(const char* op, const communicator& group, F body) {
        if (!is_running()) fail<mpi_error>(op, ": MPI has been finalised");
        collective_call call(op, group);
        std::optional<std::invoke_result_t<F, collective_call&>> result;
        const std::exception_ptr failure = failure_of([&] { result.emplace(body(call)); });
        if (call.is_over_) std::rethrow_exception(failure);
        call.poll(0, failure);
        return std::move(*result); // NOLINT(bugprone-unchecked-optional-access): poll has thrown
    }

    bool holds_on_all(bool condition) { return poll(condition ? 1 : 0).lowest == 1; }

    /// Every process's item, in order.
    template <class T> std::vector<T> from_each(const T& own) {
        std::vector<T> all(static_cast<std::size_t>(group.size));
        require_same(sizeof(T));
        check(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, group));
        return all;
    }

    /// Gives every process the bytes of one.
    void broadcast(void* first, index_t bytes, int from) {
        const int count = checked_count(op, bytes, "bytes in a row");
        require_same(bytes);
        check(MPI_Bcast(first, count, MPI_BYTE, from, group));
    }

    /// Fills in the other processes' rows. Those of process k start at offsets[k].
    void share_rows(void* all, index_t row_bytes, std::span<const index_t> offsets) {
        checked_count(op, offsets.back(), "rows");
        const record_type row(checked_count(op, row_bytes, "bytes in a row"));
        std::vector<int> starts, counts;
        for (std::size_t k = 0; k + 1 < offsets.size(); ++k) {
            starts.push_back(static_cast<int>(offsets[k]));
            counts.push_back(static_cast<int>(offsets[k + 1] - offsets[k]));
        }
        require_same(row_bytes * offsets.back());
        check(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, counts.data(), starts.data(),
                             row, group));
    }

    /// Replaces each state by merge(earlier, later) over all processes.
    template <class State, std::invocable<State, State> Merge>
    void merge_all(std::span<State> states, const Merge& merge) {
        fold(MPI_Allreduce, states, merge);
    }
    /// The same over the processes before this one. The first is left with no meaningful states.
    template <class State, std::invocable<State, State> Merge>
    void merge_earlier(std::span<State> states, const Merge& merge) {
        fold(MPI_Exscan, states, merge);
    }

  private:
    bool is_over_ = false; ///< whether an exception is on its way that needs no poll

    collective_call(const char* name, const communicator& among) : op(name), group(among) {}

    void check(int status) {
        is_over_ = status != MPI_SUCCESS;
        check_mpi(status, op);
    }

    struct bounds {
        index_t lowest, highest;
    };
    bounds poll(index_t value, const std::exception_ptr& failure = nullptr) {
        index_t votes[] = {failure ? group.rank : group.size, value, -value};
        check(MPI_Allreduce(MPI_IN_PLACE, votes, 3, MPI_INT64_T, MPI_MIN, group));
        if (const auto first = static_cast<int>(votes[0]); first < group.size) {
            failure_report report =
                first == group.rank ? failure_report(failure) : failure_report();
            check(MPI_Bcast(&report, sizeof(report), MPI_BYTE, first, group));
            is_over_ = true;
            report.raise(first, failure);
        }
        return {votes[1], -votes[2]};
    }

    void require_same(index_t bytes) {
        if (const auto [lowest, highest] = poll(bytes); lowest != highest)
            fail<shape_error>(
                op, ": the processes were given different ranks, types or shapes: one has ", lowest,
                " bytes to exchange, and another ", highest);
    }

    /// An MPI op has no context of its own, so it finds this as an attribute of the type.
    template <class State, class Merge> struct merger {
        const Merge& merge;
        std::exception_ptr failure{};

        static void apply(void* earlier, void* later, int* count, MPI_Datatype* type) noexcept {
            merger* self = nullptr;
            int is_found = 0;
            if (MPI_Type_get_attr(*type, context_key(), static_cast<void*>(&self), &is_found) !=
                    MPI_SUCCESS ||
                is_found == 0)
                std::terminate(); // an op cannot report an error
            const auto caught = failure_of([&] {
                for (std::size_t k = 0; k < static_cast<std::size_t>(*count); ++k) {
                    State a, b; // copies, as MPI aligns its buffers only for bytes
                    std::byte* const to = static_cast<std::byte*>(later) + k * sizeof(State);
                    std::memcpy(&a, static_cast<std::byte*>(earlier) + k * sizeof(State),
                                sizeof(State));
                    std::memcpy(&b, to, sizeof(State));
                    b = self->merge(a, b);
                    std::memcpy(to, &b, sizeof(State));
                }
            });
            if (caught) self->failure = caught;
        }
    };

    static int context_key() {
        static const int key = [] {
            int made = MPI_KEYVAL_INVALID;
            check_mpi(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &made,
                                             nullptr),
                      "making an MPI attribute");
            return made;
        }();
        return key;
    }

    template <class Collective, class State, class Merge>
    void fold(Collective collective, std::span<State> states, const Merge& merge) {
        static_assert(is_true<std::is_trivially_copyable_v<State>>,
                      "tenfold: only trivially copyable numbers can be sent between processes");
        const int count = checked_count(op, std::ssize(states), "results");
        merger<State, Merge> context{merge};
        const record_type type(sizeof(State));
        check_mpi(MPI_Type_set_attr(type, context_key(), &context), op);
        // As it is not declared commutative, every process merges in the order of the rows.
        const owned<MPI_Op, MPI_Op_free> merging(
            op, [](MPI_Op* made) { return MPI_Op_create(merger<State, Merge>::apply, 0, made); });
        require_same(static_cast<index_t>(states.size_bytes()));
        if (count > 0) check(collective(MPI_IN_PLACE, states.data(), count, type, merging, group));
        if (context.failure) std::rethrow_exception(context.failure);
    }
};

} // namespace tenfold::detail::sharding
