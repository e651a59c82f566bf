// What a walk over a formula has found for its steps and sealed trees, so that it takes each once.
#pragma once

#include <tenfold/core/arena.hpp>
#include <tenfold/expr/same.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <node N> struct tree_identity {
    const N* tree;
    bool operator==(const tree_identity& other) const { return same_tree(*tree, *other.tree); }
};

/// A reduction has the same elements with and without keepdims, however its axes are spelt.
template <class Reducer, node Child> struct reduction_identity {
    tree_identity<Child> child;
    const Reducer* reducer;
    axis_set axes;
    bool operator==(const reduction_identity& other) const {
        return axes == other.axes && child == other.child &&
               same_parameters(*reducer, *other.reducer);
    }
};

template <node N> TENFOLD_INLINE auto identity_of(const N& n) {
    if constexpr (N::tag == node_kind::reduce)
        return reduction_identity<decltype(n.reducer), decltype(n.child)>{
            {&n.child}, &n.reducer, n.axes()};
    else return tree_identity<N>{&n};
}

template <class Result> class known_parts {
  public:
    explicit known_parts(arena& memory) : memory_(memory) {}
    known_parts(const known_parts&) = delete;
    known_parts& operator=(const known_parts&) = delete;
    ~known_parts() = default;

    /// What compute() gave for a node with the same elements, or gives now. The node must outlive
    /// this.
    template <node N, std::invocable Compute>
    TENFOLD_INLINE Result of(const N& n, Compute compute) {
        const auto own = identity_of(n);
        using identity = std::remove_const_t<decltype(own)>;
        index_t key = address_of(&type_tag<identity>);
        for_each_node<node_kind::sealed>(
            n, [&](const auto& input) { key += address_of(input.body.get()); });
        int left = 64; // a loop may make any number that differ only in their leaves
        for (const entry* e = bucket_of(key); e != nullptr && left-- > 0; e = e->earlier)
            if (e->type == &type_tag<identity> && own == *static_cast<const identity*>(e->part))
                return e->result;
        return remember(key, &type_tag<identity>, memory_.make<identity>(own), compute());
    }

    /// The same for a body, with compute(body) first for those that it reads. There is no
    /// recursion, as a loop may have built a long chain.
    template <std::invocable<const sealed_body&> Compute>
    Result of_body(const sealed_body* body, Compute compute) {
        struct visit {
            const sealed_body* body;
            std::size_t next_input;
            visit* caller;
        };
        if (const entry* const known = find(body)) return known->result;
        visit first{body, 0, nullptr};
        for (visit* now = &first;;) {
            if (now->next_input < now->body->inputs.size()) {
                const sealed_body* const input = now->body->inputs[now->next_input++]->get();
                if (find(input) == nullptr) now = memory_.make<visit>(input, 0U, now);
                continue;
            }
            const Result result =
                remember(address_of(now->body), nullptr, now->body, compute(*now->body));
            now = now->caller;
            if (now == nullptr) return result;
        }
    }

  private:
    struct entry {
        index_t key;
        const void* type; ///< null for a body
        const void* part;
        Result result;
        entry* earlier;
    };

    static constexpr std::size_t first_entries = 8;

    arena& memory_;
    union {
        array<entry, first_entries> entries_;
    };
    array<entry*, 4> first_buckets_{};
    std::span<entry*> buckets_{first_buckets_.begin(), first_buckets_.end()};
    std::size_t count_ = 0;

    entry*& bucket_of(index_t key) const {
        return buckets_[static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15 >> 32 &
                        (buckets_.size() - 1)];
    }
    void link(entry& e) const { e.earlier = std::exchange(bucket_of(e.key), &e); }

    void grow() {
        const std::size_t size = 16 * buckets_.size();
        const auto old =
            std::exchange(buckets_, {memory_.take<entry*>(static_cast<index_t>(size)), size});
        std::fill(buckets_.begin(), buckets_.end(), nullptr);
        for (entry* e : old)
            while (e != nullptr) link(*std::exchange(e, e->earlier));
    }

    [[gnu::noinline]] entry* take_entry() {
        if (count_ > 2 * buckets_.size()) grow();
        return memory_.take<entry>();
    }

    [[gnu::noinline]] Result remember(index_t key, const void* type, const void* part,
                                      Result result) {
        entry* const room =
            count_++ < first_entries ? &entries_[static_cast<index_t>(count_) - 1] : take_entry();
        link(*new (room) entry{key, type, part, result, nullptr});
        return result;
    }

    const entry* find(const sealed_body* body) const {
        const entry* e = bucket_of(address_of(body));
        while (e != nullptr && (e->part != body || e->type != nullptr)) e = e->earlier;
        return e;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
